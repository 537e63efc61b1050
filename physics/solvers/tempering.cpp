// To the wide solver a light body that a heavy one pinches is a spring. The force that winds it up may be let go
// through longer substeps, which make it softer, and it then gives back far more than it took.

#include "physics/solvers/tempering.h"

namespace carom::physics {
namespace {

constexpr float pinching_ratio = 4; ///< Of masses.
/// As its contacts spring back, a heap may gain this share of its kinetic energy, and what would lift it by this share
/// of its size.
constexpr double most_spring = 0.02, most_lift = 0.2;

bool is_driven(const StepContext& context, const Islands& islands, std::uint32_t heap) {
    const auto drives = [&](const Manifold& manifold) {
        const auto [a, b] = manifold.pair;
        return manifold.driven && manifold.held && (islands.heap_of[a] == heap || islands.heap_of[b] == heap) &&
               context.state.kinetics[islands.heap_of[a] == heap ? b : a].moving();
    };
    return std::ranges::any_of(context.joint_edges,
                               [&](const JointEdge& joint) { return islands.heap_of[joint.body] == heap; }) ||
           std::ranges::any_of(context.state.contacts,
                               [&](const ContactChunk& chunk) { return std::ranges::any_of(chunk.manifolds, drives); });
}

} // namespace

std::vector<Index> temper_heaps(StepContext& context, const Islands& islands, std::span<const std::uint8_t> chosen,
                                WideSolver& solver) {
    const WorldState& state = context.state;
    const auto may_pinch = [](const Heap& heap) { return heap.most > pinching_ratio * heap.least; };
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
            is_driven(context, islands, heap))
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

} // namespace carom::physics
