#include "collision/solid/volume.h"

#include "collision/mesh/signed_surface.h"

#include <glm/matrix.hpp>

namespace carom::solids {
namespace {

/// The integrals of 1, p and p p^T.
struct Moments {
    double volume = 0;
    Vec3 first{0};
    Mat3 second{0};

    /// The tetrahedron from the origin to a triangle.
    void add(const Triangle& t) {
        const double part = dot(t[0], cross(t[1], t[2])) / 6;
        const Vec3 sum = t[0] + t[1] + t[2];
        volume += part;
        first += part / 4 * sum;
        for (const Vec3& point : {t[0], t[1], t[2], sum})
            second += outerProduct(part / 20 * point, point);
    }

    void add(const Vec3& point, double part) {
        volume += part;
        first += part * point;
        second += outerProduct(part * point, point);
    }

    /// The sliver between a triangle and the quadratic patch over it. An edge whose middle is raised by s adds s / 3
    /// of the area, centred two fifths of the way from each of its ends.
    void add_bulge(const Triangle& t, const std::array<const VertexNormals*, 3>& normals) {
        const Vec3 area = 0.5 * area_normal(t), face = unit_or_zero(area);
        for (std::size_t k = 0; k < 3; ++k) {
            const std::size_t next = (k + 1) % 3;
            double rise = 0, ends = 0;
            for (const auto& [end, other] : {std::pair{k, next}, std::pair{next, k}})
                if (!normals[end]->is_corner()) {
                    rise += dot(normals[end]->towards(face), t[end] - t[other]) / 4;
                    ++ends;
                }
            if (ends > 0)
                add(0.4 * (t[k] + t[next]) + 0.2 * t[(k + 2) % 3], rise / ends * length(area) / 3);
        }
    }
};

/// Makes exact the symmetries that hold to within the error, so that a ball does not roll off by itself.
void snap(VolumeProperties& properties, const Aabb& bounds, double error) {
    Mat3& inertia = properties.inertia;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        for (const double place : {bounds.centre()[i], 0.0})
            if (std::abs(properties.centre[i] - place) < error * bounds.size()[i])
                properties.centre[i] = place;
        if (std::abs(inertia[i][j]) < error * (inertia[i][i] + inertia[j][j]))
            inertia[i][j] = inertia[j][i] = 0;
    }
    for (const auto& [i, j] : {std::pair{1, 0}, std::pair{2, 1}, std::pair{2, 0}})
        if (std::abs(inertia[i][i] - inertia[j][j]) < 2 * error * inertia[j][j])
            inertia[i][i] = inertia[j][j];
}

} // namespace

VolumeProperties volume_properties_of(const TriangleMesh& mesh, std::span<const VertexNormals> normals) {
    const Aabb bounds = mesh.bounds();
    const Vec3 origin = bounds.centre();
    Moments moments;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Triangle corners{mesh.vertices[a] - origin, mesh.vertices[b] - origin, mesh.vertices[c] - origin};
        moments.add(corners);
        if (!normals.empty())
            moments.add_bulge(corners, {&normals[a], &normals[b], &normals[c]});
    }
    const Vec3 size = bounds.size();
    if (!(moments.volume > 1e-12 * size.x * size.y * size.z))
        return {};
    const Vec3 centre = moments.first / moments.volume;
    const Mat3 spread = moments.second - outerProduct(moments.first, centre);
    VolumeProperties properties{moments.volume, origin + centre,
                                Mat3{spread[0][0] + spread[1][1] + spread[2][2]} - spread};
    snap(properties, bounds, normals.empty() ? 1e-12 : 2e-5);
    return properties;
}

} // namespace carom::solids
