#pragma once

#include "scenes/parts/formats/step_structure.h"

namespace carom::inline parts {

/// Has the program carom-step give each exact body its pieces. The last two arguments are those of read_step.
void mesh_exact_bodies(StepStructure& structure, const PartInput& input, double tolerance,
                       const std::function<void(double)>& report);

} // namespace carom::inline parts
