#pragma once

#include "collision/interference/prepared_part.h"

namespace carom::inline interference {

/// The place where two parts reach deepest into each other.
struct DeepestPoint {
    double depth = 0;
    Vec3 point{0};
};

/// How many more times the ray leaves the surface than enters it.
int winding(const TriangleTree& tree, const Ray& ray);

/// Whether a point is in the part's material, even if the mesh has holes.
bool contains(const PreparedPart& part, const Vec3& point);

/// How far a point lies below the part's surface; negative outside it. The part has triangles.
double depth_in(const PreparedPart& part, const Vec3& point);

/// False if the surfaces stay `gap` apart and neither part holds the other. It costs far less than find_overlap.
bool may_overlap(const PreparedPart& a, const PreparedPart& b, double gap);

/// Two triangles that cut more than `least` through each other, and the shortest shift that would part them. Failing
/// that, a wall that the parts share. This finds sheets that are too thin to hold a deep point.
std::optional<DeepestPoint> find_crossing(const PreparedPart& a, const PreparedPart& b, double least);

/// A point of either part that lies deeper than `least` in the other, or failing that a crossing. No point of either
/// surface is more than 3% deeper.
std::optional<DeepestPoint> find_overlap(const PreparedPart& a, const PreparedPart& b, double least);

} // namespace carom::inline interference
