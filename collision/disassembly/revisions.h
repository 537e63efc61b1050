#pragma once

#include "collision/interference/analysis.h"

#include <carom/progress.h>

namespace carom::inline interference {

/// Parts are paired by shape and place, then by name, then by shape alone. The earlier revision is analysed with the
/// present choices, as far as its parts go.
Comparison compare_revisions(std::span<const Part> earlier, std::span<const Part> parts, const AssemblyOptions& options,
                             const AssemblyAnalysis& analysis, Progress& progress);

} // namespace carom::inline interference
