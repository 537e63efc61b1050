// To the wide solver a light body that a heavy or a kinematic one pinches is a spring. The force that winds it up may
// be let go through longer substeps, which make it softer, and it then gives back far more than it took.

#include "physics/solvers/tempering.h"

#include "physics/constraints/jam.h"

namespace carom::physics {
namespace {

constexpr float pinching_ratio = 4; ///< Of masses.
/// As its contacts spring back, a heap may gain this share of its kinetic energy, and what would lift it by this share
/// of its size.
constexpr double most_spring = 0.02, most_lift = 0.2;

bool is_driven(const StepContext& context, const Islands& islands, std::span<const Drive> drives, std::uint32_t heap) {
    return std::ranges::any_of(context.joint_edges,
                               [&](const JointEdge& joint) { return islands.heap_of[joint.body] == heap; }) ||
           std::ranges::any_of(drives, [&](const Drive& drive) {
               return drive.heap == heap && context.state.kinetics[drive.driver].moving();
           });
}

} // namespace

std::vector<Index> temper_heaps(StepContext& context, const Islands& islands, std::span<const std::uint8_t> chosen,
                                WideSolver& solver, std::span<const Drive> drives) {
    const WorldState& state = context.state;
    const auto may_pinch = [](const Heap& heap) { return heap.squeezed || heap.most > pinching_ratio * heap.least; };
    if (std::ranges::none_of(islands.heaps, may_pinch))
        return {};
    std::vector<WideSolver::Energy> sums(islands.heaps.size());
    std::vector<double> weights(islands.heaps.size());
    for (Index i = 0; i < state.count(); ++i)
        if (const std::uint32_t heap = islands.heap_of[i]; chosen[i] != 0 && may_pinch(islands.heaps[heap])) {
            const auto [free, work, stiffness] = solver.energy(context, i);
            sums[heap] = {sums[heap].free + free, sums[heap].work + work, sums[heap].stiffness + stiffness};
            weights[heap] += length(state.free_acceleration(i)) / state.traits[i].inverse_mass;
        }

    std::vector<Index> tempered;
    for (std::uint32_t heap = 0; heap < sums.size(); ++heap) {
        const auto [free, work, stiffness] = sums[heap];
        if (work + 0.5 * stiffness <= most_spring * free + most_lift * weights[heap] * islands.heaps[heap].size ||
            is_driven(context, islands, drives, heap))
            continue;
        ++context.statistics.unresolved;
        for (Index i = 0; i < state.count(); ++i)
            if (islands.heap_of[i] == heap) {
                solver.temper(context, i, static_cast<float>(std::max(-2 * work / stiffness, 0.0)));
                tempered.push_back(i);
            }
    }
    return tempered;
}

std::vector<Index> flinging_drivers(const StepContext& context, const Islands& islands,
                                    std::span<const std::uint8_t> chosen, const WideSolver& solver,
                                    std::span<const Drive> drives) {
    if (std::ranges::none_of(drives, [&](const Drive& drive) { return islands.heaps[drive.heap].squeezed; }))
        return {};
    struct Outcome {
        double before = 0, after = 0; ///< m/s, of the fastest body.
        double gain = 0;              ///< J, from the contacts.
    };
    const WorldState& state = context.state;
    std::vector<Outcome> outcomes(islands.heaps.size());
    for (Index i = 0; i < state.count(); ++i)
        if (chosen[i] != 0) {
            Outcome& outcome = outcomes[islands.heap_of[i]];
            const WideSolver::Energy energy = solver.energy(context, i);
            outcome.before = std::max(outcome.before, length(state.kinetics[i].velocity) +
                                                          length(state.free_acceleration(i)) * context.duration);
            outcome.after = std::max<double>(outcome.after, solver.speed(i));
            outcome.gain += energy.work + 0.5 * energy.stiffness;
        }
    // A fall, a blow from within the heap or a joint's motor is not the driver's doing.
    for (const JointEdge& joint : context.joint_edges)
        if (chosen[joint.body] != 0)
            outcomes[islands.heap_of[joint.body]].gain = 0;
    for (const Drive& drive : drives)
        if (Outcome& outcome = outcomes[drive.heap]; state.kinetics[drive.driver].moving())
            outcome.before = std::max(outcome.before, most_leverage * drive.speed);
    std::vector<Index> drivers;
    for (const Drive& drive : drives)
        if (const Outcome& outcome = outcomes[drive.heap]; islands.heaps[drive.heap].squeezed &&
                                                           state.kinetics[drive.driver].moving() && outcome.gain > 0 &&
                                                           outcome.after > outcome.before)
            drivers.push_back(drive.driver);
    sort_unique(drivers);
    return drivers;
}

} // namespace carom::physics
