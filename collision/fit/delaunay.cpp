#include "collision/fit/delaunay.h"

#include "collision/mesh/qhull.h"

#include <carom/error.h>

#include <string>

namespace carom::inline fit {
namespace {

Vec3 circumcentre(const std::array<Vec3, 4>& corners) {
    const Vec3 a = corners[1] - corners[0], b = corners[2] - corners[0], c = corners[3] - corners[0];
    const Vec3 sum =
        length_squared(a) * cross(b, c) + length_squared(b) * cross(c, a) + length_squared(c) * cross(a, b);
    return corners[0] + sum / (2 * dot(a, cross(b, c)));
}

} // namespace

std::vector<VoronoiVertex> voronoi_vertices(std::span<const Vec3> sites) {
    std::vector<double> coordinates;
    for (const Vec3& site : sites)
        coordinates.insert(coordinates.end(), {site.x, site.y, site.z});
    Qhull qhull;
    // Joggling (QJ) keeps every cell a tetrahedron. Merging, the alternative, is very slow on regular scans.
    if (const int status = qhull.run(coordinates, "qhull d Qbb QJ1e-7 Pp"))
        throw Error("Qhull could not triangulate the shell's samples (status " + std::to_string(status) + ")");

    std::vector<VoronoiVertex> vertices;
    for (const facetT* facet = qhull.state()->facet_list; facet && facet->next; facet = facet->next) {
        if (facet->upperdelaunay)
            continue;
        VoronoiVertex vertex;
        std::array<Vec3, 4> corners{};
        for (std::size_t k = 0; k < 4; ++k) {
            pointT* const point = SETelemt_(facet->vertices, k, vertexT)->point;
            corners[k] = {point[0], point[1], point[2]};
            vertex.sites[k] = static_cast<std::uint32_t>(qh_pointid(qhull.state(), point));
        }
        vertex.point = circumcentre(corners);
        if (is_finite(vertex.point))
            vertices.push_back(vertex);
    }
    return vertices;
}

} // namespace carom::inline fit
