#include "physics/solvers/pacing.h"

#include "physics/constraints/contact_law.h"

namespace carom::physics {
namespace {

bool may_be_whipped(const Heap& heap) {
    constexpr float least_ratio = 30; // Of the masses.
    return heap.solids && heap.most > least_ratio * heap.least;
}

/// At least `rate` intervals a second.
void keep_pace(const StepContext& context, Heap& heap, double rate) {
    heap.intervals = static_cast<std::uint8_t>(
        std::clamp<double>(std::ceil(rate * context.duration), heap.intervals, most_intervals));
}

/// The obstacles of a heap. One alone is rigid, and can crush nothing.
struct Surroundings {
    Index latest = no_index;
    bool several = false, kinematic = false;

    void add(Index obstacle, bool is_kinematic) {
        several = several || (latest != no_index && latest != obstacle);
        kinematic = kinematic || is_kinematic;
        latest = obstacle;
    }
};

std::vector<Vec3> mean_velocities(const StepContext& context, const Islands& islands) {
    std::vector<Vec3> means(islands.heaps.size(), Vec3{0});
    for (Index i = 0; i < context.state.count(); ++i)
        if (const std::uint32_t heap = islands.heap_of[i]; heap != no_index)
            means[heap] += context.state.kinetics[i].velocity / static_cast<double>(islands.heaps[heap].bodies);
    return means;
}

} // namespace

void follow_links(const StepContext& context, Islands& islands) {
    constexpr double most_swing = 0.5, most_travel = 1; // rad, and sizes.
    if (std::ranges::none_of(islands.heaps, may_be_whipped))
        return;
    const WorldState& state = context.state;
    for (const ContactChunk& cache : state.contacts)
        for (const Manifold& manifold : cache.manifolds) {
            const auto [a, b] = manifold.pair;
            const Kinetics &at_a = state.kinetics[a], &at_b = state.kinetics[b];
            if (!manifold.held || !may_interlock(state.traits[a], state.traits[b]) ||
                !is_hooked(at_b.centre - at_a.centre, manifold.normal))
                continue;
            for (const Index body : {a, b}) {
                if (islands.heap_of[body] == no_index || !may_be_whipped(islands.heaps[islands.heap_of[body]]))
                    continue;
                const Traits& link = state.traits[body];
                const double speed =
                    length(at_b.velocity - at_a.velocity) + link.turning_speed(length(at_b.spin - at_a.spin));
                const double rate = std::max(link.swing_rate(2 * cache.force_of(manifold) * link.reach) / most_swing,
                                             speed / (most_travel * link.size));
                keep_pace(context, islands.heaps[islands.heap_of[body]], rate);
            }
        }
}

std::vector<Drive> follow_drivers(const StepContext& context, Islands& islands) {
    constexpr double most_push = 0.25; // Of a body's size, in an interval.
    const auto obstacles_rest = [](const ChunkWork& work) { return work.active == work.awake; };
    if (islands.heaps.empty() || std::ranges::all_of(context.work, obstacles_rest))
        return {};
    const WorldState& state = context.state;
    const std::vector<Vec3> flows = mean_velocities(context, islands);
    std::vector<Drive> drives;
    std::vector<Surroundings> surroundings(islands.heaps.size());
    for (const ContactChunk& cache : state.contacts)
        for (const Manifold& manifold : cache.manifolds) {
            const auto [a, b] = manifold.pair;
            const bool on_a = context.roles[a] == Role::obstacle;
            const Index body = on_a ? b : a, driver = on_a ? a : b;
            const std::uint32_t heap = islands.heap_of[body];
            if (!manifold.held || context.roles[driver] != Role::obstacle || heap == no_index)
                continue;
            surroundings[heap].add(driver, manifold.driven);
            if (!state.kinetics[driver].moving())
                continue;
            auto drive = std::ranges::find_if(
                drives, [&](const Drive& known) { return known.heap == heap && known.driver == driver; });
            if (drive == drives.end())
                drive = drives.insert(drive, {heap, driver, 0});
            const double size = state.traits[body].size;
            for (const CachedPoint& point : cache.points_of(manifold)) {
                const Vec3 velocity = state.kinetics[driver].velocity_at(state.kinetics[a].centre + Vec3{point.arm_a});
                drive->speed = std::max(drive->speed, length(velocity));
                // A lift or a cart that carries a whole heap along pushes no body into another.
                const double push = (driver == a ? 1 : -1) * dot(velocity - flows[heap], Vec3{manifold.normal});
                if (push * context.duration > point.separation)
                    keep_pace(context, islands.heaps[heap], push / (most_push * size));
            }
        }
    for (const JointEdge& joint : context.joint_edges)
        if (const std::uint32_t heap = islands.heap_of[joint.body]; heap != no_index)
            surroundings[heap].several = true;
    for (std::size_t k = 0; k < surroundings.size(); ++k)
        islands.heaps[k].squeezed = surroundings[k].kinematic && surroundings[k].several;
    return drives;
}

} // namespace carom::physics
