#pragma once

#include "collision/interference/analysis.h"

namespace carom::inline interference {

/// For each step of the order, a movement along its direction that takes its parts clear of the rest, with room for
/// the later steps of both halves.
std::vector<Vec3> step_travels(std::span<const Part> parts, std::span<const DisassemblyStep> sequence);

/// Where each part stands once `steps_done` steps have been made. A fraction is a step under way.
std::vector<Vec3> exploded_offsets(std::size_t part_count, std::span<const DisassemblyStep> sequence,
                                   std::span<const Vec3> travels, double steps_done);

} // namespace carom::inline interference
