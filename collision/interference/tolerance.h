#pragma once

#include "collision/interference/surface_error.h"
#include "collision/mesh/part.h"

namespace carom::inline interference {

std::vector<SurfaceError> surface_errors(std::span<const Part> parts);

/// The matrices' tolerance: a round figure that is small beside the parts and beside the depth of their finest thread,
/// and larger than the error of their facets.
double default_tolerance(std::span<const Part> parts, std::span<const SurfaceError> errors,
                         double thread_depth = infinity);

} // namespace carom::inline interference
