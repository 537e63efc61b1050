// Compiled once for each instruction set. With no fused multiply-add, all of them give the same bits.

#include "collision/fit/ball_columns.h"

#include "collision/base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/fit/ball_columns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::inline fit::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, BallColumns::spare>;
using Numbers = hn::Vec<Doubles>;
constexpr Doubles tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

HWY_INLINE Numbers column(const BallColumns& balls, std::size_t which, std::size_t first) {
    return hn::LoadU(tag, balls.columns[which].data() + first);
}

/// Along one axis, from the balls' centres to a point.
HWY_INLINE Numbers offset(const BallColumns& balls, std::size_t first, const Vec3& point, int axis) {
    return hn::Set(tag, point[axis]) - column(balls, static_cast<std::size_t>(axis), first);
}

} // namespace

std::size_t sight_columns(const BallColumns& balls, Vec3 point, double* distances) {
    Numbers greatest = hn::Set(tag, -infinity);
    for (std::size_t k = 0; k < balls.size; k += lanes) {
        const Numbers x = offset(balls, k, point, 0), y = offset(balls, k, point, 1), z = offset(balls, k, point, 2);
        const Numbers distance = hn::Sqrt(x * x + y * y + z * z),
                      depth = column(balls, BallColumns::radius, k) - distance;
        hn::StoreU(distance, tag, distances + k);
        greatest = hn::Max(greatest, hn::IfThenElse(hn::FirstN(tag, balls.size - k), depth, greatest));
    }
    greatest = hn::MaxOfLanes(tag, greatest);
    for (std::size_t k = 0; k < balls.size; k += lanes) {
        const Numbers depth = column(balls, BallColumns::radius, k) - hn::LoadU(tag, distances + k);
        const auto lane = hn::FindFirstTrue(tag, hn::And(depth == greatest, hn::FirstN(tag, balls.size - k)));
        if (lane >= 0)
            return k + static_cast<std::size_t>(lane);
    }
    return 0;
}

// A step s from the centre changes the depth in a ball by -u.s, less at most |s|^2 / 2D, where u is the unit vector and
// D the distance from the ball's centre. So the ball that leads at the centre stays ahead of another throughout if its
// lead is over |s| |u - u'| + |s|^2 / 2D.
std::size_t sift_columns(const BallColumns& balls, const double* distances, BallContest contest,
                         std::uint32_t* places) {
    const auto [centre, step, clearance, heading, safe] = contest;
    std::size_t count = 0;
    for (std::size_t k = 0; k < balls.size; k += lanes) {
        const Numbers distance = hn::LoadU(tag, distances + k),
                      depth = column(balls, BallColumns::radius, k) - distance;
        const Numbers along = hn::Set(tag, heading.x) * offset(balls, k, centre, 0) +
                              hn::Set(tag, heading.y) * offset(balls, k, centre, 1) +
                              hn::Set(tag, heading.z) * offset(balls, k, centre, 2);
        const Numbers lead = hn::Set(tag, safe) - depth;
        const auto beaten = lead * hn::Abs(lead) * distance > hn::Set(tag, 2 * step * step) * (distance - along);
        const auto reaches = depth + hn::Set(tag, step) + hn::Set(tag, clearance) > hn::Zero(tag);
        const auto keep = hn::And(hn::AndNot(beaten, reaches), hn::FirstN(tag, balls.size - k));
        // Not hn::Compress, whose table GCC copies anew at each call.
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(tag, keep, bits.data());
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            places[count] = static_cast<std::uint32_t>(k + lane);
            count += bits[0] >> lane & 1U;
        }
    }
    return count;
}

} // namespace carom::inline fit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::inline fit {

HWY_EXPORT(sight_columns);
HWY_EXPORT(sift_columns);

void BallColumns::resize(std::size_t count) {
    size = count;
    if (columns[0].size() < count + spare)
        for (std::vector<double>& numbers : columns)
            numbers.resize(count + spare);
}

std::size_t BallSighting::take(const BallColumns& balls, const Vec3& point) {
    balls_ = &balls;
    if (distances_.size() < balls.size + BallColumns::spare) {
        distances_.resize(balls.size + BallColumns::spare);
        places_.resize(distances_.size());
    }
    return HWY_DYNAMIC_DISPATCH(sight_columns)(balls, point, distances_.data());
}

void BallSighting::sift(const BallContest& contest, BallColumns& kept) {
    kept.resize(HWY_DYNAMIC_DISPATCH(sift_columns)(*balls_, distances_.data(), contest, places_.data()));
    for (std::size_t k = 0; k < kept.size; ++k)
        for (std::size_t which = 0; which < kept.columns.size(); ++which)
            kept.columns[which][k] = balls_->columns[which][places_[k]];
}

} // namespace carom::inline fit
#endif
