// What Python adds to stepping 10,000 bodies and reading their positions. It is held to 10%.

#include "scenes/parts/formats/child_process.h"

#include <carom/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>

using namespace carom;

namespace {

constexpr int steps = 30;

struct Crowd {
    const char* name;
    int rounds;
    const char* text;
};

// Flight is the cheapest step there is, and so the hardest case.
constexpr Crowd crowds[]{{"flight", 20, R"(version = 2
body = [{shape = 'sphere', radius = 0.1, grid = {count = [25, 16, 25], spacing = 1}}])"},
                         {"gas", 20, R"(version = 2
world = {gravity = [0, 0, 0], restitution = 1, friction = 0, bounds = [[-7, -5, -7], [7, 5, 7]], exit = 'bounce'}
body = [{shape = 'sphere', radius = 0.1, grid = {count = [25, 16, 25], spacing = 0.5, random_speed = 3}}])"},
                         {"pile", 6, R"(version = 2
body = [{shape = 'plane'},
        {shape = 'sphere', radius = 0.1, position = [0, 0.5, 0], grid = {count = [50, 4, 50], spacing = 0.22, jitter = 0.01}}])"}};

using Times = std::array<double, steps>; ///< Of the processor, in ms.

/// A step is the same work in every round, so its least time is the one that the machine disturbed least.
class LeastTimes {
public:
    LeastTimes() { least_.fill(infinity); }

    void add(const Times& times) {
        for (std::size_t k = 0; k < least_.size(); ++k)
            least_[k] = std::min(least_[k], times[k]);
    }
    double mean() const { return std::accumulate(least_.begin(), least_.end(), 0.0) / steps; }

private:
    Times least_{};
};

Times timed(const std::function<void()>& step_and_read) {
    Times times{};
    for (double& time : times) {
        const std::clock_t start = std::clock();
        step_and_read();
        time = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    return times;
}

Times in_python(const Crowd& crowd) {
    ChildProcess python{{CAROM_PYTHON, "-B", CAROM_SCRIPT, std::to_string(steps)}, crowd.text};
    Times times{};
    if (!python.read(times.data(), sizeof times, [] {}))
        times.fill(infinity);
    return times;
}

} // namespace

int main() {
    if (std::string_view{CAROM_PYTHON}.empty()) {
        fmt::print("This build has no Python module.\n");
        return 0;
    }
    setenv("PYTHONPATH", CAROM_MODULES, 1);
    fmt::print("Processor time on one thread, in ms a step: the mean of {} steps, each at its least over the rounds\n",
               steps);
    fmt::print("{:8}{:>10}{:>10}{:>10}{:>14}{:>14}\n", "scene", "World", "SceneRun", "Python", "over SceneRun",
               "over World");
    bool within = true;
    for (const Crowd& crowd : crowds) {
        const SceneDocument scene{{.text = crowd.text}};
        LeastTimes of_world, of_run, of_python;
        for (int round = 0; round < crowd.rounds; ++round) {
            SceneRun run{scene, {.threads = 1}};
            World world{run.world().settings()};
            world.set_threads(1);
            world.restore(run.world().snapshot());
            std::vector<Vec3> positions(run.bodies().size());
            const auto read = [&](const World& from) {
                std::ranges::transform(run.bodies(), positions.begin(),
                                       [&](BodyId id) { return from.state(id).position; });
            };
            of_world.add(timed([&] { world.step(), read(world); }));
            of_run.add(timed([&] { run.step(), read(run.world()); }));
            of_python.add(in_python(crowd));
        }
        const double bare = of_world.mean(), library = of_run.mean(), python = of_python.mean();
        fmt::print("{:8}{:10.3f}{:10.3f}{:10.3f}{:13.1f}%{:13.1f}%\n", crowd.name, bare, library, python,
                   100 * (python / library - 1), 100 * (python / bare - 1));
        std::fflush(stdout);
        within = within && python <= 1.1 * library;
    }
    return within ? 0 : 1;
}
