#pragma once

#include "collision/interference/analysis.h"

namespace carom::inline interference {

/// For each part, the number of the outermost use of one of these kinds of subassembly that holds it, or -1.
std::vector<int> unit_numbers(std::span<const Part> parts, std::span<const std::string> kinds);

/// The options, with a group for each use of a unit.
AssemblyOptions with_units_grouped(std::span<const Part> parts, AssemblyOptions options);

/// The kinds of subassembly that look bought in: their own parts overlap all over, or none of them comes out.
std::vector<std::string> suggest_units(std::span<const Part> parts, const AssemblyAnalysis& analysis);

} // namespace carom::inline interference
