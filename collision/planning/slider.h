#pragma once

#include "collision/fit/normal_equations.h"
#include "collision/planning/distance_field.h"
#include "collision/planning/pair_book.h"

namespace carom::planning {

/// Points of a piece's surface under a tree of balls, and its distance field: what it takes to find its contacts.
struct Hide {
    struct Ball {
        Vec3 centre{0};
        double radius = 0;
        std::uint32_t first = 0, count = 0; ///< Its points.
        std::uint32_t children = 0;         ///< The first of two, or zero.
    };

    Hide(const Piece& source, std::size_t face_points, double field_nodes);

    const Piece& piece;
    DistanceField field;
    std::vector<Vec3> points;
    std::vector<Ball> balls;
    std::vector<Vec3> learnt; ///< Points at which proofs have failed.
};

/// A place where the moving piece is near another.
struct Touch {
    Vec3 point{0};
    Vec3 normal{0}; ///< The way that takes the moving piece off it.
    double gap = 0; ///< Negative if they reach deeper into each other than they did as modelled.
};

/// A pose of the moving piece, with its touches.
struct Stance {
    Pose pose;
    std::vector<Touch> touches;
    double least_gap = infinity;
};

/// Moves one piece of a tangle along the others, which stay. A twist here is a shift of the piece's origin, and then a
/// rotation vector times its gyration, so that both are lengths. Its const functions are for any thread, and add
/// their cost to `work`.
class Slider {
public:
    Slider(const Tangle& tangle, int mover, PairBook& book, Effort& effort);

    const Piece& piece() const { return hides_[mover_]->piece; }
    /// The length of a twist that cannot jump through a wall.
    double stride() const { return stride_; }
    double tolerance() const { return tolerance_; }

    Stance stand(const Pose& pose, double& work) const;
    Pose twisted(const Pose& pose, const Vector6& twist) const;
    Vector6 twist_between(const Pose& from, const Pose& to) const;
    /// The twist nearest to `wanted` that, to first order, leaves each touch at least `gap`.
    Vector6 allowed(const Stance& stance, const Vector6& wanted, double gap, double& work) const;
    /// Pushes the piece off its touches, towards `gap`, until they are all `enough`. Returns whether they are.
    bool settle(Stance& stance, double gap, double enough, double& work) const;

    void learn(const Breach& breach, int obstacle);

private:
    void add_touches(int guest, int host, const Pose& pose, Stance& stance, double& work) const;

    const Tangle& tangle_;
    int mover_;
    std::vector<std::unique_ptr<Hide>> hides_;
    std::vector<double> start_depths_;
    double stride_, tolerance_;
};

inline double norm(const Vector6& twist) {
    return std::sqrt(fit::dot(twist, twist));
}

inline Vector6 twist_of(const Vec3& shift, const Vec3& turn) {
    return {shift.x, shift.y, shift.z, turn.x, turn.y, turn.z};
}

inline Vector6 scaled(Vector6 twist, double times) {
    for (double& component : twist)
        component *= times;
    return twist;
}

} // namespace carom::planning
