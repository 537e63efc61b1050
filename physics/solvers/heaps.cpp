#include "physics/solvers/heaps.h"

#include "collision/base/parallel.h"
#include "collision/pipeline/tolerances.h"
#include "physics/constraints/contact_law.h"
#include "physics/solvers/spin_balance.h"
#include "physics/solvers/tempering.h"

#include <bit>
#include <utility>

namespace carom::physics {
namespace {

constexpr int most_refinement = 5, most_for_springs = 10; ///< Halvings of the substep.
constexpr double most_turn = 0.15;                        ///< rad of a spring's oscillation in a substep.

constexpr float most_surprise = 0.7F; ///< Of a concave solid's size; see shorten().

constexpr double most_buckling = 0.25; ///< See brace_towers().

/// How deep a contact may be: a share of its size, and one of how far the heap's fastest body goes in an interval,
/// since the shock of a landing passes in a few steps. One fast body among still ones excuses no more than
/// `of_size_if_struck`.
constexpr float of_size = 0.008F, of_travel = 0.4F, of_size_if_struck = 0.05F, of_mean_travel = 1.5F;
/// A great weight presses every layer under it as deep, and so sinks by their sum.
constexpr float of_size_if_uneven = 0.002F;

float bound_on_depth(const Heap& heap, float size) {
    const float mean_travel = heap.summed_travel / static_cast<float>(heap.bodies);
    return (heap.uneven ? of_size_if_uneven : of_size) * size +
           std::min(of_travel * heap.travel, of_size_if_struck * size + of_mean_travel * mean_travel);
}

/// How far a joint may open: a share of its bodies' size, and one of the heap's greatest shock.
constexpr float joint_bound = 0.01F, of_shock = 0.1F;
/// More substeps cannot undo an error that was there before. So one counts only while it grows, by this share of its
/// bound in an interval.
constexpr float least_growth = 0.1F;
/// A shock this many times the travel of the fastest body, and its size, is the solver's own doing.
constexpr float bursting = 4;
/// A contact of a squeezed heap that is this share of the size deep may go no deeper, but for noise.
constexpr float crushing_depth = 0.01F, crushing_growth = 1e-4F;
constexpr float crushing_share = 0.005F; ///< Of the way that a driver goes, which a jam's contacts share.
/// If it closes slowly, its force must be so many times the weight of its body and of the heap's heaviest, and enough
/// to move the former by so many sizes in a step.
constexpr double crushing_weights = 500, crushing_heaviest = 20, crushing_sizes = 10;
/// Halving the substep should quarter the error. If it leaves more than this share, the substep is not to blame.
constexpr float least_gain = 0.8F;
/// The substep is doubled after this many steps with an error under `roomy`.
constexpr int calm_steps = 4;
constexpr float roomy = 1.0F / 6;
/// Among bodies that still tumble the worst error is a matter of chance, and one step solved twice costs less than many
/// with shorter substeps. The fastest of such a heap goes more than `tumbling_travel` of its size in an interval.
constexpr float roomy_if_tumbling = 0.5F, tumbling_travel = 0.05F;

/// Passes that find the forces in a structure that has just been created, for each square root of its bodies.
constexpr double weighing_passes = 6, most_weighing_passes = 300;
constexpr std::uint32_t least_weighed = 32;

/// Whether a contact of a squeezed heap is being forced in. An overlap with another cause, such as a hard landing,
/// bears little force, and at the kinematic body itself hardly grows.
bool is_crushed(const StepContext& context, const Heap& heap, const Manifold& manifold, Index body, float growth,
                float depth) {
    const WorldState& state = context.state;
    if (growth <= crushing_growth * manifold.size || depth <= crushing_depth * manifold.size)
        return false;
    const Traits& traits = state.traits[body];
    const double force = state.cache_of(manifold.pair).force_of(manifold), pull = state.pull(manifold.pair),
                 sudden = traits.size / (context.duration * context.duration);
    return (manifold.driven && force > 0 && growth > crushing_depth * traits.size) ||
           (force * traits.inverse_mass > std::max(crushing_weights * pull, crushing_sizes * sudden) &&
            force * heap.least > crushing_heaviest * pull);
}

} // namespace

/// To the wide solver a contact is a spring that gives about 4 g h^2 under each body above it, in a substep h. So a
/// tower buckles once the strain at its foot, times the square of its height over its width, nears one. No error shows
/// until it is falling, and so this is foreseen.
void HeapSolver::brace_towers(const StepContext& context, const Islands& islands) {
    const WorldState& state = context.state;
    for (Progress& progress : progress_)
        progress.pull = state.loads.empty() ? abs(state.gravity) : Vec3{0};
    for (Index i = 0; i < state.count() && !state.loads.empty(); ++i)
        if (const std::uint32_t heap = islands.heap_of[i]; heap != no_index)
            progress_[heap].pull += abs(state.free_acceleration(i)) / static_cast<double>(islands.heaps[heap].bodies);
    for (std::size_t k = 0; k < progress_.size(); ++k) {
        const Heap& heap = islands.heaps[k];
        const Vec3 extent = islands.boxes[k].size(), pull = progress_[k].pull;
        const int up = pull.y >= pull.x && pull.y >= pull.z ? 1 : (pull.x >= pull.z ? 0 : 2);
        const double layer = 2 * heap.size, substep = context.interval(heap.intervals) / WideSolver::least_substeps;
        const double slenderness = extent[up] / (std::max(extent[(up + 1) % 3], extent[(up + 2) % 3]) + layer);
        const double strain = 4 * pull[up] * substep * substep * extent[up] / (layer * layer);
        int& least = progress_[k].least_refinement;
        while (heap.touching && slenderness > 2 && least < most_refinement &&
               strain * slenderness * slenderness > std::ldexp(most_buckling, 2 * least))
            ++least;
    }
}

void HeapSolver::prepare(const StepContext& context, const Islands& islands) {
    const WorldState& state = context.state;
    progress_.assign(islands.heaps.size(), {});
    if (!progress_.empty())
        brace_towers(context, islands);
    for (const JointEdge& edge : context.joint_edges) {
        const std::uint32_t heap = islands.heap_of[edge.body];
        if (heap == no_index)
            continue;
        progress_[heap].jointed = true;
        if (state.status[edge.body].jolted)
            context.state.joints[edge.slot].forces = {};
        if (!edge.springy)
            continue;
        const JointDef& joint = state.joints[edge.slot].definition;
        const auto end = [&](BodyId id) {
            return id ? JointEnd::of(0, state.traits[state.index_of(id)], state.kinetics[state.index_of(id)])
                      : JointEnd{};
        };
        const double turn = joint_frequency(joint, end(joint.a), end(joint.b)) *
                            context.interval(islands.heaps[heap].intervals) / WideSolver::least_substeps;
        int& least = progress_[heap].least_refinement;
        while (least < most_for_springs && turn > std::ldexp(most_turn, least))
            ++least;
    }
    for (std::size_t k = 0; k < progress_.size(); ++k) {
        const Heap& heap = islands.heaps[k];
        progress_[k].refinement = std::max(static_cast<int>(heap.refinement), progress_[k].least_refinement);
        if (2 * heap.fresh >= heap.bodies && heap.fresh >= least_weighed && progress_[k].pull != Vec3{0})
            progress_[k].weighing_passes = static_cast<int>(
                std::min(weighing_passes * std::sqrt(std::bit_ceil(heap.fresh)), most_weighing_passes));
    }
}

void HeapSolver::try_group(StepContext& context, const Islands& islands) {
    in_group_.assign(islands.heaps.size(), 0);
    float threshold = Proxy::far;
    for (const std::uint32_t k : group_) {
        in_group_[k] = 1;
        const Heap& heap = islands.heaps[k];
        const float bound = least_growth * bound_on_depth(heap, heap.size);
        threshold =
            std::min(threshold, progress_[k].refinement > progress_[k].least_refinement ? roomy * bound : bound);
    }
    chosen_.resize(context.state.count());
    parallel_for(context.chunks(), [&](std::size_t chunk) {
        for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i)
            chosen_[i] = islands.heap_of[i] != no_index ? in_group_[islands.heap_of[i]] : 0;
    });
    joints_.clear();
    for (const JointEdge& joint : context.joint_edges)
        if (chosen_[joint.body] != 0)
            joints_.push_back(joint);
    const Progress& first = progress_[group_[0]];
    const int intervals = islands.heaps[group_[0]].intervals;
    impacts_.take(context, islands, chosen_, joints_, context.interval(intervals));
    solver_.solve(context, {chosen_, joints_, intervals, first.refinement, first.weighing_passes, threshold,
                            impacts_.deflections()});
    measure(context, islands);
}

