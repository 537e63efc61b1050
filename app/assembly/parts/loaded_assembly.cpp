#include "app/assembly/parts/loaded_assembly.h"

#include "app/assembly/core/worker_gl.h"
#include "app/report/assembly_animation.h"
#include "app/report/assembly_html.h"
#include "app/report/part_colours.h"
#include "collision/base/parallel.h"
#include "collision/disassembly/analyse.h"
#include "collision/planning/planner.h"
#include "render/interference/gl_interference_camera.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"

#include <carom/error.h>

#include <algorithm>
#include <set>

namespace carom::inline assembly {
namespace {

AssemblyReport analyse(const LoadedAssembly& loaded, const AssemblyOptions& options, bool with_paths, WorkerGl& gl,
                       Progress& progress) {
    AssemblyDocument outline = loaded.outline();
    AssemblyReport report{
        outline.title, {std::move(outline.parts), std::move(outline.origins), std::move(outline.warnings)}, options};
    if (with_paths) {
        // The search may be long, so it leaves OpenGL to the other jobs. The entries are the same without it.
        AssemblyOptions plain = options;
        plain.method = InterferenceMethod::geometric;
        planning::Planner planner{loaded.document.parts, options};
        report.analysis = analyse_assembly(loaded.document.parts, plain, nullptr, progress, &planner);
        report.analysis.method = options.method;
        return report;
    }
    gl.use([&](bool has_opengl) {
        const bool draws = has_opengl && options.method != InterferenceMethod::geometric;
        const auto camera = draws ? make_gl_interference_camera() : nullptr;
        report.analysis = analyse_assembly(loaded.document.parts, options, camera.get(), progress);
    });
    return report;
}

std::vector<std::size_t> telling_places(std::span<const Part> parts) {
    std::set<std::string_view> stems;
    for (const Part& part : parts)
        stems.insert(name_stem(part.name));
    std::vector<std::size_t> places;
    for (const Part& part : parts) {
        const auto own = stems.find(name_stem(part.name));
        const auto shared = [&](std::string_view other) {
            return static_cast<std::size_t>(std::ranges::mismatch(*own, other).in1 - own->begin());
        };
        places.push_back(std::max(own == stems.begin() ? 0 : shared(*std::prev(own)),
                                  std::next(own) == stems.end() ? 0 : shared(*std::next(own))));
    }
    return places;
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

std::string_view name_stem(std::string_view name) {
    const std::size_t open = name.rfind(" (");
    return name.ends_with(')') && open != name.npos && name.size() - open < 8 ? name.substr(0, open) : name;
}

AssemblyDocument LoadedAssembly::outline() const {
    AssemblyDocument copy{.title = document.title,
                          .sources = document.sources,
                          .options = document.options,
                          .origins = document.origins,
                          .unit = document.unit,
                          .warnings = document.warnings,
                          .opened = document.opened};
    for (const Part& part : document.parts)
        copy.parts.push_back({.name = part.name, .colour = part.colour, .branches = part.branches});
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
    loaded->colours = part_colours(parts);
    loaded->telling_places = telling_places(parts);
    return loaded;
}

AnalysedAssembly::AnalysedAssembly(std::shared_ptr<const LoadedAssembly> assembly, const AssemblyOptions& options,
                                   bool with_paths, WorkerGl& gl, Progress& progress)
    : loaded(std::move(assembly)), report(analyse(*loaded, options, with_paths, gl, progress)),
      probe(loaded->document.parts, report.analysis), explosion(loaded->document.parts, report.analysis.sequence),
      spread(loaded->trees.size(), Vec3{0}) {
    for (const StuckGroup& group : report.analysis.stuck)
        spread_out(*loaded, group, spread);
}

bool AnalysedAssembly::awaits_paths() const {
    return planning::Planner{loaded->document.parts, report.options}.searches() &&
           std::ranges::count(report.analysis.stuck, StuckReason::not_searched, &StuckGroup::reason) > 0;
}

void AnalysedAssembly::write_report(const std::string& path, const OverlapListing& listing,
                                    const Comparison* comparison, WorkerGl& gl, Progress& progress) const {
    AssemblyReport full = report;
    full.loaded.parts = loaded->document.parts;
    full.listing = listing;
    if (comparison != nullptr)
        full.comparison = *comparison;
    const Instructions worded{full};
    const std::string extension = lowercase_extension(path);
    if (extension == ".glb")
        return write_assembly_gltf(path, worded);
    if (extension == ".mp4")
        return gl.use([&](bool has_opengl) {
            if (!has_opengl)
                throw Error{"A video needs a second OpenGL context, which this system does not give."};
            write_assembly_video(path, worded, progress);
        });
    OutputFile output{path};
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
                pictures = draw_assembly_pictures(worded, progress);
        });
        write_assembly_html(output, worded, pictures);
    }
    output.commit();
}

} // namespace carom::inline assembly
