// Times reading, building, saving afresh and in place, and one frame of scenes in which every body has a table of its
// own.

#include "collision/base/random.h"
#include "scenes/format/scene_file.h"
#include "scenes/simulation/simulation.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>

using namespace carom;

namespace {

std::string text_of(int count) {
    Random random;
    std::string text = "version = 1\n";
    for (int k = 0; k < count; ++k) {
        const Vec3 at = Vec3{k % 100, k / 10'000, k / 100 % 100} + random.in_cube(0.2);
        text +=
            fmt::format("\n[[body]]\nname = \"ball{}\"\nshape = \"sphere\"\nradius = {:.3f}\nposition = [{}, {}, {}]\n"
                        "restitution = 0.5\n",
                        k, random.uniform(0.1, 0.3), at.x, at.y, at.z);
    }
    return text;
}

/// Processor time, in ms.
template <class Work>
double timed(Work work) {
    const std::clock_t start = std::clock();
    work();
    return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

} // namespace

int main() {
    fmt::print("{:>9}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}{:>16}{:>9}\n", "bodies", "file MB", "read ms", "build ms",
               "save ms", "revise ms", "frame ms", "load us a body", "peak MB");
    for (const int count : {10'000, 100'000, 300'000}) {
        const std::string text = text_of(count);
        Scene scene;
        std::optional<Simulation> simulation;
        const double read = timed([&] { scene = parse_scene(text, "generated"); });
        const double save = timed([&] { scene_text(scene); });
        scene.bodies[0].opacity = 0.5;
        const double revise = timed([&] { revised({"generated", text}, scene, "generated"); });
        const double build = timed([&] { simulation.emplace(std::move(scene), SimulationOptions{1, 0}); });
        simulation->frame();
        const double frame = timed([&] { simulation->frame(); });
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        fmt::print("{:9}{:10.1f}{:10.0f}{:10.0f}{:10.0f}{:10.0f}{:10.2f}{:16.1f}{:9}\n", count,
                   static_cast<double>(text.size()) / 1e6, read, build, save, revise, frame,
                   1e3 * (read + build) / count, usage.ru_maxrss / 1024);
    }
}
