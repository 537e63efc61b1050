#pragma once

#include "tests/window/driver.h"

// What the tests of lessons, instruments and tools all do.
namespace carom {

/// The first thing on show whose name begins so.
inline std::string shown_like(std::string_view start) {
    for (const ui::Mark& mark : ui::marks())
        if (mark.name.starts_with(start))
            return mark.name;
    return "";
}

inline void run_for(Driver& user, double seconds) {
    user.key("Space");
    user.play(seconds);
    user.key("Space");
}

inline void start_flat(Driver& user) {
    user.key("Ctrl+N");
    user.click("2D");
}

/// Picks from a list that is too long to show whole.
inline void pick_from(Driver& user, const char* list, const char* item) {
    user.click(list);
    user.type(item);
    user.click(item);
}

} // namespace carom
