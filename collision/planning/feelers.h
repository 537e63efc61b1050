#pragma once

#include "collision/planning/leg_check.h"

namespace carom::planning {

/// Points just under a piece's surface, which estimate how far it can go: until one of them enters another piece.
/// That is far quicker than a proof, and may miss something small.
class Feelers {
public:
    Feelers(const Piece& piece, const Allowance& allowance);

    /// Adds a point that a proof found to be missing.
    void add(const SurfacePoint& at);

    /// How many times over the piece can make `motion`, which is a slide, a turn or a screwing of about unit length,
    /// before it touches the obstacle. It returns `most` if that is less, and may return as soon as it knows that the
    /// answer is under `least`.
    double travel(const Pose& pose, const Placed& obstacle, const PathLeg& motion, const Allowance& allowance,
                  double least, double most, Effort& effort) const;

private:
    struct Feeler {
        Vec3 point;
        SurfacePoint skin;
    };
    class Sweep;

    const Piece& piece_;
    double depth_;
    double least_depth_; ///< A point in a corner may fall short, but must stay clear of an overlap that is allowed.
    std::vector<Feeler> feelers_;
};

} // namespace carom::planning
