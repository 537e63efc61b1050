#pragma once

#include "collision/interference/round_faces.h"
#include "collision/interference/surface_error.h"

namespace carom::inline interference {

/// A part with all that is known of its true surface.
struct MeasuredPart {
    const PreparedPart& part;
    const SurfaceError& error;
    const RoundFaces& round;
};

/// A bore into whose true wall another part reaches.
struct TightBore {
    const RoundFace* bore = nullptr;
    const RoundFace* shaft = nullptr; ///< If it is a round shaft on the same axis that does so.
    DeepestPoint place;

    /// Of the material that the bore shares with that shaft.
    double ring_volume() const;
};

/// Finds the overlaps that are too shallow to stand out from a bore's facets, by measuring from its axis.
std::vector<TightBore> find_tight_bores(const MeasuredPart& inner, const MeasuredPart& outer);

} // namespace carom::inline interference
