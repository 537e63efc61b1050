#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// Does what a gamepad does with no set-up, for one frame. `presses` are the buttons that have just gone down.
void use_standard_gamepad(Sandbox& sandbox, const DeviceInput& input, const std::vector<std::string>& presses);

/// What those controls are, for the help.
std::vector<Mode::Control> standard_gamepad_controls();

} // namespace carom::inline sandbox
