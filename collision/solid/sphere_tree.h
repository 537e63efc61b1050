#pragma once

#include "collision/solid/features.h"

#include <glm/ext/vector_float3.hpp>

namespace carom::solids {

/// A sphere that holds some features. It is cut down to a slab about its axis, which fits a nearly flat piece far
/// better, and it knows the cone of their normals, which rules out most pairs of pieces that are merely near.
struct Bound {
    glm::vec3 centre{0}; ///< From the tree's origin.
    glm::vec3 axis{0, 1, 0};
    float radius = 0;
    float half_height = 0; ///< Of the slab.
    float spread = 2;      ///< The normals are within this distance of the axis; 2 allows them all.
    FeatureId id{};
};

/// Four floats, which the compiler keeps in one vector register. This is the one SIMD outside Highway, whose kernels
/// are chosen at run time and cannot be inlined into a search: with them a solid's test against a ball or a plane took
/// 3 to 8% longer, and against another solid the same.
using Lanes [[gnu::vector_size(16)]] = float;

/// Up to four children, laid out to be tested at once.
struct SphereNode {
    std::array<Lanes, 3> centre{}, axis{};
    Lanes radius{}, half_height{}, spread{};
    std::array<FeatureId, 4> ids{};
    unsigned count = 0;

    Bound child(unsigned k) const {
        return {{centre[0][k], centre[1][k], centre[2][k]},
                {axis[0][k], axis[1][k], axis[2][k]},
                radius[k],
                half_height[k],
                spread[k],
                ids[k]};
    }
    void add(const Bound& bound);
};

/// A tree of spheres over a surface, with one feature in each leaf. A tree of boxes cannot serve, as it knows nothing
/// of normals: without their cones, the contacts of two twisted bars take 2.6 to 2.8 times as long to find.
struct SphereTree {
    Vec3 origin{0};
    std::vector<Bound> roots;
    std::vector<SphereNode> nodes;
};

/// Of all the features, with one root.
SphereTree build_sphere_tree(FeatureHulls hulls);

/// Of one feature or several.
Bound fit_bound(const FeatureHulls& all, std::span<const FeatureHull> hulls, const Vec3& origin);

} // namespace carom::solids
