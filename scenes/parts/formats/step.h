#pragma once

#include "scenes/parts/formats/part_model.h"

namespace carom::inline parts {

inline constexpr std::string_view step_extensions[] = {".step", ".stp", ".stpz", ".p21"};

/// Whether the name ends as a STEP file's does.
bool is_step_file(const std::string& path);

/// Exact surfaces are meshed to well within `tolerance` millimetres, or by their size for zero.
/// `report` is called often with the share that is done, and may throw to stop the work.
PartModel read_step(PartInput& input, double tolerance, const std::function<void(double)>& report);

} // namespace carom::inline parts
