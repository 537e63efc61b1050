#pragma once

#include "app/shell/document.h"
#include "app/ui/geometry.h"

#include <functional>
#include <string>
#include <vector>

union SDL_Event;

namespace carom::inline app {

/// What fills the window between the top bar and the status line: the sandbox, or the assembly view.
/// Any of these may throw Error; the shell shows the message and carries on.
class Mode {
public:
    virtual ~Mode() = default;

    virtual Document& document() = 0;
    /// The name of what is open, for the top bar.
    std::string title() { return document().title(); }
    bool modified() { return document().modified(); }

    /// Comes first in every frame, whichever mode is showing.
    virtual void keep_up() { document().keep_up(); }
    /// One frame: cuts its panels off `area`, gives the rest to its View, and acts on the mouse and the keys.
    virtual void frame(Rect area) = 0;

    /// Its entries in the File menu, below Open.
    virtual void file_menu() {}
    /// Its menus after File, and any buttons beside them.
    virtual void menus() {}
    /// Sees every event, whichever mode is showing.
    virtual void event(const SDL_Event&) {}
    /// The mode has come into view, or gone out of it.
    virtual void shown(bool) {}
    /// Whether work that was asked of it is still under way on another thread, apart from the shell's jobs.
    virtual bool busy() const { return false; }

    struct Control {
        std::string group, input, effect;
    };
    /// The rows of the help overlay.
    virtual std::vector<Control> controls() const { return {}; }
};

} // namespace carom::inline app
