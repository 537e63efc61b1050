#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/shell/shell.h"

namespace carom::inline assembly {

/// Bakes the parts that are shown, where they are shown, in the background, and then opens them as a new scene of the
/// sandbox. Unless they have been drawn apart, they bring their joints.
void drop_into_sandbox(Shell& shell, const AssemblyState& state);

} // namespace carom::inline assembly
