#pragma once

#include "app/shell/mode.h"

#include <memory>

namespace carom::inline app {
class Shell;
}

namespace carom::inline assembly {

/// The mode that shows an assembly with its matrix and order, or components in a shell.
std::unique_ptr<Mode> make_assembly_mode(Shell& shell);

} // namespace carom::inline assembly
