#pragma once

#include "collision/interference/probe.h"

/// The method of Jia et al., "Image-assisted Collision Detection for Calculation of Assembly Interference Matrix"
/// (2023), step for step. It has no tolerance: what counts as contact is whatever is under three pixels wide.
namespace carom::inline interference {

/// Fills the entries among `members`, along the matrix's direction. The camera holds the meshes of all the parts.
void fill_paper_matrix(InterferenceMatrix& matrix, std::span<const Part> parts, std::span<const int> members,
                       InterferenceCamera& camera, Progress& progress);

} // namespace carom::inline interference
