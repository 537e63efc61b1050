#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <span>

namespace carom::inline interference {

/// A line, either way along it, and the share of a part's surface that speaks for it.
struct CandidateAxis {
    Vec3 direction{0};
    double weight = 0;
};

/// The way along the line in which its largest component is positive, with the dust of rounding swept off.
Vec3 tidied_line(Vec3 direction);

/// Whether two unit vectors lie along one line, within a hundredth of a degree.
bool same_line(const Vec3& a, const Vec3& b);

/// The axes of a part's bores, shafts and slides and the normals of its flat faces, the likeliest first.
std::vector<CandidateAxis> candidate_axes(const TriangleMesh& mesh);

/// Adds up the candidates that lie along one line, and puts the heaviest first.
std::vector<CandidateAxis> merged(std::span<const CandidateAxis> candidates);

} // namespace carom::inline interference
