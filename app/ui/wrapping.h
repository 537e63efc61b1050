#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace carom::ui {

/// `text` with line ends in place of some spaces, so that each line `fits` unless it is one word. ImGui's own wrapping
/// would also break after the point of 9.81 or of a file's name.
std::string wrapped_at_spaces(std::string_view text, const std::function<bool(std::string_view line)>& fits);

} // namespace carom::ui
