#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Whether a solver keeps any of the pair's manifolds from closing in this round.
bool is_held(const WorldState& state, const IndexPair& pair);

/// When two bodies next run into each other on their present trajectories, between `from` and `until`.
std::optional<double> predict_impact(const StepContext& context, const IndexPair& pair, double from, double until);

/// For a pair within the bulk, the approach speed below which an impact is left to the wide solver's next step.
/// Nothing for other pairs.
std::optional<double> bulk_threshold(const StepContext& context, const IndexPair& pair, double restitution);

/// A quick test, for a pair whose trajectories no impact has changed yet: true only if they are two balls in free
/// flight that stay well apart for the whole context.
inline bool surely_miss(const StepContext& context, const IndexPair& pair) {
    if (context.roles[pair.a] != Role::flying || context.roles[pair.b] != Role::flying || !context.state.loads.empty())
        return false;
    // They fall alike, so one moves in a straight line as seen from the other. The margin is far above rounding.
    constexpr float margin = 0.01F;
    const Ball &a = context.balls[pair.a], &b = context.balls[pair.b];
    const Vec3f offset{b.centre - a.centre}, shift = (b.velocity - a.velocity) * static_cast<float>(context.duration);
    const float share = std::min(std::max(-dot(offset, shift), 0.0F) / (dot(shift, shift) + 1e-30F), 1.0F);
    const Vec3f nearest = offset + shift * share;
    const float reach = (1 + margin) * (a.radius + b.radius) + margin * (a.travel + b.travel);
    return std::min(a.radius, b.radius) > 0 && dot(nearest, nearest) > reach * reach;
}

/// Whether the spheres around two bodies come within this share of their summed sizes.
bool may_come_near(const StepContext& context, const IndexPair& pair, double from, double until, double share);

} // namespace carom::physics
