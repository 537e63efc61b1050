#pragma once

#include "scenes/parts/formats/part_model.h"
#include "scenes/parts/part_files.h"

namespace carom::inline parts {

/// The sizes that the limits apply to.
struct PartCounts {
    std::size_t parts = 0, triangles = 0, vertices = 0;

    /// Adds all of a model's instances, and fails if that passes a limit.
    void add(const PartModel& model, const PartInput& input);
};

/// Repairs a model's shapes and puts each instance in its place. Shapes with nothing in them are left out.
LoadedParts place_parts(PartModel model, const PartInput& input);

} // namespace carom::inline parts