void HeapSolver::measure(const StepContext& context, const Islands& islands) {
    const WorldState& state = context.state;
    for (const std::uint32_t k : group_) {
        progress_[k].error = progress_[k].surprise = progress_[k].push = 0;
        progress_[k].crushed = progress_[k].burst = false;
    }
    crushers_.clear();
    for (const Drive& drive : drives_)
        if (const Heap& heap = islands.heaps[drive.heap]; heap.squeezed && state.kinetics[drive.driver].moving())
            progress_[drive.heap].push = std::max(progress_[drive.heap].push,
                                                  static_cast<float>(drive.speed * context.interval(heap.intervals)));
    solver_.for_each_strain([&](const Manifold& manifold, float growth) {
        const Index body = chosen_[manifold.pair.a] != 0 ? manifold.pair.a : manifold.pair.b;
        const std::uint32_t heap = islands.heap_of[body];
        float depth = growth;
        for (const CachedPoint& point : state.cache_of(manifold.pair).points_of(manifold))
            depth = std::max(depth, growth - point.separation);
        float error = std::min(depth, growth / least_growth) / bound_on_depth(islands.heaps[heap], manifold.size);
        if (const float push = progress_[heap].push;
            push > 0 && growth > crushing_share * push &&
            is_crushed(context, islands.heaps[heap], manifold, body, growth, depth)) {
            error = growth / (crushing_growth * manifold.size);
            progress_[heap].crushed = true;
            if (const Index other = manifold.pair.a + manifold.pair.b - body;
                manifold.driven && state.kinetics[other].moving())
                crushers_.push_back({heap, other});
        }
        progress_[heap].error = std::max(progress_[heap].error, error);
    });
    const bool solids = std::ranges::any_of(group_, [&](std::uint32_t k) { return islands.heaps[k].solids; });
    for (Index i = 0; i < state.count() && solids; ++i)
        if (chosen_[i] != 0 && is_freeform(state.traits[i])) {
            float& most = progress_[islands.heap_of[i]].surprise;
            most = std::max(most,
                            solver_.surprise(context, i) / (most_surprise * static_cast<float>(state.traits[i].size)));
        }
    std::vector<float> shocks(joints_.empty() ? 0 : progress_.size());
    for (Index i = 0; i < state.count() && !shocks.empty(); ++i)
        if (chosen_[i] != 0) {
            const std::uint32_t heap = islands.heap_of[i];
            const float shock = solver_.shock(context, i);
            shocks[heap] = std::max(shocks[heap], shock);
            if (!(shock < bursting * (islands.heaps[heap].travel + islands.heaps[heap].size))) {
                progress_[heap].burst = true;
                progress_[heap].error = Proxy::far;
            }
        }
    for (const JointStrain& strain : solver_.joints().strains()) {

        const std::uint32_t heap = islands.heap_of[strain.body];
        const float bound = joint_bound + of_shock * shocks[heap] / islands.heaps[heap].size;
        const float error = std::min(strain.after, (strain.after - strain.before) / least_growth) / bound;
        progress_[heap].error = std::max(progress_[heap].error, error);
    }
}

