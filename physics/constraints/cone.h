#pragma once

#include <carom/math.h>

#include <algorithm>

// The algebra of the second-order cone x >= |(y, z)|, as Alizadeh and Goldfarb (2003) give it.
namespace carom::physics::cone {

inline constexpr Vec3 unit{1, 0, 0};

inline double aside(const Vec3& v) {
    return std::sqrt(v.y * v.y + v.z * v.z);
}

/// Positive inside the cone.
inline double determinant(const Vec3& v) {
    const double across = aside(v);
    return (v.x - across) * (v.x + across);
}

/// Jordan's product.
inline Vec3 product(const Vec3& p, const Vec3& q) {
    return {dot(p, q), p.x * q.y + q.x * p.y, p.x * q.z + q.x * p.z};
}

/// The q with product(p, q) = v.
inline Vec3 quotient(const Vec3& v, const Vec3& p) {
    const double first = (p.x * v.x - p.y * v.y - p.z * v.z) / determinant(p);
    return {first, (v.y - first * p.y) / p.x, (v.z - first * p.z) / p.x};
}

/// The inverse of Nesterov and Todd's scaling: the symmetric V with V s = V^-1 x.
inline Mat3 scaling(const Vec3& x, const Vec3& s) {
    const double of_x = std::sqrt(determinant(x)), of_s = std::sqrt(determinant(s));
    const Vec3 p = x / of_x, q = s / of_s;
    const Vec3 w = Vec3{p.x + q.x, p.y - q.y, p.z - q.z} / std::sqrt(2 * (1 + dot(p, q)));
    const double k = 1 / (1 + w.x);
    return Mat3{w, {w.y, 1 + k * w.y * w.y, k * w.y * w.z}, {w.z, k * w.y * w.z, 1 + k * w.z * w.z}} *
           std::sqrt(of_x / of_s);
}

/// How many times `step` can be added to `v` before it leaves the cone.
inline double room(const Vec3& v, const Vec3& step) {
    // The determinant along the way is c + 2 b t + a t^2.
    const double a = step.x * step.x - step.y * step.y - step.z * step.z, c = determinant(v);
    const double b = v.x * step.x - v.y * step.y - v.z * step.z;
    const double divisor = std::sqrt(std::max(b * b - a * c, 0.0)) - b;
    return divisor > 0 ? c / divisor : infinity;
}

} // namespace carom::physics::cone
