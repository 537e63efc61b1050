#pragma once

#include "collision/interference/overlap.h"

namespace carom::inline interference {

/// The radii of a hole and of the part in it, measured by rays from the hole's axis at a series of cross-sections.
struct BoreProfile {
    static constexpr std::size_t rays = 24; ///< Evenly spread, so ray k + rays / 2 is opposite ray k.
    /// The sine of the greatest slope to the axis of a wall, as against a flank, a chamfer or a shoulder.
    static constexpr double steepest_wall = 0.2;

    struct Section {
        std::array<double, rays> hole{};  ///< Infinite where the ray finds no wall.
        std::array<double, rays> shaft{}; ///< Zero there, and where it finds no shaft.
    };

    Ray axis;
    double radius = 0;             ///< Half the hole's usual width.
    double spacing = 0;            ///< Of the sections.
    std::vector<Section> sections; ///< In order along the axis. Those where there is no hole are left out.
    bool ridged = false;           ///< Much of the shaft or the hole slopes along the axis, as a thread's flanks do.
};

/// Measures the hole of `outer` that runs along `direction` past a place where the parts meet, if there is one.
std::optional<BoreProfile> measure_bore(const PreparedPart& inner, const PreparedPart& outer, const Vec3& direction,
                                        const DeepestPoint& place);

/// A point of one part that the other closely confines both ways along `direction`, as a thread's groove does the
/// mating ridge. Its depth is the room that it has.
std::optional<DeepestPoint> find_interlock(const PreparedPart& a, const PreparedPart& b, const Vec3& direction);

} // namespace carom::inline interference
