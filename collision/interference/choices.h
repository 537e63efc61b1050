#pragma once

#include "collision/interference/blocking_graph.h"

namespace carom::inline interference {

/// Six matrices of this many parts take 150 MB.
inline constexpr std::size_t max_assembly_parts = 5000;
/// The most lines that are analysed besides the axes, counting the user's and those that are found.
inline constexpr std::size_t max_further_directions = 200;

/// Throws Error if the options name parts that are not there, contradict each other or hold senseless numbers.
void check_options(std::span<const Part> parts, const AssemblyOptions& options);

/// Throws Error unless the tolerance is one that the parts' coordinates can resolve.
void check_tolerance(std::span<const Part> parts, double tolerance);

/// The parts that are not left out, with those that the user grouped joined. Groups that share a part become one.
std::vector<Unit> units_of(std::size_t part_count, const AssemblyOptions& options);

/// The parts of the units, in rising order.
std::vector<int> parts_in(std::span<const Unit> units);

} // namespace carom::inline interference
