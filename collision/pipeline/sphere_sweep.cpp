#include "collision/pipeline/sphere_sweep.h"

#include "collision/base/polynomial.h"

#include <algorithm>

namespace carom {
namespace {

/// The path's coordinate on `axis`, times `sign`, less `offset`.
Polynomial coordinate(const Parabola& path, int axis, double sign, double offset) {
    return {{sign * path.position[axis] - offset, sign * path.velocity[axis], sign * 0.5 * path.acceleration[axis]}};
}

/// Between two crossings of the box's face planes the same face, edge or corner is nearest.
std::optional<double> meets_feature(const Parabola& path, double radius, const Vec3& half, double from, double to) {
    const Vec3 middle = path.at(0.5 * (from + to));
    Polynomial squared{{-radius * radius}}, height;
    int outside = 0;
    for (int axis = 0; axis < 3; ++axis)
        if (std::abs(middle[axis]) > half[axis]) {
            height = coordinate(path, axis, std::copysign(1.0, middle[axis]), half[axis]);
            squared.add_square(height);
            ++outside;
        }
    if (outside == 0)
        return std::nullopt;
    height.c[0] -= radius;
    return first_descent(outside == 1 ? height : squared, from, to);
}

} // namespace

std::optional<double> sphere_meets_sphere(const Parabola& path, double radii, double duration) {
    const auto& [p, v, a] = path;
    const double excess = length_squared(p) - radii * radii, closing = -dot(p, v);
    if (a != Vec3{0}) {
        const double reach = radii + duration * (length(v) + 0.5 * duration * length(a));
        if (length_squared(p) > reach * reach)
            return std::nullopt;
        return first_descent({{excess, -2 * closing, dot(v, v) + dot(p, a), dot(v, a), 0.25 * dot(a, a)}}, 0, duration);
    }
    // Written with the cross product, the discriminant does not cancel for a small, distant, fast ball.
    const double discriminant = radii * radii * dot(v, v) - length_squared(cross(p, v));
    if (closing <= 0 || discriminant <= 0)
        return std::nullopt;
    const double time = std::max(0.0, excess / (closing + std::sqrt(discriminant)));
    return time <= duration ? std::optional{time} : std::nullopt;
}

std::optional<double> sphere_meets_plane(const Parabola& path, double radius, const Vec3& normal, double duration) {
    return first_descent(
        {{dot(path.position, normal) - radius, dot(path.velocity, normal), 0.5 * dot(path.acceleration, normal)}}, 0,
        duration);
}

std::optional<double> sphere_meets_box(const Parabola& path, double radius, const Vec3& half_size, double duration) {
    const Aabb swept = path.bounds(duration);
    if (!swept.overlaps({-half_size - radius, half_size + radius}))
        return std::nullopt;
    std::array<double, 13> ends{};
    std::size_t count = 0;
    for (int axis = 0; axis < 3; ++axis)
        for (const double side : {-half_size[axis], half_size[axis]}) {
            if (side < swept.min[axis] || side > swept.max[axis])
                continue;
            const Roots crossings = sign_changes(coordinate(path, axis, 1, side), 0, duration);
            for (int k = 0; k < crossings.count; ++k)
                ends[count++] = crossings.at[k];
        }
    ends[count++] = duration;
    double from = 0;
    for (std::size_t k = 0; k < count; from = ends[k++]) {
        std::swap(ends[k], *std::min_element(ends.begin() + k, ends.begin() + count));
        if (const auto time = meets_feature(path, radius, half_size, from, ends[k]))
            return time;
    }
    return std::nullopt;
}

} // namespace carom
