#pragma once

#include "physics/state/lists.h"
#include "physics/state/world_state.h"

namespace carom::physics {

/// The force on `body` depends on the state of `other`, so the two are solved together.
struct Coupling {
    Index body, other;
    ForceKind kind = ForceKind::applied;
    double strength = 0;  ///< N m^2, of an attraction by the inverse square.
    double core = 0;      ///< m; within this it falls to zero in a straight line.
    bool one_way = false; ///< `other` is the Primary, and the two are solved apart.

    bool operator<(const Coupling& o) const { return std::tie(body, other, kind) < std::tie(o.body, o.other, o.kind); }
};

/// A body in flight that dwarfs all its close satellites, in a large field. They follow its parabola, each by itself,
/// where they would otherwise make one island of thousands.
struct Primary {
    Index body;
    Vec3 position, velocity, acceleration; ///< At the start of the step.
    Vec3 foreseen{0};                      ///< N, on all of them together. Its trajectory has the reaction to this.
    Vec3 extra_pull{0}; ///< N s; that of the islands' solves, as far as their bodies have followed them.

    Vec3 at(double time) const { return position + (velocity + 0.5 * time * acceleration) * time; }
};

/// The sum of a body's forces but gravity, with the parts that have no potential.
struct Forces {
    Load total, drag, applied;
    Vec3 attraction{0}; ///< By coupled bodies.
    Vec3 by_primary{0}; ///< The part of that which is one way.
    double slack = 0;   ///< N. The models of the fluids, or of a large field, are no better than this.
};

/// How a step treats the forces other than gravity. All of it is empty in a world that has none.
struct Forcing {
    /// For each body, whether its forces change within the step. They are then evaluated as it moves.
    std::vector<std::uint8_t> varying;
    /// For each body, what is taken as steady even then: the load from outside, and the pull of distant bodies.
    std::vector<Load> held;
    std::vector<Forces> middle; ///< For each body, the rest, as it is expected halfway through the step.
    /// For each body, the attraction of the others, and the time up to which the wide solver has applied it, or -1.
    std::vector<Vec3> attraction;
    std::vector<double> attracted_until;
    std::vector<float> rates;        ///< For each varying body of the bulk; see force_rate.
    std::vector<Coupling> couplings; ///< Sorted; each pair is there both ways, unless one is static or the primary.
    std::vector<std::uint32_t> coupling_starts; ///< Where each body's begin, and then their count.
    std::vector<IndexPair> force_ends;          ///< (body, slot of a force on it), sorted.
    std::optional<Primary> primary;
    double coupling_slack = 0;       ///< The share of a coupled pull that need not be resolved; see Forces::slack.
    std::uint32_t failed = no_index; ///< The least slot of a force whose function was not finite.

    bool varies(Index body) const { return !varying.empty() && varying[body] != 0; }
    std::span<const Coupling> couplings_of(Index body) const {
        if (couplings.empty())
            return {};
        return {couplings.data() + coupling_starts[body], couplings.data() + coupling_starts[body + 1]};
    }
};

} // namespace carom::physics
