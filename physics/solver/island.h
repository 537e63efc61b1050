#pragma once

#include "physics/state/bodies.h"

namespace carom {

/// Two bodies whose contact the exact solver looks after.
struct Link {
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

/// Dynamic bodies that rest on each other or are joined, few enough to be solved exactly.
struct Island {
    /// Masses further apart than this need the direct solve.
    static constexpr double uneven_ratio = 20;

    std::vector<Index> bodies;
    std::vector<Link> links;
    std::vector<std::uint32_t> joints; ///< Slots.

    /// The instant at which a held pair strikes. The solve ends there, and goes on after the impact.
    struct Interruption {
        double time = 0;
        IndexPair pair;
    };
    std::optional<Interruption> interruption;
    double effort = 0; ///< Roughly how many multiplications the solve took.

    /// Whether so many bodies, with bonds of this total weight, are still an island for the exact solver.
    static bool small(std::size_t bodies, std::size_t weight, bool jointed) {
        // A chain of solids is costly, but its links would slip through each other in the wide solver when it whips.
        const bool chain = bodies <= 64 && weight <= 13 * (bodies + 1 + bodies / 4);
        return chain || (jointed ? bodies <= 256 && weight <= 400 : bodies <= 64 && weight <= 96);
    }
};

} // namespace carom
