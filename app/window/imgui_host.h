#pragma once

#include "app/shell/screen_painter.h"
#include "app/ui/state.h"
#include "app/window/display.h"

union SDL_Event;

namespace carom::inline app {

/// Runs Dear ImGui in a Display.
class ImGuiHost {
public:
    explicit ImGuiHost(const Display& display);
    ImGuiHost(const ImGuiHost&) = delete;
    ImGuiHost& operator=(const ImGuiHost&) = delete;
    ~ImGuiHost();

    /// ImGui sees one state of the mouse and the keys in a frame. So that a slow frame loses no click or keystroke,
    /// this refuses an event that would hide one taken earlier; offer it again in the next frame.
    bool can_take(const SDL_Event& event);
    void take(const SDL_Event& event);
    /// Whether a key's press is for the shortcuts. In a text box only those for files are, and in a dialog none.
    bool is_shortcut(const SDL_Event& event) const;

    /// `scale` is pixels to the point.
    void begin_frame(double scale, double elapsed);
    /// With `draw`, paints the frame on the screen.
    void end_frame(bool draw);

private:
    bool wants_keys() const;
    void take_key(const SDL_Event& event);
    void feed_mouse() const;

    const Display& display_;
    ScreenPainter painter_;
    ui::State state_;
    double scale_ = 0;
    Vec2 mouse_{-1}; ///< In SDL's units.
    bool mouse_inside_ = false;
    std::array<bool, 3> buttons_{};
    Vec2 wheel_{0};
    bool tab_ = false, ending_typing_ = false;

    /// What has been taken since the last frame.
    struct Batch {
        bool closed = false; ///< A button or a key has changed, which this frame must show.
        bool motion = false, text = false, key_release = false;
    } batch_;
};

} // namespace carom::inline app
