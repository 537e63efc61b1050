#pragma once

/// The margins of the interference tests, each as a multiple of the tolerance.
namespace carom::margin {

/// Parts that only rub during this much travel, as a lid does on its way off, are free.
inline constexpr double free_travel = 10;

/// A depth or a gap that was designed to equal the tolerance counts as within it, whatever the rounding of the file.
inline constexpr double rounding = 1.001;

/// A search may pass over points up to this deep. Without the slack it would never finish along an edge that lies
/// exactly as deep as the tolerance.
inline constexpr double slack = 1.03;

/// Gaps in a surface that are narrower than this are cracks in the mesh, not holes in the part.
inline constexpr double crack = 0.002;

} // namespace carom::margin
