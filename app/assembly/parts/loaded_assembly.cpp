#include "app/assembly/parts/loaded_assembly.h"

#include "app/assembly/core/worker_gl.h"
#include "app/report/assembly_html.h"
#include "collision/base/parallel.h"
#include "collision/disassembly/analyse.h"
#include "render/interference/gl_interference_camera.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"

namespace carom::inline assembly {
namespace {

AssemblyReport analyse(const LoadedAssembly& loaded, const AssemblyOptions& options, WorkerGl& gl, Progress& progress) {
    AssemblyDocument outline = loaded.outline();
    AssemblyReport report{
        outline.title, {std::move(outline.parts), std::move(outline.origins), std::move(outline.warnings)}, options};
    gl.use([&](bool has_opengl) {
        const bool draws = has_opengl && options.method != InterferenceMethod::geometric;
        const auto camera = draws ? make_gl_interference_camera() : nullptr;
        report.analysis = analyse_assembly(loaded.document.parts, options, camera.get(), progress);
    });
    return report;
}

/// No order parts a stuck group, so the exploded view just spreads it about its centre.
void spread_out(const LoadedAssembly& loaded, const StuckGroup& group, std::vector<Vec3>& offsets) {
    Aabb whole;
    for (const int part : group.parts)
        whole.include(loaded.trees[part].bounds());
    for (const int part : group.parts)
        offsets[part] += 1.5 * (loaded.trees[part].bounds().centre() - whole.centre());
}

} // namespace

AssemblyDocument LoadedAssembly::outline() const {
    AssemblyDocument copy{.title = document.title,
                          .sources = document.sources,
                          .options = document.options,
                          .origins = document.origins,
                          .unit = document.unit,
                          .warnings = document.warnings,
                          .opened = document.opened};
    for (const Part& part : document.parts)
        copy.parts.push_back({part.name, {}, part.colour});
    return copy;
}

std::shared_ptr<const LoadedAssembly> load_assembly(AssemblyDocument document, Progress& progress) {
    auto loaded = std::make_shared<LoadedAssembly>();
    loaded->document = std::move(document);
    const std::vector<Part>& parts = loaded->document.parts;
    progress.begin("Preparing the parts");
    loaded->trees.resize(parts.size());
    std::atomic<double> done{0};
    parallel_for(parts.size(), [&](std::size_t part) {
        loaded->trees[part] = TriangleTree(parts[part].mesh);
        progress.report((done += 1) / static_cast<double>(parts.size()));
    });
    for (const TriangleTree& tree : loaded->trees)
        loaded->bounds.include(tree.bounds());
    return loaded;
}

AnalysedAssembly::AnalysedAssembly(std::shared_ptr<const LoadedAssembly> assembly, const AssemblyOptions& options,
                                   WorkerGl& gl, Progress& progress)
    : loaded(std::move(assembly)), report(analyse(*loaded, options, gl, progress)),
      probe(loaded->document.parts, report.analysis), explosion(loaded->document.parts, report.analysis.sequence),
      spread(loaded->trees.size(), Vec3{0}) {
    for (const StuckGroup& group : report.analysis.stuck)
        spread_out(*loaded, group, spread);
}

void AnalysedAssembly::write_report(const std::string& path, WorkerGl& gl, Progress& progress) const {
    OutputFile output{path};
    AssemblyReport full = report;
    full.loaded.parts = loaded->document.parts;
    const std::string extension = lowercase_extension(path);
    if (extension == ".json") {
        write_assembly_json(output, full);
    } else if (extension == ".csv") {
        write_assembly_csv(output, full, "matrix");
    } else if (extension == ".txt") {
        write_assembly_text(output, full);
    } else {
        AssemblyPictures pictures;
        gl.use([&](bool has_opengl) {
            if (has_opengl)
                pictures = draw_assembly_pictures(full.loaded.parts, full.options, full.analysis, progress);
        });
        write_assembly_html(output, full, pictures);
    }
    output.commit();
}

} // namespace carom::inline assembly
