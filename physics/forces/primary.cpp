#include "physics/forces/primary.h"

#include <algorithm>

namespace carom::physics {
namespace {

constexpr double least_dominance = 1000; ///< Of its mass over a satellite's.

/// Whether the world's momentum is constant. Every body is one of the sources.
bool is_closed(const WorldState& state, const Field& field) {
    const auto moves = [&](const Source& source) { return state.traits[source.body].dynamic(); };
    const auto counts = [](const Traits& body) { return body.shape != nullptr && body.solid; };
    return field.kind == ForceKind::gravitation && state.gravity == Vec3{0} && state.sensitive == 0 &&
           state.layers.empty() && state.forces.empty() && state.applied.empty() && state.joints.size() == 0 &&
           std::ranges::all_of(field.sources, moves) &&
           std::ranges::count_if(state.traits, counts) == std::ssize(field.sources);
}

Vec3 total_momentum(const WorldState& state) {
    Vec3 momentum{0};
    for (Index i = 0; i < state.count(); ++i)
        if (state.traits[i].dynamic())
            momentum += state.kinetics[i].velocity / state.traits[i].inverse_mass;
    return momentum;
}

} // namespace

std::optional<Primary> find_primary(const WorldState& state, const Field& field, const FieldSum& sum,
                                    std::span<const IndexPair> pairs) {
    const std::vector<Source>& sources = field.sources;
    if (sources.size() <= most_summed_exactly)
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
    if (!any || !is_closed(state, field))
        return std::nullopt;
    const Kinetics& k = state.kinetics[heaviest->body];
    return Primary{heaviest->body, k.centre, k.velocity,
                   along_plane(sum.forces[place] * (field.constant / heaviest->weight), state.settings.flat),
                   total_momentum(state)};
}

void settle_primary(StepContext& context) {
    WorldState& state = context.state;
    if (const std::optional<Primary>& primary = context.forcing.primary; primary && !state.status[primary->body].asleep)
        state.kinetics[primary->body].velocity +=
            (primary->momentum - total_momentum(state)) * state.traits[primary->body].inverse_mass;
}

} // namespace carom::physics
