#pragma once

#include <string>
#include <string_view>

namespace carom {

/// The path of the Inter typeface in a weight such as "Regular" or "SemiBold", or of a common stand-in for it.
/// Empty if the system has neither.
std::string find_font_file(std::string_view weight);

} // namespace carom
