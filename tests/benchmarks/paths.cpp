// Times the search for paths on problems of each kind, and on one that has no answer.

#include "tests/support/puzzles.h"

#include <fmt/core.h>

#include <ctime>

using namespace carom;
using namespace carom::puzzles;

int main() {
    Random random;
    const std::vector<std::pair<const char*, Meshes>> problems{
        {"cube round six bends", cube_in_channel(random, 6)},
        {"interlocking cube", interlocking_cube()},
        {"bayonet", bayonet(9)},
        {"rod in a nut", {threaded({5.05, 1.5, 1, 48}, 0, 8, 10), threaded({5, 1.5, 1, 48}, -2, 12)}},
        {"fine rod in a nut", {threaded({5.05, 1.5, 1, 400}, 0, 20, 10), threaded({5, 1.5, 1, 400}, -25, 40)}},
        {"crooked wire in an eye", crooked_wire_in_eye()},
        {"bent nails", bent_nails(0.6)},
        {"bent nails that cannot part", bent_nails(0.05)}};
    fmt::print("{:30}{:>10}{:>7}{:>9}{:>14}\n", "problem", "triangles", "legs", "seconds", "core seconds");
    for (const auto& [name, meshes] : problems) {
        const std::vector<Part> parts = as_parts(meshes, {Vec3{0}, random.orientation()});
        const std::clock_t start = std::clock();
        const AssemblyAnalysis analysis = planned(parts);
        fmt::print("{:30}{:10}{:>7}{:9.2f}{:14.2f}\n", name, build::joined(meshes).triangles.size(),
                   analysis.stuck.empty() ? std::to_string(analysis.sequence[0].path.size()) : "stuck",
                   analysis.total_seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
}
