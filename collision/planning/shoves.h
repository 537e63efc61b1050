#pragma once

#include "collision/base/random.h"
#include "collision/planning/escape_field.h"
#include "collision/planning/slider.h"

namespace carom::planning {

/// A force at a point of a piece, and a torque.
struct Shove {
    Vec3 grip{0}; ///< In the piece's frame.
    Vec3 force{0};
    Vec3 torque{0};
    bool about_grip = false; ///< The torque turns the piece about the grip, not about its middle.
    /// The grip is drawn here, and then goes on through.
    std::optional<Vec3> goal;
    /// A line of the piece is turned to lie along one of the assembly. The torque then acts only about that.
    std::optional<std::pair<Vec3, Vec3>> lines;
    bool led = false; ///< The force follows the way out.

    Vector6 twist(const Pose& pose, double gyration) const;
    /// How far a pose is from the goal and the lines, as a length.
    double shortfall(const Pose& pose, double gyration) const;
};

/// Chooses how the free search pushes one piece. Its const functions are for any thread.
class Shover {
public:
    Shover(const Tangle& tangle, int mover, const Slider& slider);

    /// From now on, some shoves lead the piece along the way out. That is too costly to find for a short search.
    void find_way_out(Effort& effort) { escape_.emplace(tangle_, mover_, effort); }

    Shove any(const Stance& stance, Random& random) const;
    /// Brings a mouth of either side to a mouth or a waist of the other, preferring those that are near.
    std::optional<Shove> threading(const Pose& pose, Random& random) const;
    /// Changes a shove as the piece goes from `start` to `pose`. Returns true on reaching its goal.
    bool steer(Shove& shove, const Pose& start, const Pose& pose, Random& random) const;

private:
    /// A gap between two faces of a piece, such as the mouth of a hook, or a waist of its material.
    struct Narrow {
        Vec3 middle{0};
        Vec3 across{0}; ///< Of unit length, from one face to the other.
        double width = 0;
    };
    /// The narrowest of each piece come first.
    struct Narrows {
        std::vector<Narrow> mouths, waists;
    };

    static void add_narrows(const Placed& placed, double way, std::vector<Narrow>& narrows);
    std::optional<Shove> leading(const Pose& pose, Random& random) const;

    const Tangle& tangle_;
    int mover_;
    const Slider& slider_;
    Narrows own_, others_; ///< In the piece's frame, and in the assembly's.
    std::optional<EscapeField> escape_;
};

} // namespace carom::planning
