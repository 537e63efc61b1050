#pragma once

#include "collision/interference/prepared_part.h"
#include "collision/mesh/part.h"

namespace carom::inline interference {

/// How far a mesh may lie from the surface that was designed.
struct SurfaceError {
    std::vector<float> facets; ///< For each triangle, its distance from the curve that it stands for; zero if flat.
    std::vector<bool> hollow;  ///< Whether that curve is a hollow one, such as a bore.
    double sagitta = 0;        ///< How far most facets of its curves miss them.
    double rounding = 0;       ///< Of its coordinates, by the digits that their file kept.
    /// The radius of its tightest grooves. A modelled thread's is less than its depth.
    double groove_radius = infinity;
};

SurfaceError surface_error(const Part& part);

/// The part less its error: what is material however the true surface lies.
PreparedPart eroded(const PreparedPart& part, const SurfaceError& error);

} // namespace carom::inline interference
