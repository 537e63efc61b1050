#pragma once

#include <string>
#include <vector>

namespace carom::inline app {

/// Opens the window on `inputs` (a scene file, a preset's name, part files or a folder; the default preset if there
/// are none) and returns the exit status once it is closed. An input that cannot be read is reported in the window
/// and on standard error, and makes the status 2. Throws Error if there is no display or no OpenGL 3.3.
int run_window(const std::vector<std::string>& inputs);

} // namespace carom::inline app
