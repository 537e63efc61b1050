#pragma once

#include "app/shell/file_browser.h"
#include "app/shell/jobs.h"
#include "app/shell/keys.h"
#include "app/shell/messages.h"
#include "app/shell/preferences.h"
#include "render/renderer.h"

#include <utility>

namespace carom::inline scenes {
struct Scene;
}

namespace carom::inline app {

/// What the window offers its modes.
class Shell {
public:
    Renderer renderer;
    Jobs jobs{wake};
    FileBrowser files;
    Messages messages;
    Keys keys;
    Preferences preferences;

    /// What the mouse does now, as pairs such as {"Left", "orbit"}. Set it every frame.
    struct Hint {
        std::string input, effect;
    };
    std::vector<Hint> hints;
    /// Shown at the right of the status line. Set it every frame.
    std::string status;

    /// Messages stack upwards from here. A View puts it at the middle of its lower edge.
    Vec2 message_anchor{0};

    /// Pixels to the point.
    double scale = 1;
    /// Whether the user has done more lately than move the mouse, or a job has ended.
    bool stirred = true;
    /// Asks that the window fill the screen, with large text. Set it in every frame for which that holds.
    bool presenting = false;
    /// False in a frame whose picture nobody will see.
    bool drawing = true;
    /// Where preferences and autosaves are kept; empty keeps none.
    std::string configuration_folder;
    /// Seconds since the last frame, at most a tenth.
    double frame_time = 0;

    /// Frames are drawn only after input. Call this in every frame in which something moves by itself.
    void animate() { animating_ = true; }
    /// Asks for a frame; any thread may call it.
    static void wake();

    /// Opens paths or a preset's name in the mode that suits them, and shows that mode.
    std::function<void(const std::vector<std::string>& inputs)> open;
    /// Shows the sandbox with this as a new scene, once any unsaved work there is dealt with, and then calls `opened`.
    std::function<void(const Scene& scene, const std::function<void()>& opened)> send_to_sandbox;

    /// Calls `work`, and shows what it throws as a message.
    void guarded(const std::function<void()>& work);

    /// Whether animate() was called since the last call of this.
    bool take_animating() { return std::exchange(animating_, false); }

private:
    bool animating_ = false;
};

} // namespace carom::inline app
