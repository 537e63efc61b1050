#include "collision/fit/ball_shortlist.h"

#include <algorithm>
#include <numeric>

namespace carom::inline fit {
namespace {

/// The balls that hold a point to within this share of the greatest depth vote on its direction. Shallower ones touch
/// the wall elsewhere: they blur the direction, and there can be thousands of them.
constexpr double voting_band = 0.01;

} // namespace

BallShortlist::BallShortlist(const MedialBalls& balls, int levels)
    : balls_(&balls), levels_(static_cast<std::size_t>(levels) + 1) {
    Level& all = levels_[0];
    all.inner.resize(balls.inner.size());
    std::iota(all.inner.begin(), all.inner.end(), 0U);
    all.outer.resize(balls.outer.size());
    for (std::size_t k = 0; k < balls.outer.size(); ++k) {
        for (int axis = 0; axis < 3; ++axis)
            all.outer.columns[axis][k] = balls.outer[k].centre[axis];
        all.outer.columns[BallColumns::radius][k] = balls.outer[k].radius;
        all.outer.columns[BallColumns::number][k] = static_cast<double>(k);
    }
    all.has_inner = all.has_outer = true;
}

void BallShortlist::enter(int level, const Vec3& centre, double radius) {
    level_ = static_cast<std::size_t>(level) + 1;
    Level& entered = levels_[level_];
    entered.centre = centre;
    entered.radius = radius;
    entered.has_inner = entered.has_outer = false;
}

std::span<const std::uint32_t> BallShortlist::inner_at(std::size_t index) {
    Level& level = levels_[index];
    if (!level.has_inner) {
        level.has_inner = true;
        const auto above = inner_at(index - 1);
        level.inner.resize(above.size());
        std::size_t count = 0;
        for (const std::uint32_t k : above) {
            const double reach = balls_->inner[k].radius - clearance_ + level.radius;
            level.inner[count] = k;
            count += length_squared(balls_->inner[k].centre - level.centre) <= reach * std::abs(reach);
        }
        level.inner.resize(count);
    }
    return level.inner;
}

const BallColumns& BallShortlist::outer_at(std::size_t index) {
    Level& level = levels_[index];
    if (level.has_outer)
        return level.outer;
    level.has_outer = true;
    level.outer.size = 0;
    const BallColumns& above = outer_at(index - 1);
    if (above.size == 0)
        return level.outer;
    const std::size_t leader = sighting_.take(above, level.centre);
    const double step = level.radius, gap = std::max(sighting_.distance(leader), 1e-300),
                 depth = sighting_.depth(leader);
    const double band = voting_band * std::max(depth + step + clearance_, 0.0);
    const double safe = depth - std::min(step * step / (2 * gap), 2 * step) - band;
    const Vec3 heading = (level.centre - above.centre(leader)) / gap;
    sighting_.sift({level.centre, step, clearance_, heading, safe}, level.outer);
    return level.outer;
}

// Each ball's vector is (r - |P - C|) along P - C. Their mean gives the direction, and the longest projection on that
// the depth.
BallEstimate BallShortlist::estimate(const Vec3& point) {
    const BallColumns& list = outer_at(level_);
    if (list.size == 0)
        return {};
    const std::size_t deepest = sighting_.take(list, point);
    const double greatest = sighting_.depth(deepest) + clearance_, quorum = (1 - voting_band) * greatest - clearance_;
    if (greatest <= 0)
        return {};
    Vec3 sum{0};
    votes_.clear();
    for (std::size_t k = 0; k < list.size; ++k)
        if (const double depth = sighting_.depth(k); depth >= quorum && sighting_.distance(k) > 0)
            sum += votes_.emplace_back((point - list.centre(k)) * ((depth + clearance_) / sighting_.distance(k)));
    const Vec3 inwards = unit_or_zero(sum);
    double longest = 0;
    for (const Vec3& vote : votes_)
        longest = std::max(longest, dot(vote, inwards));
    const auto ball = static_cast<std::uint32_t>(list.columns[BallColumns::number][deepest]);
    // Voters that disagree are on different walls, and their mean leads to neither.
    return longest > 0.97 * greatest ? BallEstimate{ball, longest - clearance_, inwards} : BallEstimate{};
}

} // namespace carom::inline fit
