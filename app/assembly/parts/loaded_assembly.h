#pragma once

#include "app/report/instructions.h"
#include "collision/interference/explosion.h"
#include "collision/interference/probe.h"
#include "collision/mesh/triangle_tree.h"
#include "render/picture/colour.h"
#include "scenes/assembly/assembly_document.h"

namespace carom::inline assembly {

class WorkerGl;

/// Parts as they were read, with what the view needs of them. Jobs share it, and nothing changes it.
struct LoadedAssembly {
    AssemblyDocument document;
    std::vector<TriangleTree> trees; ///< For picking; one for each part.
    std::vector<Rgba> colours;
    std::vector<std::size_t> telling_places; ///< Where each name's stem first differs from all the others.
    Aabb bounds;

    /// The document without its triangles, for saving and for wording.
    AssemblyDocument outline() const;
};

/// Without the number in brackets that tells it from others of its name.
std::string_view name_stem(std::string_view name);

/// Throws Error.
std::shared_ptr<const LoadedAssembly> load_assembly(AssemblyDocument document, Progress& progress);

/// One analysis of those parts, which nothing changes either.
struct AnalysedAssembly {
    /// Without `with_paths` it tries only straight pulls, which is quick. Throws Error.
    AnalysedAssembly(std::shared_ptr<const LoadedAssembly> assembly, const AssemblyOptions& options, bool with_paths,
                     WorkerGl& gl, Progress& progress);

    /// Whether some parts are stuck that a search for paths might free.
    bool awaits_paths() const;

    /// Writes HTML, JSON, CSV, text, glTF or video, as the file's name says. Throws Error.
    void write_report(const std::string& path, const OverlapListing& listing, const Comparison* comparison,
                      WorkerGl& gl, Progress& progress) const;

    std::shared_ptr<const LoadedAssembly> loaded;
    AssemblyReport report; ///< Its parts have names but no triangles.
    Instructions instructions{report};
    AssemblyProbe probe;
    Explosion explosion;
    std::vector<Vec3> spread; ///< For each part, how the exploded view draws it out of its stuck group.
};

} // namespace carom::inline assembly
