#pragma once

#include "scenes/parts/formats/part_model.h"

namespace carom {

/// Has the program carom-step mesh a STEP file to well within `tolerance` millimetres, or by its size for zero.
/// `report` is called often with the share that is done, and may throw to stop the work.
PartModel read_step(PartInput& input, double tolerance, const std::function<void(double)>& report);

} // namespace carom
