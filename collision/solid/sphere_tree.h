#pragma once

#include "collision/solid/features.h"
#include "collision/solid/lanes.h"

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
    float bend = 0;          ///< The least of its features'; see FeatureHull::bend.
    std::uint32_t forms = 0; ///< Those of its features; see FeatureHull::Form.
    FeatureId id{};
};

/// Up to four children, laid out to be tested at once.
struct alignas(64) SphereNode {
    LaneVector centre{};
    std::array<LaneVector, 3> axes{};
    LaneVector half{}, normal{}, spread{};
    Lanes radius{}, bend{};
    Lanes girth{};    ///< Of two bounds, a search opens that with the greater. It is negative for a leaf.
    LaneBits forms{}; ///< Zero where there is no child.
    std::array<FeatureId, 4> ids{};
    unsigned count = 0;

    Bound child(unsigned k) const {
        const auto lane = [k](const LaneVector& v) { return glm::vec3{v[0][k], v[1][k], v[2][k]}; };
        return {lane(centre), {lane(axes[0]), lane(axes[1]), lane(axes[2])},
                lane(half),   lane(normal),
                lane(spread), radius[k],
                bend[k],      static_cast<std::uint32_t>(forms[k]),
                ids[k]};
    }
    void add(const Bound& bound);
};

/// A tree of bounds over a surface, with one feature in each leaf.
struct SphereTree {
    Vec3 origin{0};
    std::vector<SphereNode> nodes; ///< The children of the first are the roots, and of the next if there are over four.
    std::uint32_t root_count = 0;

    Bound root() const { return nodes.front().child(0); }
    /// Roots come before any other node.
    void add_root(const Bound& bound) { (root_count++ % 4 == 0 ? nodes.emplace_back() : nodes.back()).add(bound); }
};

/// Of all the features, with one root.
SphereTree build_sphere_tree(FeatureHulls hulls);

/// Of one feature or several.
Bound fit_bound(const FeatureHulls& all, std::span<const FeatureHull> hulls, const Vec3& origin);

} // namespace carom::solids
