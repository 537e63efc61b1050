#pragma once

#include <glm/ext/vector_float3.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace carom::physics {

inline constexpr std::uint32_t field_group = 32;

struct FieldPoint {
    glm::vec3 position;
    float weight, core;
};

/// Neighbours side by side, and what the points do at each.
struct alignas(32) FieldGroup {
    using Values = std::array<float, field_group>;

    std::array<Values, 3> position;
    Values core;
    std::array<Values, 3> pull;
    Values potential;
    Values steepest; ///< The greatest weight over distance cubed, among the near points.
};

/// A near point at a neighbour's very place is that neighbour, and is left out. Far points have no core.
void sum_points(std::span<const FieldPoint> near, std::span<const FieldPoint> far, FieldGroup& group);

} // namespace carom::physics
