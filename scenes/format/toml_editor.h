#pragma once

#include "scenes/format/toml_writer.h"

#include <map>
#include <span>

namespace carom::inline scenes {

/// The ways in which a format lets people write one thing.
struct TomlSpellings {
    /// Keys that are read together or in place of each other. If one changes, all are written as they now are.
    std::vector<std::vector<std::string_view>> groups;
    /// The writer's name for a key, and another that a file may use.
    std::vector<std::pair<std::string_view, std::string_view>> synonyms;
    /// The formulas that the file gives for numbers, with their values. One stays if it gives the number that is
    /// wanted.
    std::map<std::string, double> formulas;
};

/// The bytes of a TOML file with no more changed than an edit requires. `before` is what the format's writer makes
/// of the document that was read from `original`, and `after` of the document as it is now. Only the keys in which
/// those two differ are touched, so comments, order, spelling and line ends stay. Text that was not UTF-8 becomes so.
/// A list of tables in `before` is in the file's order; if it has another length, it is written afresh.
std::string revised_toml(std::string_view original, const TomlFields& before, const TomlFields& after,
                         const TomlSpellings& spellings = {});

/// Likewise, after TomlFile::set has carried out each assignment. Throws Error.
std::string with_overrides(const std::string& bytes, std::span<const std::string> assignments);

/// The share of their written keys that have the same value in both.
double likeness(const TomlFields& a, const TomlFields& b);

} // namespace carom::inline scenes
