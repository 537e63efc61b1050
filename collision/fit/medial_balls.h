#pragma once

#include "collision/fit/openings.h"

#include <carom/progress.h>

namespace carom::inline fit {

/// A ball that touches the shell and holds no part of it.
struct MedialBall {
    Vec3 centre{0};
    double radius = 0;
    /// For an outer ball, a point of the shell in each patch where it touches or nearly does.
    std::vector<Vec3> tangent_points;
    /// For an inner ball, the opening that it bulges through. Only the part below that rim is inside.
    int opening = ShellOpenings::none;
};

/// Both lists start with the largest ball.
struct MedialBalls {
    std::vector<MedialBall> inner, outer;
    double spacing = 0;   ///< Of the samples whose poles they are.
    double tolerance = 0; ///< On a smooth wall, some outer ball comes this close to every sample.

    /// The square of the distance over which a flat wall stays within the tolerance of a ball that touches it.
    double patch_squared(double radius) const { return 2 * radius * tolerance + spacing * spacing; }
};

/// About this many samples go to Qhull however fine the scan is, which bounds the time it takes.
inline constexpr std::size_t usual_pole_samples = 12'000;

/// The balls round the Voronoi poles of an even sampling of the surface (Amenta, Choi and Kolluri's Power Crust), less
/// those that add nothing to larger ones, each shrunk until it just touches the triangles.
MedialBalls find_medial_balls(const SignedSurface& surface, const ShellOpenings& openings, std::size_t sample_count,
                              Progress& progress);

} // namespace carom::inline fit
