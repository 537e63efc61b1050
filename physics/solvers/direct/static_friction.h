#pragma once

#include "physics/constraints/row.h"
#include "physics/solvers/direct/members.h"
#include "physics/solvers/island.h"

namespace carom::physics {

/// Chooses between static and kinetic friction for the pairs of an island that have both.
///
/// A pair that sticks has the static coefficient. If it slips even so, the kick is solved again with the kinetic one.
/// A slip that reverses has passed through rest, and there the pair gets its chance to stick.
class StaticFriction {
public:
    void reset(const Island& island, const Members& members);
    /// At the start of a run.
    void forget();
    /// At the start of a kick.
    void begin_kick(double substep);
    /// Gives the friction rows their coefficients. `poses` are from before the kick, and a slip under `least` is none.
    void apply(RowSystem& system, Poses poses, double least);
    /// After a solve. Returns whether some pair has changed over.
    bool revise(const RowSystem& system, Poses poses, double least);
    /// The kick stands.
    void commit();

private:
    enum class Grip : std::uint8_t { unknown, sticking, slipping };
    struct Pair {
        IndexPair pair;
        Material material;
        Grip last = Grip::unknown, now = Grip::unknown;
        bool tried = false;                        ///< To stick, in this kick.
        bool stuck = false;                        ///< In the last solve, whichever coefficient it had.
        double pressure = 0, slip = 0, onward = 0; ///< Sums over its points.
    };

    template <class Rows, class Visit>
    void for_each_point(Rows& rows, const Visit& visit);

    double turning_slip(const Row* rows, Poses poses) const;

    const Members* members_ = nullptr;
    double substep_ = 0;
    std::vector<Pair> pairs_; ///< Sorted.
};

} // namespace carom::physics
