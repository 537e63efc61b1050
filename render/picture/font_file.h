#pragma once

#include <string>

namespace carom::inline render {

enum class Typeface { regular, bold, code };

/// The path of the installed font that suits best: Inter, or DejaVu Sans Mono for code, where the system has them.
/// Empty if it has no fonts.
std::string find_font_file(Typeface face);

} // namespace carom::inline render
