#pragma once

#include "app/report/assembly_report.h"
#include "collision/interference/explosion.h"
#include "collision/interference/probe.h"
#include "collision/mesh/triangle_tree.h"
#include "scenes/assembly/assembly_document.h"

namespace carom::inline assembly {

class WorkerGl;

/// Parts as they were read, with what the view needs of them. Jobs share it, and nothing changes it.
struct LoadedAssembly {
    AssemblyDocument document;
    std::vector<TriangleTree> trees; ///< For picking; one for each part.
    Aabb bounds;

    /// The document without its triangles, for saving and for wording.
    AssemblyDocument outline() const;
};

/// Throws Error.
std::shared_ptr<const LoadedAssembly> load_assembly(AssemblyDocument document, Progress& progress);

/// One analysis of those parts, which nothing changes either.
struct AnalysedAssembly {
    /// Throws Error.
    AnalysedAssembly(std::shared_ptr<const LoadedAssembly> assembly, const AssemblyOptions& options, WorkerGl& gl,
                     Progress& progress);

    /// Writes HTML, JSON, CSV or text, as the file's name says. Throws Error.
    void write_report(const std::string& path, WorkerGl& gl, Progress& progress) const;

    std::shared_ptr<const LoadedAssembly> loaded;
    AssemblyReport report; ///< Its parts have names but no triangles.
    AssemblyProbe probe;
    Explosion explosion;
    std::vector<Vec3> spread; ///< For each part, how the exploded view draws it out of its stuck group.
};

} // namespace carom::inline assembly