/// A solid that is struck may go right through a neighbour that was too far off to be held. Returns whether the heap is
/// to be solved again for a shorter interval, after which its contacts are found for the new speeds.
bool HeapSolver::shorten(const StepContext& context, Heap& heap, Progress& progress) {
    if (!(progress.surprise > 1) || heap.intervals >= most_intervals)
        return false;
    const double wanted = std::ceil(1.3 * progress.surprise * context.duration / context.interval(heap.intervals));
    heap.intervals = static_cast<std::uint8_t>(std::clamp<double>(wanted, heap.intervals + 1, most_intervals));
    progress.last_error = 0;
    return true;
}

/// Returns whether the heap is to be solved again.
bool HeapSolver::refine(StepContext& context, const Islands& islands, std::uint32_t heap, std::vector<Index>& stalled) {
    Progress& progress = progress_[heap];
    if (progress.error <= 1 || progress.settled)
        return false;
    if (progress.burst && progress.refinement < most_refinement + 2) {
        // Joints that contradict each other can wind up forces that no substep is short enough for.
        for (const JointEdge& joint : joints_)
            if (islands.heap_of[joint.body] == heap)
                context.state.joints[joint.slot].forces = {};
        for (Index i = 0; i < context.state.count(); ++i)
            context.state.status[i].jolted = context.state.status[i].jolted || islands.heap_of[i] == heap;
        ++progress.refinement;
        return true;
    }
    // Soft contacts hardly slow a great weight at all, so that the first halvings show no gain.
    const bool helped = progress.last_error == 0 || islands.heaps[heap].uneven || progress.crushed ||
                        progress.error < least_gain * progress.last_error;
    progress.last_error = progress.error;
    if (helped && progress.refinement < most_refinement) {
        ++progress.refinement;
        return true;
    }
    // An overlap that grows however stiff the contacts are is being forced. If it is within the heap, any of the
    // drivers may be the cause.
    const bool known = std::ranges::count(crushers_, heap, &IndexPair::a) > 0;
    for (const Drive& drive : drives_)
        if (progress.crushed && drive.heap == heap && context.state.kinetics[drive.driver].moving() &&
            (!known || std::ranges::count(crushers_, IndexPair{heap, drive.driver}) > 0)) {
            context.stall(drive.driver, context.round_start);
            stalled.push_back(drive.driver);
        }
    progress.settled = true;
    return progress.crushed;
}

