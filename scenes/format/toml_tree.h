#pragma once

#include "scenes/format/toml_reader.h"

#include <toml++/toml.h>

namespace carom::inline scenes {

/// Only the two files that implement TomlFile include this.
struct TomlFile::Tree {
    toml::table root;
};

/// Throws toml::parse_error, or Error for nesting that the parser's recursion could not bear.
toml::table parse_toml(std::string_view text, std::string_view source);

} // namespace carom::inline scenes
