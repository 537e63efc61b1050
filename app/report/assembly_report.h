#pragma once

#include "collision/interference/analysis.h"
#include "scenes/parts/part_files.h"

namespace carom::inline io {
class OutputFile;
}

namespace carom::inline report {

/// An analysed assembly, with the wording that its text and HTML forms share. Nothing here is escaped.
struct AssemblyReport {
    std::string title;
    LoadedParts loaded;
    AssemblyOptions options;
    AssemblyAnalysis analysis;

    /// Whether nothing is stuck and every overlap is a declared fastening.
    bool passes() const;
    /// Such as "Comes apart completely in 15 steps. No parts overlap."
    std::string verdict() const;

    const std::string& name(int part) const { return loaded.parts[part].name; }
    /// "a, b and c", cut short after `most` names.
    std::string names(std::span<const int> parts, std::size_t most = 8) const;
    /// "base", "left out", "group 2" or nothing.
    std::string role(int part) const;
    std::size_t triangles() const;
    /// With the unit, where there is one.
    std::string length(double value) const;
    /// "+x", or "+d1 (0.6, 0.8, 0)".
    std::string direction(int matrix) const;
    /// Such as "bolt and nut: thread along (0, 0, 1)".
    std::string describe(const Fastening& fastening) const;
};

/// "(1, 2.5, 0)"
std::string brief_text(const Vec3& v);

void write_assembly_text(OutputFile& output, const AssemblyReport& report);
void write_assembly_json(OutputFile& output, const AssemblyReport& report);
/// `table` is "matrix", "sequence", "overlaps" or "stuck".
void write_assembly_csv(OutputFile& output, const AssemblyReport& report, std::string_view table);

} // namespace carom::inline report
