#pragma once

#include "app/graphics/gl_context.h"
#include "app/ui/geometry.h"

namespace carom::inline app {

/// The desktop's window, with its OpenGL context current.
class Display {
public:
    /// `size` is in points, and a `scale` of zero follows the screen. One that is `offscreen` needs no screen.
    /// Throws Error if there is no screen, or no OpenGL 3.3.
    Display(const Vec2& size, double scale, bool offscreen);

    SDL_Window* window() const { return window_.get(); }
    Vec2 pixels() const;
    /// Pixels for each unit in which SDL gives sizes and the mouse's place.
    double density() const;
    /// The pixels to the point that suit the screen.
    double natural_scale() const;
    /// Keeps the window large enough for the panels at that many pixels to the point, as far as the screen allows.
    void make_room(double scale) const;
    void fill_screen(bool on) const;
    /// Seconds between two refreshes of the screen.
    double refresh_interval() const;

private:
    struct Video {
        explicit Video(bool offscreen);
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;
        ~Video();
    };

    Video video_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
    GlContext context_;
    bool offscreen_;
};

} // namespace carom::inline app
