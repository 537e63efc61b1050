#include "app/window/display.h"

#include "scenes/io/text.h"

#include <carom/error.h>
#include <glm/vec2.hpp>

#include <SDL.h>

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr int least_width = 800, least_height = 520; ///< Points.

/// On X11 a window is measured in pixels, and only the desktop's settings or the screen's size tell how dense they are.
double x11_scale(int screen) {
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0)
        return 1;
    if (const char* setting = SDL_getenv("GDK_SCALE"))
        return std::clamp(parse_number(setting).value_or(1), 1.0, 4.0);
    float dots_per_inch = 0;
    SDL_Rect bounds{};
    if (SDL_GetDisplayDPI(screen, nullptr, &dots_per_inch, nullptr) != 0 || SDL_GetDisplayBounds(screen, &bounds) != 0)
        return 1;
    return std::clamp(std::floor(2 * std::min(dots_per_inch / 96.0, bounds.h / 800.0)) / 2, 1.0, 4.0);
}

SDL_Window* make_window(const Vec2& size, double scale, bool offscreen) {
    Vec2 extent = size * (offscreen ? std::max(scale, 1.0) : x11_scale(0));
    SDL_Rect usable{};
    if (!offscreen && SDL_GetDisplayUsableBounds(0, &usable) == 0)
        extent = glm::min(extent, Vec2{usable.w, usable.h});
    GlContext::request_format();
    return SDL_CreateWindow("Carom", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, static_cast<int>(extent.x),
                            static_cast<int>(extent.y),
                            SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
}

} // namespace

Display::Video::Video(bool offscreen) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // Or a signal to stop would only ask about unsaved changes.
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (offscreen)
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    const bool driver_chosen = SDL_GetHint(SDL_HINT_VIDEODRIVER) != nullptr;
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    // With no screen SDL falls back to a driver whose windows nobody can see.
    const std::string_view driver = started ? SDL_GetCurrentVideoDriver() : "";
    if (started && (driver_chosen || (driver != "offscreen" && driver != "dummy")))
        return;
    if (started)
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    throw Error(
        "there is no display to open the window on. The commands simulate, render, assembly, machine, fit and inspect "
        "work without one; see carom --help.");
}

Display::Video::~Video() {
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

Display::Display(const Vec2& size, double scale, bool offscreen)
    : video_(offscreen), window_(make_window(size, scale, offscreen), SDL_DestroyWindow), context_(window_.get()),
      offscreen_(offscreen) {
    SDL_GL_SetSwapInterval(1);
}

Vec2 Display::pixels() const {
    int width = 1, height = 1;
    SDL_GL_GetDrawableSize(window(), &width, &height);
    return glm::max(Vec2{width, height}, Vec2{1});
}

double Display::density() const {
    int width = 1;
    SDL_GetWindowSize(window(), &width, nullptr);
    return pixels().x / std::max(width, 1);
}

double Display::natural_scale() const {
    return density() * x11_scale(std::max(SDL_GetWindowDisplayIndex(window()), 0));
}

void Display::make_room(double scale) const {
    SDL_Rect usable{};
    if (offscreen_ || SDL_GetDisplayUsableBounds(std::max(SDL_GetWindowDisplayIndex(window()), 0), &usable) != 0)
        return;
    const glm::ivec2 least = glm::min(Vec2{least_width, least_height} * scale / density(), Vec2{usable.w, usable.h});
    SDL_SetWindowMinimumSize(window(), least.x, least.y);
}

void Display::fill_screen(bool on) const {
    if (!offscreen_)
        SDL_SetWindowFullscreen(window(), on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

double Display::refresh_interval() const {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(std::max(SDL_GetWindowDisplayIndex(window()), 0), &mode);
    return 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

} // namespace carom::inline app
