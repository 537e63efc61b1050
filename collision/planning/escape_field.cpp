#include "collision/planning/escape_field.h"

#include <algorithm>

namespace carom::planning {
namespace {

constexpr double most_escape_cells = 4e5;

} // namespace

EscapeField::EscapeField(const Tangle& tangle, int mover, Effort& effort) : frame_(tangle.poses[tangle.anchor]) {
    std::vector<Placed> walls;
    Aabb box;
    for (int other = 0; other < tangle.size(); ++other) {
        if (other == mover)
            continue;
        walls.push_back({*tangle.pieces[other], tangle.poses[other].to_local(frame_)});
        box.include(transformed(tangle.pieces[other]->tree().bounds(), frame_.to_local(tangle.poses[other])));
    }
    const double radius = tangle.pieces[mover]->thickness / 2;
    const Vec3 span = box.size() + 2 * radius + 0.02 * length(box.size());
    cell_ = std::max(radius / 2, std::cbrt(span.x * span.y * span.z / most_escape_cells));
    // Half a cell on either side keeps the wave from passing through a wall.
    const double clearance = std::max(radius - 0.87 * cell_, 0.5 * cell_);
    box = box.grown(clearance + cell_);
    origin_ = box.min;
    size_ = glm::ivec3{box.size() / cell_} + 2;
    steps_.assign(index_of(size_ - 1) + 1, unreached);

    std::vector<bool> seen(steps_.size());
    std::vector<glm::ivec3> wave;
    const auto reach = [&](const glm::ivec3& at, int steps) {
        if (!has(at) || seen[index_of(at)])
            return;
        seen[index_of(at)] = true;
        effort.spend(0.15 * static_cast<double>(walls.size()));
        if (std::ranges::any_of(walls, [&](const Placed& wall) {
                return wall.piece.tree().nearest(wall.pose.to_world(origin_ + cell_ * Vec3{at}), clearance).has_value();
            }))
            return;
        steps_[index_of(at)] = steps;
        wave.push_back(at);
    };
    for (int z = 0; z < size_.z; ++z)
        for (int y = 0; y < size_.y; ++y)
            for (int x = 0; x < size_.x; x += y % (size_.y - 1) == 0 || z % (size_.z - 1) == 0 ? 1 : size_.x - 1)
                reach({x, y, z}, 0);
    for (std::size_t next = 0; next < wave.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
        for (int side = 0; side < 6; ++side) {
            glm::ivec3 at = wave[next];
            at[side / 2] += side % 2 == 0 ? 1 : -1;
            reach(at, steps_at(wave[next]) + 1);
        }
    }
}

bool EscapeField::has(const glm::ivec3& at) const {
    return std::min({at.x, at.y, at.z}) >= 0 && at.x < size_.x && at.y < size_.y && at.z < size_.z;
}

std::size_t EscapeField::index_of(const glm::ivec3& at) const {
    return (static_cast<std::size_t>(at.z) * size_.y + at.y) * size_.x + at.x;
}

std::optional<Vec3> EscapeField::way_from(const Vec3& point) const {
    const Vec3 start = (frame_.to_local(point) - origin_) / cell_;
    glm::ivec3 at{round(clamp(start, Vec3{-1}, Vec3{size_}))};
    for (int step = 0; step < 3 && steps_at(at) > 0; ++step) {
        const glm::ivec3 from = at;
        // Of equals, the nearest: the wave's steps are along the axes, so a flat front has many.
        for (const int most_axes : {1, 2, 3})
            for (int k = 0; k < 27; ++k)
                if (const glm::ivec3 by{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
                    by.x * by.x + by.y * by.y + by.z * by.z == most_axes && steps_at(from + by) < steps_at(at))
                    at = from + by;
    }
    if (steps_at(at) == 0 || steps_at(at) == unreached || Vec3{at} == start)
        return std::nullopt;
    return frame_.orientation * normalize(Vec3{at} - start);
}

} // namespace carom::planning
