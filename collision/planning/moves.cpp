#include "collision/planning/moves.h"

#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::planning {
namespace {

constexpr std::size_t most_levels = 24;

bool nearly_parallel(const Vec3& a, const Vec3& b) {
    return length(cross(a, b)) < 0.005;
}

std::vector<CandidateAxis> pooled_axes(const Tangle& tangle) {
    std::vector<CandidateAxis> all, pooled;
    for (int index = 0; index < tangle.size(); ++index)
        for (const CandidateAxis& axis : tangle.pieces[index]->axes)
            all.push_back({tangle.poses[index].orientation * axis.direction, axis.weight});
    for (const CandidateAxis& axis : merged(all)) {
        const auto twin = std::ranges::find_if(
            pooled, [&](const CandidateAxis& other) { return nearly_parallel(other.direction, axis.direction); });
        if (twin == pooled.end())
            pooled.push_back(axis);
        else
            twin->weight += axis.weight;
    }
    std::ranges::stable_sort(pooled, std::greater{}, &CandidateAxis::weight);
    return pooled;
}

std::optional<Level> slide_level(const Triangle& t, const Vec3& normal, const Vec3& direction, bool thorough) {
    const double facing = dot(normal, direction);
    if (std::abs(facing) < (thorough ? 0.985 : 0.99999))
        return std::nullopt;
    return Level{dot(t[0] + t[1] + t[2], direction) / 3, length(area_normal(t)), facing > 0};
}

/// It goes by the angle of the normal, so that both sides of a key, and of its keyway, give their middle.
std::optional<Level> turn_level(const Triangle& t, const Vec3& normal, const PathLeg& motion) {
    const Vec3 way = unit_or_zero(cross(motion.axis, (t[0] + t[1] + t[2]) / 3.0 - motion.through));
    const double facing = dot(normal, way);
    if (std::abs(facing) < 0.6)
        return std::nullopt;
    const Vec3 x = perpendicular(motion.axis), y = cross(motion.axis, x), ahead = facing * normal;
    return Level{std::atan2(dot(ahead, y), dot(ahead, x)) / motion.turn, length(area_normal(t)), facing > 0};
}

} // namespace

std::vector<Vec3> slide_lines(const Tangle& tangle, std::span<const Pivot> pivots, bool thorough) {
    const std::vector<CandidateAxis> axes = pooled_axes(tangle);
    std::vector<Vec3> lines;
    const auto add = [&](const Vec3& line) {
        const auto along_it = [&](const Vec3& other) { return nearly_parallel(other, line); };
        const auto exact = std::ranges::find_if(axes, along_it, &CandidateAxis::direction);
        if (std::ranges::none_of(lines, along_it))
            lines.push_back(exact == axes.end() ? line : exact->direction);
    };
    for (const Pivot& pivot : pivots)
        add(pivot.axis);
    if (axes.empty())
        return lines;
    const Vec3 first = axes[0].direction;
    const auto square = std::ranges::find_if(
        axes, [&](const CandidateAxis& axis) { return std::abs(dot(axis.direction, first)) < 0.002; });
    const Vec3 second = square == axes.end() ? perpendicular(first) : square->direction;
    for (const Vec3& line : {first, second, normalize(cross(first, second))})
        add(line);
    for (const CandidateAxis& axis : axes)
        if (thorough ? lines.size() < 9 : lines.size() < 6 && axis.weight > 0.3 * axes[0].weight)
            add(axis.direction);
    return lines;
}

std::vector<Level> levels_of(const Placed& placed, const PathLeg& motion, double tolerance, bool thorough) {
    std::vector<Level> facets, levels;
    for (std::size_t index = 0; index < placed.piece.mesh.triangles.size(); ++index) {
        Triangle t = placed.piece.mesh.corners(index);
        for (Vec3& corner : t)
            corner = placed.pose.to_world(corner);
        const Vec3 normal = unit_or_zero(area_normal(t));
        if (const auto level =
                motion.turn == 0 ? slide_level(t, normal, motion.shift, thorough) : turn_level(t, normal, motion))
            facets.push_back(*level);
    }
    std::ranges::stable_sort(facets, {}, [](const Level& level) { return std::pair{level.forwards, level.at}; });
    for (const Level& facet : facets) {
        if (levels.empty() || levels.back().forwards != facet.forwards || facet.at - levels.back().at > tolerance / 2) {
            levels.push_back(facet);
        } else {
            levels.back().area += facet.area;
            levels.back().at += (facet.at - levels.back().at) * facet.area / levels.back().area;
        }
    }
    std::ranges::stable_sort(levels, std::greater{}, &Level::area);
    while (levels.size() > most_levels || (!levels.empty() && levels.back().area < 0.004 * levels[0].area))
        levels.pop_back();
    return levels;
}

double progress_along(const PathLeg& motion, const Pose& from, const Pose& to) {
    if (motion.turn == 0)
        return dot(to.position - from.position, motion.shift);
    const Quat turn = to.orientation * conjugate(from.orientation);
    return 2 * std::atan2(dot(Vec3{turn.x, turn.y, turn.z}, motion.axis), turn.w) / motion.turn;
}

} // namespace carom::planning
