#pragma once

#include "physics/state/world_state.h"

namespace carom::physics {

/// An island of no more bodies than this is cheap whatever it is made of.
inline constexpr std::uint32_t few_bodies = 6;

inline constexpr double rough_share = 0.1; ///< See Island::rough.

/// Two bodies whose contact the direct solver looks after.
struct ContactPair {
    enum class Hold : std::uint8_t {
        optional, ///< A nearby obstacle: held if it is met gently, as the next tile of a floor is.
        ignored,  ///< An optional one that was met hard, which is for the impacts to find.
        resting,  ///< Held; a hard meeting at another of its points interrupts the solve.
        landing,  ///< The same, but whatever approach it has at the start is taken without a rebound.
        locked    ///< Every approach is taken without a rebound.
    };

    IndexPair pair;
    Material material;
    Hold hold = Hold::resting;

    bool held() const { return hold >= Hold::resting; }
};

/// What ends a solve before its time. The impacts deal with it, and then have the rest solved.
struct Interruption {
    enum class Kind : std::uint8_t {
        contact, ///< The held `pair` strikes.
        joint,   ///< The rope in slot `which` goes taut, or that joint reaches a limit.
        jam,     ///< The kinematic body `which` can go no further without crushing the island.
        snap,    ///< The joint in slot `which` breaks.
        bend     ///< The island has swung or been flung as far as one trajectory for each body can follow.
    };

    Kind kind = Kind::bend;
    IndexPair pair;
    std::uint32_t which = 0;
    double time = 0;
};

/// Dynamic bodies that rest on each other or are joined, for the direct solver.
struct Island {
    std::vector<Index> bodies;
    std::vector<ContactPair> pairs;
    std::vector<std::uint32_t> joints; ///< Slots.
    std::vector<std::uint32_t>
        locked_joints; ///< Those whose rope or limits no longer rebound, and which do not snap; sorted.
    /// It flies, and its trajectories may be off its paths by `rough_share` of its bodies' sizes. It is solved again
    /// before anything comes that near.
    bool rough = false;

    // The outcome of the last solve.
    double until = 0; ///< The time up to which it went.
    std::optional<Interruption> interruption;
    double effort = 0;   ///< Roughly how many multiplications it took.
    int solid_tests = 0; ///< See solid_test_weight.
    int retries = 0;
    bool unresolved = false; ///< Its error is over the bounds.
    Accounts accounts;       ///< Of the solve, if the settings ask for them.
    Vec3 extra_pull{0};      ///< N s; see IslandForces::extra_pull.

    /// How much more than others it may cost before it is left to the wide solver. That is at its worst on a chain, a
    /// tree, a tower or a great weight, and would let linked solids slip.
    double leniency = 1;

    /// The order of `pairs` after a solve. It goes by slots, so that bodies elsewhere have no say in it.
    static IndexPair key(const WorldState& state, const IndexPair& pair) {
        return ordered(state.traits[pair.a].slot, state.traits[pair.b].slot);
    }
    bool holds(const WorldState& state, const IndexPair& pair) const {
        const auto found = std::ranges::lower_bound(pairs, key(state, pair), {},
                                                    [&](const ContactPair& each) { return key(state, each.pair); });
        return found != pairs.end() && found->pair == pair && found->held();
    }
};

} // namespace carom::physics
