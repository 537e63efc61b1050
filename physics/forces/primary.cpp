#include "physics/forces/primary.h"

#include <algorithm>

namespace carom::physics {
namespace {

constexpr double least_dominance = 1000; ///< Of its mass over a satellite's.

/// Whether nothing but the field and gravity has much of a hold on a body.
bool flies_freely(const WorldState& state, Index index) {
    const Traits& body = state.traits[index];
    const BodyRecord& record = state.records[body.slot];
    if (!body.dynamic() || body.joints > 0 || record.wetted || record.linear_drag != 0 || record.charge != 0 ||
        state.applied_to(index) != Load{})
        return false;
    for (std::uint32_t slot = 0; slot < state.forces.size(); ++slot)
        if (state.index_of(state.forces[slot].body) == index)
            return false;
    const auto bears = [&](const Manifold& manifold) {
        const auto [a, b] = manifold.pair;
        return manifold.held && (a == index || b == index) &&
               state.traits[a == index ? b : a].inverse_mass < least_dominance * body.inverse_mass;
    };
    return std::ranges::none_of(state.contacts,
                                [&](const ContactChunk& chunk) { return std::ranges::any_of(chunk.manifolds, bears); });
}

} // namespace

std::optional<Primary> find_primary(const WorldState& state, const Field& field, const FieldSum& sum,
                                    std::span<const IndexPair> pairs) {
    const std::vector<Source>& sources = field.sources;
    if (field.kind != ForceKind::gravitation || sources.size() <= most_summed_exactly)
        return std::nullopt;
    const auto heaviest = std::ranges::max_element(sources, {}, &Source::weight);
    const auto place = static_cast<std::uint32_t>(heaviest - sources.begin());
    bool any = false;
    for (const auto [a, b] : pairs) {
        if (a != place && b != place)
            continue;
        if (least_dominance * sources[a == place ? b : a].weight > heaviest->weight)
            return std::nullopt;
        any = true;
    }
    if (!any || !flies_freely(state, heaviest->body))
        return std::nullopt;
    const Kinetics& k = state.kinetics[heaviest->body];
    return Primary{heaviest->body, k.centre, k.velocity,
                   state.gravity +
                       along_plane(sum.forces[place] * (field.constant / heaviest->weight), state.settings.flat)};
}

void settle_primary(StepContext& context) {
    const Forcing& forcing = context.forcing;
    if (!forcing.primary || context.state.status[forcing.primary->body].asleep)
        return;
    const Primary& primary = *forcing.primary;
    Vec3 halfway{0};
    for (const Coupling& coupling : forcing.couplings)
        if (coupling.one_way)
            halfway += forcing.middle[coupling.body].by_primary;
    context.state.kinetics[primary.body].velocity -=
        (primary.extra_pull + (halfway - primary.foreseen) * context.duration) *
        context.state.traits[primary.body].inverse_mass;
}

} // namespace carom::physics
