#pragma once

#include "collision/mesh/signed_surface.h"

namespace carom::inline fit {

/// Where a shell ends: the thick disc that holds one rim.
struct Opening {
    Vec3 centre{0};
    Vec3 normal{0, 0, 1}; ///< Out of the cavity.
    double radius = 0;
    double low = 0, high = 0; ///< The rim's least and greatest height along the normal.

    double height(const Vec3& point) const { return dot(point - centre, normal); }
    double distance_from_axis(const Vec3& point) const { return length(cross(point - centre, normal)); }
    /// To the thick disc.
    double distance(const Vec3& point) const;
    /// Whether the rim lies near enough to a plane for `normal` to mean much.
    bool is_level() const { return high - low < 0.6 * radius; }
};

struct ShellOpenings {
    static constexpr int none = -1;

    std::vector<Opening> list;
    std::vector<int> of_vertex; ///< The opening on whose rim each vertex lies, or `none`.
    std::vector<std::array<std::uint32_t, 2>> rim_edges;
    std::size_t holes = 0; ///< Gaps too small to be openings, which count as wall.

    /// The opening on whose rim the foot lies, or `none`.
    int at(const SignedSurface& surface, const SignedSurface::Foot& foot) const;
};

/// `cavity_width` sets the scale that tells openings from holes. `on_border` is empty for a mesh, and for the surface
/// of a cloud marks the vertices that can be on a rim.
ShellOpenings find_openings(const SignedSurface& surface, double cavity_width, const std::vector<bool>& on_border);

} // namespace carom::inline fit
