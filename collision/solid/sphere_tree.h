#pragma once

#include "collision/solid/features.h"

#include <glm/ext/matrix_float3x3.hpp>
#include <glm/ext/vector_float3.hpp>

namespace carom::solids {

/// A sphere that holds some features. It is cut down to a box, which fits a flat or slender piece far better. A second
/// box on the same axes holds the features' normals, which rules out most pairs of pieces that are merely near.
struct Bound {
    glm::vec3 centre{0}; ///< From the tree's origin.
    glm::mat3 axes{1};
    glm::vec3 half{0};
    glm::vec3 normal{0}, spread{1}; ///< The middle and the half size of the normals' box, along the axes.
    float radius = 0;
    std::uint32_t forms = 0; ///< Those of its features; see FeatureHull::Form.
    FeatureId id{};
};

/// Four floats, which the compiler keeps in one vector register. This is the one SIMD outside Highway, whose kernels
/// are chosen at run time and cannot be inlined into a search: with them a solid's test against a ball or a plane took
/// 3 to 8% longer, and against another solid the same.
using Lanes [[gnu::vector_size(16)]] = float;
using LaneBits [[gnu::vector_size(16)]] = int;
using LaneVector = std::array<Lanes, 3>;

/// Up to four children, laid out to be tested at once.
struct SphereNode {
    LaneVector centre{};
    std::array<LaneVector, 3> axes{};
    LaneVector half{}, normal{}, spread{};
    Lanes radius{};
    LaneBits forms{}; ///< Zero where there is no child.
    std::array<FeatureId, 4> ids{};
    unsigned count = 0;

    Bound child(unsigned k) const {
        const auto lane = [k](const LaneVector& v) { return glm::vec3{v[0][k], v[1][k], v[2][k]}; };
        return {lane(centre), {lane(axes[0]), lane(axes[1]), lane(axes[2])}, lane(half), lane(normal), lane(spread),
                radius[k],    static_cast<std::uint32_t>(forms[k]),          ids[k]};
    }
    void add(const Bound& bound);
};

/// A tree of bounds over a surface, with one feature in each leaf.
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
