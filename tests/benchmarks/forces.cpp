// Times scenes of many bodies under forces other than gravity, and prints a Markdown table.

#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <fmt/core.h>

#include <chrono>

using namespace carom;
using namespace carom::test;

namespace {

/// Balls that fill a sphere of radius one, with a mass of one in all and about the speeds that hold them up.
std::vector<BodyDef> cluster(int count, double charge) {
    Random random;
    std::vector<BodyDef> bodies;
    while (std::ssize(bodies) < count)
        if (const Vec3 at = random.in_cube(1); length(at) < 1)
            bodies.push_back(ball(0.001, at)
                                 .weighing(1.0 / count)
                                 .moving(random.in_cube(0.7))
                                 .bouncy(1)
                                 .charged(bodies.size() % 2 == 0 ? charge : -charge));
    return bodies;
}

/// A disc round a star that is a hundred times as heavy. Its inner edge turns half a radian in a step.
std::vector<BodyDef> disc(int count, double restitution) {
    Random random;
    std::vector<BodyDef> bodies{ball(0.02, Vec3{0}).weighing(1)};
    while (std::ssize(bodies) < count)
        if (const Vec3 at = random.in_cube(1) * Vec3{1, 0.02, 1}; length(at) > 0.1 && length(at) < 1)
            bodies.push_back(ball(0.001, at)
                                 .weighing(0.01 / count)
                                 .moving(cross(Vec3{0, 1, 0}, at) / std::pow(length(at), 1.5))
                                 .bouncy(restitution));
    return bodies;
}

std::vector<BodyDef> flotsam(int side) {
    Random random;
    std::vector<BodyDef> bodies;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            bodies.push_back(block({0.3, 0.2, 0.4}, Vec3{row, 0, column}).dense(500).turned(random.orientation()));
    return bodies;
}

void time_scene(const char* name, const std::vector<BodyDef>& bodies, const WorldSettings& settings) {
    constexpr int steps = 60;
    fmt::print("| {} |", name);
    for (const int threads : {1, 2}) {
        Rig rig(bodies, settings);
        rig.set_threads(threads);
        rig.step();
        const auto start = std::chrono::steady_clock::now();
        rig.run(steps * settings.step);
        fmt::print(" {:.1f} |",
                   std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / steps);
    }
    fmt::print("\n");
}

} // namespace

int main() {
    fmt::print("| Scene | ms a step, one thread | Two |\n|---|---|---|\n");
    time_scene("10,000 attracting balls", cluster(10000, 0), {.gravity = Vec3{0}, .gravitational_constant = 1});
    time_scene("10,000 balls round a star", disc(10000, 1), {.gravity = Vec3{0}, .gravitational_constant = 1});
    time_scene("The same, striking and clumping", disc(10000, 0.5), {.gravity = Vec3{0}, .gravitational_constant = 1});
    time_scene("10,000 mixed charges", cluster(10000, 1e-9), weightless);
    time_scene("10,000 balls with air drag", cluster(10000, 0), {.fluids = {{1.2}}});
    time_scene("100 boxes rolling in water", flotsam(10), {.fluids = {{1000, 0}}});
}
