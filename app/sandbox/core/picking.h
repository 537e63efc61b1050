#pragma once

#include "scenes/simulation/frame.h"

namespace carom::inline sandbox {

struct Pick {
    std::string body;
    double distance = 0; ///< m, along the ray.
    Vec3 point{0};
    Vec3 normal{0, 1, 0};
};

enum class PickPlanes { no, yes };

/// The body that a ray shows. One that can be seen through counts only if nothing solid lies behind it.
std::optional<Pick> pick(const Frame& frame, const Ray& ray, PickPlanes planes = PickPlanes::no);

/// The first surface that a flying body would meet along a ray, seen or not.
std::optional<Pick> first_obstacle(const Frame& frame, const Ray& ray, double limit);

Vec3 centre_of_mass(const Frame& frame, std::size_t body);

/// A box round these bodies. Planes are left out.
Aabb bounds_of(const Frame& frame, std::span<const std::size_t> bodies);

} // namespace carom::inline sandbox
