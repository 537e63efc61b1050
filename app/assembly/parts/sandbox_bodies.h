#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/shell/shell.h"

namespace carom::inline assembly {

/// Bakes the parts that are shown, where they are shown, in the background, and then hands them to the sandbox.
void drop_into_sandbox(Shell& shell, const AssemblyState& state);

} // namespace carom::inline assembly
