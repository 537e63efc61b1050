#pragma once

#include <carom/math.h>

#include <optional>

// Exact times at which a sphere whose centre follows a parabola first meets a shape that stands still. Each gives the
// first time in [0, duration] at which the two touch or overlap while they approach.
namespace carom {

struct Parabola {
    Vec3 position{0}, velocity{0}, acceleration{0};

    Vec3 at(double t) const { return position + t * (velocity + 0.5 * t * acceleration); }
    Vec3 velocity_at(double t) const { return velocity + t * acceleration; }
    /// The smallest box that holds the path from time 0 to `duration`.
    [[gnu::always_inline]] Aabb bounds(double duration) const {
        const Vec3 end = at(duration), keeps_on = velocity * velocity_at(duration);
        Aabb box{min(position, end), max(position, end)};
        if (keeps_on.x < 0)
            box.include(at(-velocity.x / acceleration.x));
        if (keeps_on.y < 0)
            box.include(at(-velocity.y / acceleration.y));
        if (keeps_on.z < 0)
            box.include(at(-velocity.z / acceleration.z));
        return box;
    }
};

/// Against a sphere at the origin; `radii` is the sum of the two.
std::optional<double> sphere_meets_sphere(const Parabola& path, double radii, double duration);

/// Against the half-space behind a plane through the origin.
std::optional<double> sphere_meets_plane(const Parabola& path, double radius, const Vec3& normal, double duration);

/// Against a face, edge or corner of the box from -half_size to half_size.
std::optional<double> sphere_meets_box(const Parabola& path, double radius, const Vec3& half_size, double duration);

} // namespace carom
