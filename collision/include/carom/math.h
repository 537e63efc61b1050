#pragma once

#include <carom/api.h>

#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>

#include <cmath>
#include <initializer_list>
#include <limits>

namespace carom {

using Vec3 = glm::dvec3;
using Mat3 = glm::dmat3;
using Quat = glm::dquat; ///< Constructed as {w, x, y, z}.

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = 3.14159265358979323846;

/// A rigid placement: rotate, then translate.
struct Pose {
    Vec3 position{0};
    Quat orientation{1, 0, 0, 0};

    Vec3 to_world(const Vec3& local) const { return position + orientation * local; }
    Vec3 to_local(const Vec3& world) const { return conjugate(orientation) * (world - position); }
    /// The pose `other`, given in the world, as seen from this one.
    Pose to_local(const Pose& other) const {
        return {to_local(other.position), conjugate(orientation) * other.orientation};
    }
    bool operator==(const Pose&) const = default;
};

/// An axis-aligned box. The default is empty.
struct Aabb {
    Vec3 min{infinity};
    Vec3 max{-infinity};

    bool empty() const { return min.x > max.x; }
    Vec3 centre() const { return 0.5 * (min + max); }
    Vec3 size() const { return max - min; }
    Aabb grown(double margin) const { return {min - margin, max + margin}; }
    void include(const Vec3& point) { include(Aabb{point, point}); }
    void include(const Aabb& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    bool overlaps(const Aabb& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y &&
               min.z <= other.max.z && other.min.z <= max.z;
    }
    bool contains(const Vec3& point) const { return overlaps({point, point}); }
    bool operator==(const Aabb&) const = default;
};

struct Ray {
    Vec3 origin{0};
    Vec3 direction{0, 0, -1}; ///< Of unit length.

    Vec3 at(double distance) const { return origin + distance * direction; }
};

inline double length_squared(const Vec3& v) {
    return dot(v, v);
}

inline bool is_finite(const Vec3& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// Some unit vector at right angles to the unit vector `n`.
inline Vec3 perpendicular(const Vec3& n) {
    return normalize(std::abs(n.x) > 0.6 ? Vec3{n.y, -n.x, 0} : Vec3{0, n.z, -n.y});
}

/// The rotation about `v` by its length, in radians.
CAROM_API Quat from_rotation_vector(const Vec3& v);

/// The shortest rotation vector that gives `q`.
CAROM_API Vec3 to_rotation_vector(const Quat& q);

/// The smallest box that holds `box` after it is placed at `pose`.
CAROM_API Aabb transformed(const Aabb& box, const Pose& pose);

/// A symmetric matrix as R diag(values) R^T, where R is `axes`.
struct PrincipalAxes {
    Vec3 values{0};
    Quat axes{1, 0, 0, 0};
};

/// Diagonalises a symmetric matrix. One that is already diagonal keeps its axes and their order.
CAROM_API PrincipalAxes principal_axes(const Mat3& symmetric);

} // namespace carom
