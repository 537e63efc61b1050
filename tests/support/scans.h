#pragma once

// Shells with known answers, sampled in the ways that scanners do.

#include "collision/base/random.h"
#include "collision/mesh/triangle_mesh.h"

#include <functional>

namespace carom::scans {

/// A surface given by `along` from 0 to 1 and by an angle round it.
using Sheet = std::function<Vec3(double along, double turn)>;

/// Of radius 5, along z from -15 to 15.
inline Vec3 tube(double along, double turn) {
    return {5 * std::cos(turn), 5 * std::sin(turn), 30 * along - 15};
}

/// Of radius 4, round the half circle of radius 12 in the xy plane that has y > 0.
inline Vec3 bent_tube(double along, double turn) {
    const double reach = 12 + 4 * std::cos(turn);
    return {reach * std::cos(pi * along), reach * std::sin(pi * along), 4 * std::sin(turn)};
}

inline double bent_tube_depth(const Vec3& p) {
    return std::hypot(std::hypot(p.x, p.y) - 12, p.z) - 4;
}

/// Of radius 10, below z = 0.
inline Vec3 hemisphere(double along, double turn) {
    const double ring = 10 * std::sin(along * pi / 2);
    return {ring * std::cos(turn), ring * std::sin(turn), -10 * std::cos(along * pi / 2)};
}

inline TriangleMesh grid(const Sheet& sheet, std::uint32_t rings, std::uint32_t segments) {
    TriangleMesh mesh;
    for (std::uint32_t ring = 0; ring < rings; ++ring)
        for (std::uint32_t segment = 0; segment < segments; ++segment) {
            mesh.vertices.push_back(sheet(ring / (rings - 1.0), 2 * pi * segment / segments));
            const std::uint32_t here = ring * segments + segment, next = ring * segments + (segment + 1) % segments;
            if (ring > 0) {
                mesh.triangles.push_back({here - segments, next - segments, next});
                mesh.triangles.push_back({here - segments, next, here});
            }
        }
    return mesh;
}

inline TriangleMesh points_of(const TriangleMesh& mesh) {
    return {mesh.vertices, {}};
}

/// Points at random. With a `skew` above 1 they crowd towards the start.
inline TriangleMesh scattered(const Sheet& sheet, int count, double skew = 1) {
    Random random;
    TriangleMesh cloud;
    for (int k = 0; k < count; ++k) {
        const double along = std::pow(random.uniform(), skew);
        cloud.vertices.push_back(sheet(along, random.uniform(0, 2 * pi)));
    }
    return cloud;
}

/// Each coordinate is off by up to `amplitude`.
inline TriangleMesh noisy(TriangleMesh mesh, double amplitude) {
    Random random{7};
    for (Vec3& vertex : mesh.vertices)
        vertex += random.in_cube(amplitude);
    return mesh;
}

} // namespace carom::scans
