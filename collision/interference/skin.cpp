#include "collision/interference/skin.h"

#include "collision/base/random.h"
#include "collision/interference/margins.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr std::uint32_t leaf_size = 4;

std::uint32_t hash(std::uint32_t vertex) {
    return static_cast<std::uint32_t>(Random{vertex}.bits());
}

/// Copies the shape of the part's tree, less the triangles that the skin does not need.
struct SkinBuilder {
    Skin& skin;
    const PreparedPart& part;
    bool mirrored;
    bool every_triangle;
    double crack;

    /// A wall that leans only through rounding. Leaving it out opens no more than a crack.
    bool is_wall(const Triangle& t, const Vec3& normal) const {
        if (normal.z * normal.z > 1e-8 * length_squared(normal))
            return false;
        const Vec3 size = bounds_of(t).size();
        return std::abs(normal.z) <= 0.25 * crack * std::max(size.x, size.y);
    }

    void add_triangle(std::uint32_t triangle, Aabb& box) {
        std::array<std::uint32_t, 3> corners = part.mesh->triangles[triangle];
        const Triangle t{skin.vertices[corners[0]], skin.vertices[corners[1]], skin.vertices[corners[2]]};
        const Vec3 normal = area_normal(t);
        if (!every_triangle && ((normal.z > 0) != mirrored || is_wall(t, normal)))
            return;
        if (normal.z < 0)
            std::swap(corners[1], corners[2]);
        const std::array hashes{hash(corners[0]), hash(corners[1]), hash(corners[2])};
        for (std::size_t k = 0; k < 3 && normal.z != 0; ++k) {
            Skin::EdgeSums& sums = skin.unmatched_edges[corners[k]];
            const std::int64_t next = corners[(k + 1) % 3], last = corners[(k + 2) % 3];
            sums.hashes += hashes[(k + 1) % 3] - hashes[(k + 2) % 3];
            sums.indices = static_cast<std::int32_t>(sums.indices + next - last);
            sums.squares += next * next - last * last;
        }
        skin.facets.push_back({corners, triangle});
        box.include(bounds_of(t));
    }

    /// Returns the bounds of what was kept.
    Aabb add(const TriangleTree::Node& source) {
        const auto first = static_cast<std::uint32_t>(skin.facets.size());
        const std::size_t index = skin.nodes.size();
        skin.nodes.emplace_back();
        Aabb box;
        if (source.is_leaf()) {
            for (const std::uint32_t triangle : part.tree.triangles_of(source))
                add_triangle(triangle, box);
        } else {
            box = add(part.tree.nodes()[source.first]);
            box.include(add(part.tree.nodes()[source.first + 1]));
        }
        const auto end = static_cast<std::uint32_t>(skin.facets.size());
        if (end - first <= leaf_size)
            skin.nodes.resize(end == first ? index : index + 1);
        if (end > first)
            skin.nodes[index] = {box, static_cast<std::uint32_t>(skin.nodes.size()), first, end};
        return box;
    }
};

} // namespace

Mat3 frame_along(const Vec3& direction) {
    const Vec3 across = perpendicular(direction);
    return transpose(Mat3{across, cross(direction, across), direction});
}

Skin::Skin(const PreparedPart& part, const Mat3& frame, double tolerance, bool every_triangle) {
    if (part.tree.nodes().empty())
        return;
    vertices.reserve(part.mesh->vertices.size());
    for (const Vec3& vertex : part.mesh->vertices)
        vertices.push_back(frame * vertex);
    unmatched_edges.resize(vertices.size());
    facets.reserve(part.mesh->triangles.size() / 2);
    nodes.reserve(part.tree.nodes().size() / 2);
    SkinBuilder{*this, part, determinant(frame) < 0, every_triangle || !part.solid, margin::crack * tolerance}.add(
        part.tree.nodes()[0]);
}

// Where a single rim passes through a vertex, the sums give its neighbours there, and the hashes confirm them.
bool Skin::may_be_rim(std::uint32_t from, std::uint32_t to) const {
    if (!on_rim(from) || !on_rim(to))
        return false;
    const EdgeSums& sums = unmatched_edges[from];
    if (sums.indices == 0)
        return true;
    const auto next = static_cast<std::uint32_t>((sums.squares / sums.indices + sums.indices) / 2);
    return next == to || hash(next) - hash(next - static_cast<std::uint32_t>(sums.indices)) != sums.hashes;
}

} // namespace carom::inline interference
