#include "collision/interference/rubbing.h"

#include "collision/interference/shadow.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

/// Whether a box comes within `gap` of all that lies above `base`.
bool near_column(const Aabb& box, const Aabb& base, double gap) {
    Vec3 apart = glm::max(glm::max(base.min - box.max, box.min - base.max), 0.0);
    apart.z = std::max(base.min.z - box.max.z, 0.0);
    return length_squared(apart) <= gap * gap;
}

/// Whether, seen from above, all of `other` lies more than `gap` outside one edge of an anticlockwise triangle.
bool edge_separates(const Triangle& triangle, const Triangle& other, double gap) {
    for (std::size_t k = 0; k < 3; ++k) {
        const Vec3 &from = triangle[k], &to = triangle[(k + 1) % 3];
        const Vec3 outward{to.y - from.y, from.x - to.x, 0};
        const double least =
            std::min({dot(outward, other[0] - from), dot(outward, other[1] - from), dot(outward, other[2] - from)});
        if (least > 0 && least * least > gap * gap * length_squared(outward))
            return true;
    }
    return false;
}

/// Whether all of `other` lies more than `gap` behind the plane of `triangle`, going by `normal`.
bool plane_separates(const Triangle& triangle, const Vec3& normal, const Triangle& other, double gap) {
    const double least = std::min({dot(normal, triangle[0] - other[0]), dot(normal, triangle[0] - other[1]),
                                   dot(normal, triangle[0] - other[2])});
    return least > 0 && least * least > gap * gap * length_squared(normal);
}

/// Whether the edge from `a0` to `a1`, as it rises, passes within `gap` of the edge from `b0` to `b1`.
bool edges_pass(const Vec3& a0, const Vec3& a1, const Vec3& b0, const Vec3& b1, double gap) {
    const auto flat = [](const Vec3& v) { return Vec3{v.x, v.y, 0}; };
    const ClosestPair plan = closest_between_segments(flat(a0), flat(a1), flat(b0), flat(b1));
    if (plan.distance_squared() > gap * gap)
        return false;
    const double rising = glm::mix(a0.z, a1.z, closest_on_segment(flat(a0), flat(a1), plan.first));
    const double standing = glm::mix(b0.z, b1.z, closest_on_segment(flat(b0), flat(b1), plan.second));
    return rising <= standing;
}

/// The distance is a convex function of the travel. So it is least either at the start, or where it equals the distance
/// seen from above: at a corner that passes through the other triangle, or between two edges.
bool near_prism(const Triangle& triangle, const Triangle& base, double gap) {
    if (!near_column(bounds_of(triangle), bounds_of(base), gap) || edge_separates(base, triangle, gap) ||
        edge_separates(triangle, base, gap) || plane_separates(base, area_normal(base), triangle, gap) ||
        plane_separates(triangle, -area_normal(triangle), base, gap))
        return false;
    for (std::size_t i = 0; i < 3; ++i) {
        if (height_at(base, triangle[i]).value_or(infinity) <= triangle[i].z ||
            height_at(triangle, base[i]).value_or(-infinity) >= base[i].z)
            return true;
        for (std::size_t j = 0; j < 3; ++j)
            if (edges_pass(base[i], base[(i + 1) % 3], triangle[j], triangle[(j + 1) % 3], gap))
                return true;
    }
    return closest_between_triangles(base, triangle).distance_squared() <= gap * gap;
}

struct RubSearch {
    const Skin& skin;
    const Mirror& mirror;
    const Skin& caster;
    double gap;

    bool in_leaves(const Skin::Node& node, const Skin::Node& base) const {
        for (std::uint32_t facet = node.first; facet < node.end; ++facet) {
            const Triangle triangle = mirror(skin.corners(facet));
            if (near_column(bounds_of(triangle), base.box, gap))
                for (std::uint32_t other = base.first; other < base.end; ++other)
                    if (near_prism(triangle, caster.corners(other), gap))
                        return true;
        }
        return false;
    }

    bool in_nodes(std::uint32_t index, std::uint32_t base_index) const {
        const Skin::Node &node = skin.nodes[index], &base = caster.nodes[base_index];
        if (!near_column(mirror(node.box), base.box, gap))
            return false;
        const bool leaf = skin.is_leaf(index), base_leaf = caster.is_leaf(base_index);
        if (leaf && base_leaf)
            return in_leaves(node, base);
        const Vec3 size = node.box.size(), base_size = base.box.size();
        if (base_leaf || (!leaf && size.x + size.y > base_size.x + base_size.y)) {
            for (std::uint32_t child = index + 1; child < node.next; child = skin.nodes[child].next)
                if (in_nodes(child, base_index))
                    return true;
        } else {
            for (std::uint32_t child = base_index + 1; child < base.next; child = caster.nodes[child].next)
                if (in_nodes(index, child))
                    return true;
        }
        return false;
    }
};

} // namespace

bool near_shadow(const Triangle& triangle, const Skin& caster, double gap) {
    Aabb region = bounds_of(triangle).grown(gap);
    region.min.z = -infinity;
    return caster.any_in(region, [&](std::uint32_t, const Triangle& base) { return near_prism(triangle, base, gap); });
}

bool near_shadow(const Skin& skin, const Mirror& mirror, const Skin& caster, double gap) {
    return !skin.nodes.empty() && !caster.nodes.empty() && RubSearch{skin, mirror, caster, gap}.in_nodes(0, 0);
}

} // namespace carom::inline interference
