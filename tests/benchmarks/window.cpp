// Frames a second of the whole window at 1280 x 720: physics, the 3D view and the panels.
// Usage: window [PRESET | SCENE]..., by default every preset

#include "app/window/window.h"
#include "app/sandbox/sandbox.h"
#include "scenes/format/presets.h"

#include <fmt/core.h>

#include <chrono>
#include <ctime>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
constexpr int warm_up_frames = 5, frames = 40;

void measure(carom::Window& window, const std::string& source) {
    window.shell().messages.dismiss_all();
    window.sandbox().open(source);
    do {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        window.frame(0, false);
        for (const carom::Messages::Message& message : window.shell().messages.shown())
            if (message.level == carom::Messages::Level::error)
                return fmt::print("{}\n", message.text);
    } while (!window.shell().jobs.idle() || !window.sandbox().running() || window.sandbox().source != source);

    Clock::time_point start;
    std::clock_t processor_start = 0;
    for (int frame = -warm_up_frames; frame < frames; ++frame) {
        if (frame == 0) {
            start = Clock::now();
            processor_start = std::clock();
        }
        window.frame(1.0 / 30);
        window.picture(); // Waits for the drawing, and costs about what showing it would.
    }
    const double wall = std::chrono::duration<double>(Clock::now() - start).count() / frames;
    const double processor = static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC / frames;
    fmt::print("{:<18} {:>7} {:>10.1f} {:>14.1f} {:>9.1f}\n", source, window.sandbox().frame().states.size(),
               1000 * wall, 1000 * processor, 1 / wall);
}

} // namespace

int main(int argc, char** argv) {
    std::vector<std::string> sources(argv + 1, argv + argc);
    if (sources.empty())
        for (const std::string_view name : carom::preset_names())
            sources.emplace_back(name);
    carom::Window window({.offscreen = true});
    fmt::print("{:<18} {:>7} {:>10} {:>14} {:>9}\n", "window", "bodies", "ms a frame", "processor ms", "frames/s");
    for (const std::string& source : sources)
        measure(window, source);
}
