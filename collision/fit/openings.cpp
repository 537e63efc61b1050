#include "collision/fit/openings.h"

#include "collision/base/disjoint_sets.h"
#include "collision/fit/point_set.h"

#include <algorithm>
#include <map>

namespace carom::inline fit {
namespace {

/// A gap narrower than this share of the cavity is a flaw of the scan.
constexpr double hole_share = 0.15;

struct RimEdge {
    std::uint32_t from, to;
    Vec3 normal;   ///< Of the wall.
    Vec3 outwards; ///< Along the wall and over the edge.
};

/// The boundary edges beyond which the surface really ends, unlike those of a crack or of overlapping triangles.
std::vector<RimEdge> rim_edges(const SignedSurface& surface, double cavity_width, const std::vector<bool>& on_border) {
    const TriangleMesh& mesh = surface.mesh();
    std::vector<RimEdge> edges;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t from = mesh.triangles[triangle][k], to = mesh.triangles[triangle][(k + 1) % 3];
            if (surface.neighbour(triangle, k) != TriangleTree::no_triangle ||
                (!on_border.empty() && !on_border[from] && !on_border[to]))
                continue;
            const Vec3 a = mesh.vertices[from], b = mesh.vertices[to], normal = surface.face_normal(triangle);
            const Vec3 outwards = unit_or_zero(cross(b - a, normal));
            const double step = std::min(0.5 * distance(a, b), 0.02 * cavity_width);
            if (!surface.tree().nearest(0.5 * (a + b) + step * outwards, 0.3 * step))
                edges.push_back({from, to, normal, outwards});
        }
    return edges;
}

/// The rim of a cloud can be broken where triangles overlap, so there, edges that come close belong together.
DisjointSets join_rims(const TriangleMesh& mesh, std::span<const RimEdge> edges, const std::vector<bool>& on_border) {
    DisjointSets rims(mesh.vertices.size());
    std::vector<bool> on_rim = on_border;
    for (const RimEdge& edge : edges) {
        rims.join(edge.from, edge.to);
        if (!on_rim.empty())
            on_rim[edge.from] = on_rim[edge.to] = true;
    }
    if (!on_rim.empty())
        for (const auto& [a, b, c] : mesh.triangles)
            if (on_rim[a] || on_rim[b] || on_rim[c]) {
                rims.join(a, b);
                rims.join(a, c);
            }
    return rims;
}

Opening opening_of(const TriangleMesh& mesh, std::span<const RimEdge> rim) {
    std::vector<Vec3> points;
    for (const RimEdge& edge : rim) {
        points.push_back(mesh.vertices[edge.from]);
        points.push_back(mesh.vertices[edge.to]);
    }
    const PointSpread spread = spread_of(points);
    Opening opening{spread.centre, spread.axes[2]};
    // The way out is along the wall where that is a tube, and along its normal where it is a lid with a hole.
    Vec3 way_out{0};
    for (const RimEdge& edge : rim) {
        const Vec3 spoke = 0.5 * (mesh.vertices[edge.from] + mesh.vertices[edge.to]) - spread.centre;
        way_out += distance(mesh.vertices[edge.from], mesh.vertices[edge.to]) *
                   (edge.outwards * dot(edge.normal, spoke) - edge.normal * dot(edge.outwards, spoke));
    }
    if (dot(way_out, opening.normal) < 0)
        opening.normal = -opening.normal;
    for (const Vec3& point : points) {
        opening.radius = std::max(opening.radius, opening.distance_from_axis(point));
        opening.low = std::min(opening.low, opening.height(point));
        opening.high = std::max(opening.high, opening.height(point));
    }
    return opening;
}

} // namespace

double Opening::distance(const Vec3& point) const {
    const double along = height(point);
    return std::hypot(std::max({along - high, low - along, 0.0}), std::max(distance_from_axis(point) - radius, 0.0));
}

int ShellOpenings::at(const SignedSurface& surface, const SignedSurface::Foot& foot) const {
    if (foot.feature.kind == TriangleFeature::face)
        return none;
    const auto& corners = surface.mesh().triangles[foot.triangle];
    const int opening = of_vertex[corners[foot.feature.corner]];
    if (foot.feature.kind == TriangleFeature::vertex)
        return opening;
    const bool on_boundary = surface.neighbour(foot.triangle, foot.feature.corner) == TriangleTree::no_triangle;
    return on_boundary && of_vertex[corners[(foot.feature.corner + 1) % 3]] == opening ? opening : none;
}

ShellOpenings find_openings(const SignedSurface& surface, double cavity_width, const std::vector<bool>& on_border) {
    const std::vector<RimEdge> edges = rim_edges(surface, cavity_width, on_border);
    DisjointSets joined = join_rims(surface.mesh(), edges, on_border);
    std::map<std::uint32_t, std::vector<RimEdge>> rims;
    for (const RimEdge& edge : edges)
        rims[joined.find(edge.from)].push_back(edge);

    ShellOpenings openings{{}, std::vector(surface.mesh().vertices.size(), ShellOpenings::none)};
    for (const auto& [root, rim] : rims) {
        const Opening opening = opening_of(surface.mesh(), rim);
        if (rim.size() < 3 || 2 * opening.radius < hole_share * cavity_width) {
            openings.holes += rim.size() >= 3;
            continue;
        }
        for (const RimEdge& edge : rim) {
            openings.of_vertex[edge.from] = openings.of_vertex[edge.to] = static_cast<int>(openings.list.size());
            openings.rim_edges.push_back({edge.from, edge.to});
        }
        openings.list.push_back(opening);
    }
    return openings;
}

} // namespace carom::inline fit
