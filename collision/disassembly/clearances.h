#pragma once

#include "collision/interference/analysis.h"
#include "collision/interference/round_faces.h"

namespace carom::inline interference {

using PartPair = std::pair<int, int>; ///< In rising order.

/// The pairs of members whose boxes are within `gap` of each other.
std::vector<PartPair> pairs_within(std::span<const PreparedPart> parts, std::span<const int> members, double gap);

/// The pairs that touch, or all but: a fitter takes a running fit or a modelled play for a contact.
std::vector<PartPair> find_touching(std::span<const PreparedPart> parts, std::span<const int> members,
                                    double tolerance);

/// A part made ready for measuring. Its cylinders count as the round faces that they stand for.
struct GaugedPart {
    const TriangleTree& tree;
    RoundFaces round;
    std::vector<int> bore_beside; ///< For each triangle, the hollow face whose rim it has an edge on, or -1.
    double rounding = 0;
    double sagitta = 0; ///< The greatest of those faces.

    GaugedPart(const Part& part, const TriangleTree& triangles);
};

/// The least distance between two surfaces, if that is under `limit`. The parts' numbers are left at zero.
std::optional<Clearance> measure_gap(const GaugedPart& first, const GaugedPart& second, double limit = infinity);

/// Those of `pairs` that overlap or are nearer than `limit`, the nearest first.
std::vector<Clearance> find_clearances(std::span<const Part> parts, std::span<const PreparedPart> prepared,
                                       std::span<const PartPair> pairs, std::span<const Overlap> overlaps, double limit,
                                       Progress& progress);

} // namespace carom::inline interference
