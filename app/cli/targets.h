#pragma once

#include "app/cli/subcommand.h"

#include <span>

namespace carom::inline cli {

/// Gives the files that parsed options name for writing. Unless `format_given`, the ending of -o sets --format.
/// Throws Error if an ending names a format that will not be written, or if two options name one file.
std::vector<std::string> settle_targets(std::span<const Option> options, bool format_given);

} // namespace carom::inline cli
