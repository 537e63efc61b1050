#pragma once

#include "collision/interference/overlap.h"

namespace carom::inline interference {

/// The cylinder on which the vertices of some facets lie. It is as exact as they are, however coarse the facets.
struct RoundFace {
    Ray axis;
    double radius = 0;
    double low = infinity, high = -infinity; ///< Its ends, along the axis.
    double step = 0;                         ///< The greatest angle that a facet spans.
    double error = 0;                        ///< Of the radius and of the axis's place.
    bool hollow = false;
    std::vector<std::uint32_t> triangles;

    double distance_from_axis(const Vec3& point) const { return length(cross(point - axis.origin, axis.direction)); }
    double sagitta() const { return radius * (1 - std::cos(step / 2)); }
};

struct RoundFaces {
    std::vector<RoundFace> faces;
    std::vector<int> face_of; ///< For each triangle; negative where it is on none.

    RoundFaces() = default;
    /// Finds those of five or more facets to the circle. `rounding` is the error of the vertices.
    RoundFaces(const TriangleMesh& mesh, double rounding);

    const RoundFace* at(std::uint32_t triangle) const {
        return face_of[triangle] < 0 ? nullptr : &faces[face_of[triangle]];
    }
};

} // namespace carom::inline interference
