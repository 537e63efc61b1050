#pragma once

#include "app/sandbox/core/sandbox.h"
#include "app/ui/marks.h"
#include "app/window/window.h"
#include "tests/support/temporary_folder.h"

namespace carom {

/// A user of the real window, with no screen. It acts only by pushing SDL events, and every action returns once the
/// window and its threads have done all that it set off. Time passes only in play() and while the mouse moves, by
/// one frame of 1/60 s at a time, so every run is the same. Only picture() paints.
class Driver {
public:
    /// Opens the window as `carom INPUTS...` does. Preferences are kept in `configuration`, if it is given.
    explicit Driver(const std::vector<std::string>& inputs = {}, const std::string& configuration = "");

    TemporaryFolder folder;
    Window window;

    /// Drops a file of this text on the window, and pauses at time 0.
    void load(std::string_view scene_text);
    void play(double seconds);
    void settle();

    /// `shortcut` as for Keys::pressed.
    void key(std::string_view shortcut);
    /// Holds down or lets go of one key, by SDL's name for it: "Left Shift", "Left Ctrl", "W".
    void set_key(std::string_view name, bool down);
    void type(std::string_view text);

    /// Places are in the window's points.
    void move_to(const Vec2& place, int frames = 1);
    void press(Button button = Button::left);
    void release(Button button = Button::left);
    void click_at(const Vec2& place, Button button = Button::left);
    void drag(const Vec2& from, const Vec2& to, Button button = Button::left);
    void wheel(double notches);
    void drop(const std::vector<std::string>& paths);
    void close();

    /// Widgets and text go by their labels. Where several share one, the last drawn counts.
    bool shows(std::string_view name) const;
    /// Scrolls to it. Throws if there is none.
    Rect find(std::string_view name);
    void click(std::string_view name) { click_at(find(name).centre()); }
    /// Clicks a field, replaces its text and presses Enter.
    void enter(std::string_view field, std::string_view text);
    /// Opens a menu or a choice, and picks from it.
    void choose(std::string_view menu, std::string_view item);

    Sandbox& sandbox() { return window.sandbox(); }
    const Frame& frame() { return sandbox().frame(); }
    /// With its present state. Throws if there is none.
    SceneBody body(std::string_view name);
    /// What Save would write, but for the camera.
    Scene scene();
    /// Where a point of the sandbox's scene, or a body's origin, appears.
    Vec2 place_of(const Vec3& point);
    Vec2 place_of(std::string_view name) { return place_of(body(name).state.position); }
    /// The text of the messages on show, one on each line.
    std::string messages();

    Picture picture();
    /// The pixel of a picture() at a place.
    Rgba colour_at(const Picture& picture, const Vec2& place);

private:
    void run_frame(double elapsed);
    void push_button(Button button, bool down);

    Vec2 mouse_{0};
};

/// The largest difference between two colours' channels.
int difference(Rgba a, Rgba b);

} // namespace carom
