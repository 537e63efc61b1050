#pragma once

#include <carom/math.h>

#include <array>
#include <cstdint>
#include <vector>

namespace carom::inline meshes {

/// Indexed triangles, anticlockwise when seen from outside. A point cloud has vertices alone.
struct TriangleMesh {
    std::vector<Vec3> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;

    std::array<Vec3, 3> corners(std::size_t triangle) const {
        const auto& [a, b, c] = triangles[triangle];
        return {vertices[a], vertices[b], vertices[c]};
    }
    Aabb bounds() const {
        Aabb box;
        for (const Vec3& vertex : vertices)
            box.include(vertex);
        return box;
    }
};

} // namespace carom::inline meshes
