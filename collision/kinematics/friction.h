#pragma once

#include "collision/kinematics/stance.h"

namespace carom::kinematics {

/// How the contacts rub in a step of one freedom. Their limit is the coefficient of friction above which no push,
/// however hard, moves the rest of the machine.
struct Rubbing {
    std::array<int, 2> parts{}; ///< Of the contact that slides most for what it pushes. The first pushes the second.
    Vec3 point{0};
    double slid = 0, pushed = 0; ///< Lengths, along its surfaces and across them.
    double climbed = 0;          ///< The limit, as a slope, times the length over which it held.
    double doubt = 0;            ///< How far its facets may stand from the true surfaces.
};

/// Of the step that led to the stance from the positions `before`. Nothing if the freedom pushes nothing. No limit
/// above `highest` is looked for.
std::optional<Rubbing> rubbing_of(const Mechanism& mechanism, const Linkage& linkage, const Stance& stance,
                                  std::span<const double> before, int freedom, double highest);

/// Decides whether a drive self-locks. The facets of a curved flank are steeper and flatter than it by turns, so this
/// goes by the height that they gain over a stretch, against the slope of friction, and waits for more than their
/// error.
class LockTally {
public:
    explicit LockTally(double friction) : friction_(friction) {}

    void add(const std::optional<Rubbing>& rubbing);
    void clear();

    /// Whether friction has had the better of the steps since it was last clear.
    bool is_binding() const { return !steps_.empty(); }
    bool is_locked() const { return shortfall_ > doubt_ && pushed_ > doubt_ / 4; }
    /// Whether the facets now hardly matter to `limit`.
    bool is_settled() const { return climbed_ > 100 * doubt_; }
    /// The least friction with which the steps would have locked.
    double limit() const;

private:
    struct Step {
        double slid = 0, climbed = 0;
    };

    double friction_;
    std::vector<Step> steps_;
    double shortfall_ = 0, pushed_ = 0, climbed_ = 0, doubt_ = 0;
};

} // namespace carom::kinematics
