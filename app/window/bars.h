#pragma once

#include "app/shell/mode.h"
#include "app/shell/shell.h"

namespace carom::inline app {

/// What the user asked of the window as a whole, by menu, button or key.
struct BarRequests {
    bool switch_mode = false, help = false, quit = false;
};

BarRequests top_bar(const Rect& rect, Shell& shell, Mode& mode, bool in_assembly_mode);

/// The shell's hints, and its status or the progress of a job.
void status_line(const Rect& rect, Shell& shell);

/// The table of the mode's controls and the window's. Returns whether it stays open.
bool help_overlay(const Mode& mode);

} // namespace carom::inline app
