#pragma once

#include "collision/kinematics/stance.h"

namespace carom::kinematics {

/// How a stance's contacts rub as one freedom is pushed. The speeds are for each length that it goes.
struct Rubbing {
    /// The coefficient of friction above which no push, however hard, moves the rest of the machine.
    double limit = 0;
    std::array<int, 2> parts{}; ///< Of the contact that slides most for what it pushes. The first pushes the second.
    Vec3 point{0};
    double sliding = 0, pushing = 0;
    double doubt = 0; ///< How far its facets may stand from the true surfaces.
};

/// Nothing if the freedom pushes nothing. No limit above `highest` is looked for.
std::optional<Rubbing> rubbing_of(const Mechanism& mechanism, const Linkage& linkage, const Stance& stance, int freedom,
                                  double way, double highest);

/// Decides whether a drive self-locks. The facets of a curved flank are steeper and flatter than it by turns, so this
/// goes by the height that they gain over a stretch, against the slope of friction, and waits for more than their
/// error.
class LockTally {
public:
    explicit LockTally(double friction) : friction_(friction) {}

    /// Counts a step of that length.
    void add(const std::optional<Rubbing>& rubbing, double length);
    void clear();

    /// Whether friction has had the better of the steps since it was last clear.
    bool is_binding() const { return !steps_.empty(); }
    bool is_locked() const { return shortfall_ > doubt_ && pushed_ > doubt_ / 4; }
    /// Whether the facets now hardly matter to `limit`.
    bool is_settled() const { return pushed_ > 100 * doubt_; }
    /// The least friction with which the steps would have locked.
    double limit() const;

private:
    struct Step {
        double slid = 0, climbed = 0;
    };

    double friction_;
    std::vector<Step> steps_;
    double shortfall_ = 0, pushed_ = 0, doubt_ = 0;
};

} // namespace carom::kinematics
