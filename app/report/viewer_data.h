#pragma once

#include "app/report/instructions.h"

namespace carom::inline report {

/// The JSON that viewer.js draws: the parts' triangles and colours, and each stage's movement. It holds no names.
std::string viewer_data(const Instructions& instructions);

std::string base64(std::string_view bytes);

} // namespace carom::inline report
