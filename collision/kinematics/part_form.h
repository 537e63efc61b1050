#pragma once

#include "collision/interference/surface_error.h"
#include "collision/kinematics/barrels.h"

#include <span>

namespace carom::kinematics {

struct Flat {
    Vec3 normal{0}, point{0};
    double area = 0;
    Aabb box;
    std::vector<std::uint32_t> triangles;
};

inline double distance_from(const Ray& axis, const Vec3& point) {
    return length(cross(point - axis.origin, axis.direction));
}
inline bool parallel(const Vec3& a, const Vec3& b) {
    return length_squared(cross(a, b)) < 1e-5;
}
inline bool square_to(const Vec3& a, const Vec3& b) {
    return std::abs(dot(a, b)) < 0.02;
}
inline bool coaxial(const Ray& a, const Ray& b, double tolerance) {
    return parallel(a.direction, b.direction) && distance_from(a, b.origin) <= tolerance;
}

/// What a fitter sees in one part.
struct PartForm {
    struct Sample {
        Vec3 point{0}, normal{0};
    };
    struct Roundness {
        bool round = false;
        bool headed = false; ///< But for a hexagon, a square or a slot near the axis.
    };

    PartForm() = default;
    explicit PartForm(const Part& part);

    SignedSurface surface;
    SurfaceError error;
    std::vector<Barrel> barrels;
    std::optional<Barrel> outside; ///< The one that is its outside, as of a ring or a pin.
    std::vector<Flat> flats;       ///< The largest first.
    std::vector<Sample> samples;   ///< Spread evenly by area.
    double area = 0;
    Vec3 centre{0};       ///< Of the surface.
    Mat3 axes{1};         ///< Principal.
    Vec3 extent{0};       ///< Along those.
    double thickness = 0; ///< Of its thin features, such as teeth.

    double size() const { return std::sqrt(area / 6); }
    /// How far it reaches from an axis, and from where to where along it.
    double radius_about(const Ray& axis) const;
    std::pair<double, double> span_along(const Ray& axis) const;
    /// Whether turning it about the axis changes nothing. `shank` is the radius of a screw that it may be.
    Roundness roundness(const Ray& axis, double shank) const;
    bool is_ball() const;
    /// Round outside and bored through its middle, as a roller or a bush is.
    bool is_ring() const;

    /// The axes of its cylinders that pass through its middle, that of the longest first.
    std::vector<Ray> own_axes() const;
    /// The axis about which it has teeth on its outside.
    std::optional<Ray> toothed_axis() const;
    /// The axis that it would have as a wheel.
    std::optional<Ray> wheel_axis() const;
};

/// The sets of at least `fewest` parts that have the same area.
std::vector<std::vector<int>> equal_parts(std::span<const PartForm> forms, std::size_t fewest);

} // namespace carom::kinematics
