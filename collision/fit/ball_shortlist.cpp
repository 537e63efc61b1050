#include "collision/fit/ball_shortlist.h"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

/// The balls that hold a point to within this share of the greatest depth vote on its direction. Shallower ones touch
/// the wall elsewhere: they blur the direction, and there can be thousands of them.
constexpr double voting_band = 0.01;

} // namespace

BallShortlist::BallShortlist(const MedialBalls& balls, double clearance, int levels)
    : balls_(balls), clearance_(clearance), levels_(static_cast<std::size_t>(levels) + 1) {
    Level& all = levels_[0];
    all.inner.resize(balls.inner.size());
    all.outer.resize(balls.outer.size());
    std::iota(all.inner.begin(), all.inner.end(), 0U);
    std::iota(all.outer.begin(), all.outer.end(), 0U);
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
            const double reach = balls_.inner[k].radius - clearance_ + level.radius;
            level.inner[count] = k;
            count += length_squared(balls_.inner[k].centre - level.centre) <= reach * std::abs(reach);
        }
        level.inner.resize(count);
    }
    return level.inner;
}

std::size_t BallShortlist::sight(std::span<const std::uint32_t> list, const Vec3& point) {
    sightings_.resize(std::max(sightings_.size(), list.size()));
    std::size_t deepest = 0;
    double greatest = -infinity;
    for (std::size_t k = 0; k < list.size(); ++k) {
        const MedialBall& ball = balls_.outer[list[k]];
        const Vec3 offset = point - ball.centre;
        const double gap = length(offset), depth = ball.radius - gap;
        sightings_[k] = {offset, gap, depth};
        deepest = depth > greatest ? k : deepest;
        greatest = std::max(greatest, depth);
    }
    return deepest;
}

// A step s from the box's centre changes the depth in a ball by -u.s, less at most |s|^2 / 2D, where u is the unit
// vector and D the distance from the ball's centre. So the ball that leads at the centre stays ahead of another
// throughout the box if its lead is over |s| |u - u'| + |s|^2 / 2D.
std::span<const std::uint32_t> BallShortlist::outer_at(std::size_t index) {
    Level& level = levels_[index];
    if (level.has_outer)
        return level.outer;
    level.has_outer = true;
    const auto above = outer_at(index - 1);
    level.outer.resize(above.size());
    if (above.empty())
        return level.outer;
    const std::size_t deepest = sight(above, level.centre);
    const Sighting leader = sightings_[deepest];
    const double step = level.radius, gap = std::max(leader.distance, 1e-300);
    const Vec3 heading = leader.offset / gap;
    const double band = voting_band * std::max(leader.depth + step + clearance_, 0.0);
    const double safe = leader.depth - std::min(step * step / (2 * gap), 2 * step) - band;
    std::size_t count = 0;
    for (std::size_t k = 0; k < above.size(); ++k) {
        const Sighting& other = sightings_[k];
        const double lead = safe - other.depth;
        const bool beaten =
            lead * std::abs(lead) * other.distance > 2 * step * step * (other.distance - dot(heading, other.offset));
        level.outer[count] = above[k];
        count += !beaten && other.depth + step + clearance_ > 0;
    }
    level.outer.resize(count);
    return level.outer;
}

// Each ball's vector is (r - |P - C|) along P - C. Their mean gives the direction, and the longest projection on that
// the depth.
BallEstimate BallShortlist::estimate(const Vec3& point) {
    const auto list = outer_at(level_);
    if (list.empty())
        return {};
    const std::size_t deepest = sight(list, point);
    const double greatest = sightings_[deepest].depth + clearance_, quorum = (1 - voting_band) * greatest - clearance_;
    if (greatest <= 0)
        return {};
    Vec3 sum{0};
    std::size_t voters = 0;
    for (std::size_t k = 0; k < list.size(); ++k)
        if (const Sighting& s = sightings_[k]; s.depth >= quorum && s.distance > 0) {
            const Vec3 vector = s.offset * ((s.depth + clearance_) / s.distance);
            sum += vector;
            sightings_[voters++].offset = vector;
        }
    const Vec3 inwards = unit_or_zero(sum);
    double longest = 0;
    for (std::size_t k = 0; k < voters; ++k)
        longest = std::max(longest, dot(sightings_[k].offset, inwards));
    // Voters that disagree are on different walls, and their mean leads to neither.
    return longest > 0.97 * greatest ? BallEstimate{list[deepest], longest - clearance_, inwards} : BallEstimate{};
}

} // namespace carom