void HeapSolver::keep_group(StepContext& context, const Islands& islands) {
    const std::vector<Index> tempered = temper_heaps(context, islands, chosen_, solver_, drives_);
    std::vector<Index> pressed = solver_.keep_forces(context);
    impacts_.keep(pressed);
    SpinBalance balance(context, islands, group_, joints_, pressed);
    solver_.keep_motion(context);
    balance.restore(context, context.round_start + context.interval(islands.heaps[group_[0]].intervals));
    for (const Index body : tempered)
        context.state.status[body].jolted = true;
    for (const std::uint32_t k : group_)
        progress_[k].done = true;
}

void HeapSolver::remember(StepContext& context, const Islands& islands) {
    std::vector<Demand> demands;
    bool any = false;
    for (std::size_t k = 0; k < progress_.size(); ++k) {
        const Progress& progress = progress_[k];
        const Heap& heap = islands.heaps[k];
        int refinement = progress.refinement;
        const bool tumbling = heap.travel > tumbling_travel * heap.size && !heap.uneven && !progress.jointed;
        int calm = progress.error < (tumbling ? roomy_if_tumbling : roomy) && refinement > 0
                       ? static_cast<int>(heap.calm) + (context.later_round ? 0 : 1)
                       : 0;
        if (std::cmp_greater(refinement, heap.refinement) && progress.settled && progress.error > 1) {
            --refinement;
        } else if (calm >= calm_steps) {
            --refinement;
            calm = 0;
        }
        demands.push_back({.for_size = heap.next_intervals,
                           .refinement = static_cast<std::uint8_t>(refinement),
                           .calm = static_cast<std::uint8_t>(calm)});
        demands.back().landing =
            landing_after(heap.landing, heap.summed_travel / (heap.size * static_cast<float>(heap.bodies)));
        any = any || progress.refinement > 0 || heap.intervals > 1 || heap.landing > 0;
        context.statistics.unresolved += progress.error > 1 ? 1 : 0;
    }
    parallel_for(any ? context.chunks() : 0, [&](std::size_t chunk) {
        for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i)
            if (const std::uint32_t heap = islands.heap_of[i]; heap != no_index) {
                Status& status = context.state.status[i];
                status.intervals = demands[heap].for_size;
                status.refinement = demands[heap].refinement;
                status.calm = demands[heap].calm;
                status.landing = demands[heap].landing;
            }
    });
}

std::vector<Index> HeapSolver::solve(StepContext& context, Islands& islands) {
    follow_links(context, islands);
    drives_ = follow_drivers(context, islands);
    prepare(context, islands);
    const auto needs = [&](std::uint32_t k) {
        return std::tuple{islands.heaps[k].intervals, progress_[k].refinement, progress_[k].weighing_passes};
    };
    std::vector<Index> stalled;
    for (;;) {
        group_.clear();
        for (std::uint32_t k = 0; k < progress_.size(); ++k) {
            if (progress_[k].done)
                continue;
            if (!group_.empty() && needs(k) < needs(group_[0]))
                group_.clear();
            if (group_.empty() || needs(k) == needs(group_[0]))
                group_.push_back(k);
        }
        if (group_.empty())
            break;
        try_group(context, islands);
        int again = 0;
        for (const std::uint32_t k : group_) {
            progress_[k].weighing_passes = 0; // The forces that were found are in the cache.
            again += shorten(context, islands.heaps[k], progress_[k]) || refine(context, islands, k, stalled) ? 1 : 0;
        }
        if (again == 0)
            for (const Index driver : flinging_drivers(context, islands, chosen_, solver_, drives_)) {
                context.stall(driver, context.round_start);
                stalled.push_back(driver);
                again = 1;
            }
        context.statistics.retries += again;
        if (again == 0)
            keep_group(context, islands);
    }
    remember(context, islands);
    return stalled;
}

} // namespace carom::physics
