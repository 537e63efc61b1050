#include "collision/shapes/polytope.h"

#include "collision/mesh/qhull.h"
#include "collision/mesh/triangle.h"

#include <carom/error.h>

#include <glm/matrix.hpp>

#include <algorithm>
#include <map>

namespace carom::convex {

Polytope::Polytope(std::span<const Vec3> points) {
    Aabb box;
    for (const Vec3& point : points) {
        if (!(length(point) < 1e12))
            throw Error("a hull's vertices must be finite, and within 1e12 of the origin");
        box.include(point);
    }
    std::vector<double> coordinates;
    for (const Vec3& point : points) {
        const Vec3 scaled = (point - box.centre()) / length(box.size());
        coordinates.insert(coordinates.end(), {scaled.x, scaled.y, scaled.z});
    }
    // Faces are merged to the precision of a single-precision file, so that a turned box still has six.
    Qhull qhull;
    if (points.size() < 4 || box.size() == Vec3{0} || qhull.run(coordinates, "qhull C-1e-7 Q12 Pp") != 0)
        throw Error("a hull needs four vertices or more that do not lie in one plane");

    std::map<int, std::uint32_t> numbers;
    for (const facetT* facet = qhull.state()->facet_list; facet && facet->next; facet = facet->next) {
        std::vector<std::uint32_t> ring;
        for (int k = 0; SETelem_(facet->vertices, k); ++k) {
            const int point = qh_pointid(qhull.state(), SETelemt_(facet->vertices, k, vertexT)->point);
            const auto [number, fresh] = numbers.emplace(point, mesh.vertices.size());
            if (fresh)
                mesh.vertices.push_back(points[point]);
            ring.push_back(number->second);
        }
        add_face(std::move(ring), {facet->normal[0], facet->normal[1], facet->normal[2]});
    }
    link_edges();
    measure();
}

void Polytope::add_face(std::vector<std::uint32_t> ring, const Vec3& outward) {
    Vec3 middle{0};
    for (const std::uint32_t vertex : ring)
        middle += mesh.vertices[vertex] / static_cast<double>(ring.size());
    const Vec3 u = perpendicular(outward), v = cross(outward, u);
    std::ranges::sort(ring, {}, [&](std::uint32_t vertex) {
        return std::atan2(dot(mesh.vertices[vertex] - middle, v), dot(mesh.vertices[vertex] - middle, u));
    });
    Vec3 area{0};
    for (std::size_t k = 2; k < ring.size(); ++k) {
        mesh.triangles.push_back({ring[0], ring[k - 1], ring[k]});
        area += area_normal(mesh.corners(mesh.triangles.size() - 1));
    }
    const Vec3 normal = dot(area, outward) > 0 ? normalize(area) : outward;
    faces.push_back({normal, dot(normal, middle), static_cast<std::uint32_t>(corners.size()),
                     static_cast<std::uint32_t>(ring.size())});
    corners.insert(corners.end(), ring.begin(), ring.end());
}

void Polytope::link_edges() {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> face_left_of;
    for (std::uint32_t f = 0; f < faces.size(); ++f)
        for (std::uint32_t k = 0; k < faces[f].count; ++k)
            face_left_of[{corners[faces[f].first + k], corners[faces[f].first + (k + 1) % faces[f].count]}] = f;
    first_edges.assign(mesh.vertices.size() + 1, 0);
    for (const auto& [ends, left] : face_left_of) {
        const auto [from, to] = ends;
        const auto twin = face_left_of.find({to, from});
        edges.push_back({normalize(mesh.vertices[to] - mesh.vertices[from]),
                         to,
                         {left, twin == face_left_of.end() ? left : twin->second}});
        first_edges[from + 1] = static_cast<std::uint32_t>(edges.size());
    }
}

void Polytope::measure() {
    // Each triangle makes a tetrahedron with one vertex.
    const Vec3 apex = mesh.vertices[0];
    Vec3 moment{0};
    Mat3 spread{0};
    for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
        const Triangle t = mesh.corners(k);
        const Mat3 arms{t[0] - apex, t[1] - apex, t[2] - apex};
        const Vec3 sum = arms * Vec3{1};
        const double part = determinant(arms) / 6;
        volume.volume += part;
        moment += part / 4 * sum;
        spread += part / 20 * (arms * transpose(arms) + outerProduct(sum, sum));
    }
    volume.centre = apex + moment / volume.volume;
    spread -= outerProduct(moment, moment) / volume.volume;
    volume.inertia = Mat3{spread[0][0] + spread[1][1] + spread[2][2]} - spread;

    for (const Vec3& vertex : mesh.vertices)
        reach = std::max(reach, length(vertex - volume.centre));
    for (const Face& face : faces)
        half_thickness =
            std::min(half_thickness, 0.5 * (face.offset - dot(face.normal, mesh.vertices[farthest(-face.normal)])));
    if (!(half_thickness > 1e-6 * reach))
        throw Error("a hull needs four vertices or more that do not lie in one plane");
}

const Polytope& Polytope::cube() {
    static const Polytope unit(std::array<Vec3, 8>{
        {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}}});
    return unit;
}

std::uint32_t Polytope::farthest(const Vec3& direction) const {
    const std::vector<Vec3>& vertices = mesh.vertices;
    std::uint32_t best = 0;
    double most = -infinity;
    const auto offer = [&](std::uint32_t vertex) {
        const double along = dot(vertices[vertex], direction);
        best = along > most ? vertex : best;
        most = std::max(most, along);
    };
    const auto count = static_cast<std::uint32_t>(vertices.size());
    const std::uint32_t stride = count <= few_vertices ? 1 : count / 12;
    for (std::uint32_t vertex = 0; vertex < count; vertex += stride)
        offer(vertex);
    for (std::uint32_t from = count; stride > 1 && from != best;)
        for (const Edge& edge : edges_from(from = best))
            offer(edge.to);
    return best;
}

} // namespace carom::convex
