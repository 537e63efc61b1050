#include "collision/solid/outline.h"

#include <algorithm>
#include <span>
#include <utility>

namespace carom::solids {

Outline::Outline(std::vector<Vec3> points) : points_(std::move(points)) {
    constexpr std::size_t few = 16;
    if (points_.size() <= few)
        return;
    fours_.resize((points_.size() + 7) / 8 * 2);
    for (std::size_t k = 0; k < points_.size(); ++k) {
        const glm::vec3 offset{points_[k] - points_[0]};
        LaneVector& four = fours_[k / 4];
        four[0][k % 4] = offset.x;
        four[1][k % 4] = offset.y;
        four[2][k % 4] = offset.z;
        rounding_ = std::max(rounding_, 2e-6F * length(offset));
    }
}

const Vec3& Outline::farthest(const Vec3& direction) const {
    const Vec3* best = points_.data();
    double most = -infinity;
    const auto try_points = [&](std::size_t first, std::size_t end) {
        for (std::size_t k = first; k < std::min(end, points_.size()); ++k)
            if (const double along = dot(points_[k], direction); along > most) {
                most = along;
                best = &points_[k];
            }
    };
    if (fours_.empty()) {
        try_points(0, points_.size());
        return *best;
    }
    // Single precision picks out the few that are worth a proper look.
    const glm::vec3 unit{normalize(direction)};
    thread_local std::vector<Lanes> scratch;
    scratch.resize(std::max(scratch.size(), fours_.size() / 2));
    const std::span heights{scratch.data(), fours_.size() / 2};
    Lanes top{};
    for (std::size_t k = 0; k < heights.size(); ++k) {
        heights[k] = lanes::greater(lanes::dot(fours_[2 * k], unit), lanes::dot(fours_[2 * k + 1], unit));
        top = lanes::greater(top, heights[k]);
    }
    const float least = std::max({top[0], top[1], top[2], top[3]}) - rounding_;
    for (std::size_t k = 0; k < heights.size(); ++k)
        if (lanes::bits(heights[k] >= least) != 0)
            try_points(8 * k, 8 * k + 8);
    return *best;
}

} // namespace carom::solids
