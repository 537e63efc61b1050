#pragma once

#include "collision/mesh/triangle_mesh.h"

namespace carom::physics {

/// Where one part of a concave body shelters another, its frontal area is less than the sum over its windward faces.
class Shelter {
public:
    /// That of a convex body.
    Shelter() = default;
    explicit Shelter(const TriangleMesh& surface);

    /// The frontal area's share of that sum, seen along a direction that is not zero.
    double exposed(const Vec3& direction) const;

private:
    std::vector<float> shares_; ///< On a grid over three faces of a cube; empty if nothing is sheltered.
};

} // namespace carom::physics
