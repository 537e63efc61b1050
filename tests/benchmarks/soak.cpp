// Runs presets for a long time, and fails on a NaN, an escape or growth in memory.
//
//     soak [SIMULATED_SECONDS [PRESET...]]      by default, ten minutes of every preset
//
// The timeline is off, since it is meant to grow, up to its budget.

#include "scenes/format/presets.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/text.h"
#include "scenes/simulation/simulation.h"

#include <carom/error.h>

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <ctime>

using namespace carom;

namespace {

/// Scenes whose bodies are shut in by their static boxes.
constexpr std::string_view closed_presets[]{"gas", "pile", "galton_board", "pinball"};

double megabytes_in_use() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

/// Reaches up to the highest body, for a bin that is filled from above.
Aabb container_of(const Frame& frame) {
    Aabb container;
    for (std::size_t k = 0; k < frame.states.size(); ++k)
        if (const LiveBody& body = (*frame.bodies)[k];
            body.description.motion == Motion::fixed && body.shape->kind() == ShapeKind::box)
            container.include(body.shape->bounds(frame.states[k].pose()));
    for (const BodyState& state : frame.states)
        container.max.y = std::max(container.max.y, state.position.y);
    return container;
}

/// Throws Error if a body is not finite, has left the container or has gone through a plane.
void check_bodies(const Frame& frame, const Aabb& container) {
    const Roster& roster = *frame.bodies;
    std::vector<std::pair<Vec3, Vec3>> planes;
    for (std::size_t k = 0; k < roster.size(); ++k)
        if (roster[k].shape->kind() == ShapeKind::plane)
            planes.emplace_back(frame.states[k].position,
                                frame.states[k].orientation * roster[k].description.shape.normal);
    for (std::size_t k = 0; k < roster.size(); ++k) {
        const BodyState& state = frame.states[k];
        const Vec3 centre = state.pose().to_world(roster[k].mass.centre);
        const auto require = [&](bool holds, std::string_view fault) {
            if (!holds)
                throw Error{fmt::format("{} {} at {:.2f} s", roster[k].description.name, fault, frame.time)};
        };
        require(is_finite(centre) && is_finite(state.velocity) && is_finite(state.spin), "is not finite");
        if (roster[k].description.motion != Motion::dynamic)
            continue;
        require(container.contains(centre), "has escaped");
        for (const auto& [point, normal] : planes)
            require(dot(centre - point, normal) > 0, "has gone through a plane");
    }
}

/// Returns the memory in use halfway and at the end.
std::pair<double, double> soak(const std::string& name, double duration) {
    Simulation simulation{load_scene(name), {.history_budget = 0}};
    const bool closed =
        std::find(std::begin(closed_presets), std::end(closed_presets), name) != std::end(closed_presets);
    const Aabb container = closed ? container_of(*simulation.frame()) : Aabb{Vec3{-infinity}, Vec3{infinity}};
    double halfway = 0;
    while (simulation.time() < duration) {
        simulation.tick();
        if (simulation.ticks() % 30 == 0)
            check_bodies(*simulation.frame(), container);
        if (halfway == 0 && simulation.time() >= duration / 2)
            halfway = megabytes_in_use();
    }
    return {halfway, megabytes_in_use()};
}

} // namespace

int main(int count, char** arguments) {
    const double duration = count > 1 ? parse_number(arguments[1]).value_or(0) : 600;
    if (duration <= 0) {
        fmt::print(stderr, "usage: soak [SIMULATED_SECONDS [PRESET...]]\n");
        return 2;
    }
    std::vector<std::string_view> names{arguments + std::min(count, 2), arguments + count};
    if (names.empty())
        names = preset_names();
    int failures = 0;
    for (const std::string_view name : names) {
        const std::clock_t start = std::clock();
        try {
            const auto [halfway, end] = soak(std::string{name}, duration);
            // Buffers double when they fill, so a little growth is not a leak.
            const bool grew = end - halfway > 1 + 0.02 * halfway;
            failures += grew ? 1 : 0;
            fmt::print("{} {:18} memory {:+.2f} MB over the second half, {:.1f} s of processor time\n",
                       grew ? "GREW" : "ok  ", name, end - halfway,
                       static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        } catch (const Error& error) {
            ++failures;
            fmt::print("FAIL {:18} {}\n", name, error.what());
        }
        std::fflush(stdout);
    }
    return failures == 0 ? 0 : 1;
}
