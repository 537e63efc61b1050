#pragma once

#include "collision/disassembly/revisions.h"
#include "scenes/parts/part_files.h"

namespace carom::inline scenes {

/// Which overlaps are listed, and in what order. The verdict counts them all.
struct OverlapListing {
    enum class Order { parts, depth, volume };
    Order order = Order::parts;
    std::vector<int> parts; ///< Unless it is empty, only their overlaps.
    double least_depth = 0;
    bool excused_too = true;
};

/// The gap between two parts or points.
struct Measurement {
    std::array<std::string, 2> ends;
    Clearance gap;
};

/// An analysed assembly, with the wording that its text and HTML forms share. Nothing here is escaped.
struct AssemblyReport {
    std::string title;
    LoadedParts loaded;
    AssemblyOptions options;
    AssemblyAnalysis analysis;
    OverlapListing listing;
    std::vector<Measurement> measurements;
    std::optional<Comparison> comparison;
    int matrices_ahead = 0; ///< So many were written ahead of the rest, and the text does not repeat them.

    /// Whether nothing is stuck, cramped or too near, and every overlap is excused.
    bool passes() const;
    /// Such as "Comes apart completely in 15 steps. No parts overlap."
    std::string verdict() const;
    /// What can be said before the search for paths has ended.
    std::string early_verdict() const;

    const std::string& name(int part) const { return loaded.parts[part].name; }
    /// "a, b and c", cut short after `most` names.
    std::string names(std::span<const int> parts, std::size_t most = 8) const;
    /// "base", "left out", "flexible", "group 2" or nothing.
    std::string role(int part) const;
    std::size_t triangles() const;
    /// With the unit, where there is one.
    std::string length(double value) const;
    /// "+x", or "+d1 (0.6, 0.8, 0)".
    std::string direction(int matrix) const;
    /// Such as "bolt and nut: thread along (0, 0, 1)".
    std::string describe(const Fastening& fastening) const;
    /// Such as "a and b: 0.2 mm deep, 14 mm³, at (1, 2, 0), accepted: a crush rib".
    std::string describe(const Overlap& overlap) const;
    std::string describe(const CrampedHead& head) const;
    /// Such as "moved 2 mm: cover".
    std::string describe(const PartChange& change, const Comparison& compared) const;
    /// "declared", "squeezed", "accepted" with its note, or nothing.
    std::string excuse(const Overlap& overlap) const;
    std::string volume(double value) const;
    /// A line for each change of a part or of a clash. There is a comparison.
    std::vector<std::string> comparison_lines() const;
    std::vector<Overlap> listed_overlaps(const OverlapListing& how) const;
};

/// Such as "Against the earlier revision: 1 clash new, 0 deeper and 2 gone; 3 parts differ."
std::string comparison_verdict(const Comparison& comparison);

/// "(1, 2.5, 0)"
std::string brief_text(const Vec3& v);

} // namespace carom::inline scenes
