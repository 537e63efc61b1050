// Frames a second of the whole window at 1280 x 720: physics, the 3D view and the panels. Each scene runs in real
// time, once with the camera still and once with it turning. A frame counts only if simulated time has moved on in it.
// Usage: window [PRESET | SCENE]..., by default every preset

#include "app/window/window.h"
#include "app/sandbox/core/sandbox.h"
#include "scenes/format/presets.h"

#include <fmt/core.h>

#include <chrono>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
constexpr Seconds duration{4}, refresh_interval{1.0 / 60};

/// Returns false, having said why, if the scene cannot be opened.
bool open(carom::Window& window, const std::string& source) {
    window.shell().messages.dismiss_all();
    window.sandbox().open(source);
    do {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        window.frame(0, false);
        for (const carom::Messages::Message& message : window.shell().messages.shown())
            if (message.level == carom::Messages::Level::error) {
                fmt::print("{}\n", message.text);
                return false;
            }
    } while (!window.shell().jobs.idle() || !window.sandbox().running() || window.sandbox().source != source ||
             window.sandbox().frame().time > 0);
    window.frame(0); // Compiles the shaders.
    window.picture();
    return true;
}

/// Frames a second, and simulated time as a share of what was due.
std::string measure(carom::Window& window, double turn) {
    carom::Sandbox& sandbox = window.sandbox();
    const Clock::time_point start = Clock::now();
    const double start_time = sandbox.frame().time;
    int frames = 0;
    for (Clock::time_point last = start; last - start < duration;) {
        const double time = sandbox.frame().time;
        const Seconds elapsed = Clock::now() - last;
        last = Clock::now();
        if (turn != 0)
            sandbox.view.camera.orbit({turn, 0});
        window.frame(elapsed.count());
        window.picture(); // Waits for the drawing, and costs about what showing it would.
        frames += sandbox.frame().time > time ? 1 : 0;
        std::this_thread::sleep_until(last + refresh_interval);
    }
    const double wall = Seconds(Clock::now() - start).count();
    return fmt::format("{:>10.1f} {:>10.2f}", frames / wall,
                       (sandbox.frame().time - start_time) / (wall * sandbox.frame().setup->world.time_scale));
}

} // namespace

int main(int argc, char** argv) {
    std::vector<std::string> sources(argv + 1, argv + argc);
    if (sources.empty())
        for (const std::string_view name : carom::preset_names())
            sources.emplace_back(name);
    carom::Window window({.offscreen = true});
    fmt::print("{:<26} {:>21} {:>21}\n", "window", "camera still", "camera turning");
    fmt::print("{0:<18} {1:>7} {2:>10} {3:>10} {2:>10} {3:>10}\n", "", "bodies", "frames/s", "real time");
    for (const std::string& source : sources) {
        if (!open(window, source))
            continue;
        const std::string still = measure(window, 0);
        const std::size_t bodies = window.sandbox().frame().states.size();
        if (open(window, source))
            fmt::print("{:<18} {:>7} {} {}\n", source, bodies, still, measure(window, 2));
    }
}
