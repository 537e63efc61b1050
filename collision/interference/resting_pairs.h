#pragma once

#include "collision/interference/analysis.h"
#include "collision/interference/fastenings.h"
#include "collision/interference/surface_error.h"

#include <functional>

namespace carom::inline interference {

/// Two parts that overlap where they stand, or that are declared or found to be fastened.
struct RestingPair {
    int first = 0, second = 0; ///< In rising order.
    std::optional<Overlap> overlap;
    std::optional<Engagement> engagement;
    Vec3 axis{0}; ///< Of the engagement, or of a declared fastening that has none.
    /// A part with a hole of five to seven sides. The overlap would not be there if that hole were round.
    std::optional<int> coarse_hole;
};

struct RestingAssembly {
    std::span<const PreparedPart> parts;
    std::span<const int> members; ///< The parts that are not left out, in rising order.
    /// With these, an overlap is whatever the errors of the two surfaces do not account for. Without, it is whatever is
    /// deeper than the tolerance.
    std::span<const SurfaceError> errors;
    double tolerance = 0;
    std::span<const Fastening> declared;
    std::function<bool(int, int)> collide_every_way;
    std::function<bool(int, int)> ignored;
};

std::vector<RestingPair> find_resting_pairs(const RestingAssembly& assembly, Progress& progress);

} // namespace carom::inline interference
