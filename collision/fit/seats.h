#pragma once

#include "collision/fit/obb_model.h"
#include "collision/mesh/signed_surface.h"

namespace carom::inline fit {

/// The flat top of a boss, a rib or a ledge, as triangles of the shell.
struct Seat {
    std::vector<Triangle> triangles;
    Aabb bounds;

    /// Whether a face of the component lies on it, to within `gap`.
    bool carries(const ObbModel& model, const Pose& pose, double gap) const;
    /// Whether a point of a component is near a point of the wall only by standing on it: the wall's is on the seat, or
    /// within `reach` of it and below.
    bool explains(const Vec3& point, const Vec3& wall, double reach, double gap) const;
};

/// The flat patches of a shell that drop away sharply along much of their border. Its normals point out of the cavity.
std::vector<Seat> find_seats(const SignedSurface& shell);

} // namespace carom::inline fit
