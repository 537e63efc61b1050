#include "app/cli/assembly_choices.h"
#include "app/cli/subcommands.h"
#include "app/graphics/gl_context.h"
#include "app/report/assembly_animation.h"
#include "app/report/assembly_output.h"
#include "collision/base/parallel.h"
#include "scenes/io/output_file.h"
#include "scenes/library/access.h"

#include <carom/error.h>

#include <algorithm>

namespace carom::inline cli {
namespace {

struct AssemblySettings {
    std::vector<std::string> sources;
    std::optional<double> tolerance;
    ChoiceSettings choices;
    std::vector<std::string> measures, only;
    std::string earlier, sort = "parts", save, gltf, video, table = "matrix";
    double deeper_than = 0;
    bool accept_suggested = false, check = false;
    int thread_count = 0;
    double search_effort = 1;
    OutputOptions output;
};

std::unique_ptr<OffscreenContext> opengl_if_wanted(const AssemblySettings& settings, const Assembly& assembly) {
    const ImageUse use = image_use(assembly);
    const bool needed = use == ImageUse::needed || !settings.video.empty();
    try {
        if (needed || use == ImageUse::quicker || settings.output.format == "html")
            return std::make_unique<OffscreenContext>();
    } catch (const Error&) {
        if (needed)
            throw;
    }
    return nullptr;
}

OverlapListing listing_of(const AssemblySettings& settings, std::span<const Part> parts) {
    using Order = OverlapListing::Order;
    OverlapListing listing{.order = settings.sort == "depth"    ? Order::depth
                                    : settings.sort == "volume" ? Order::volume
                                                                : Order::parts,
                           .least_depth = settings.deeper_than};
    for (const std::string& list : settings.only)
        std::ranges::copy(listed_parts(parts, list), std::back_inserter(listing.parts));
    return listing;
}

/// The other tables of CSV output are complete before any search for paths.
bool needs_paths(const AssemblySettings& settings) {
    return settings.output.format != "csv" || settings.table == "sequence" || settings.table == "stuck" ||
           settings.check || !settings.gltf.empty() || !settings.video.empty();
}

ExitStatus run_assembly(const AssemblySettings& settings, Console& console) {
    OutputFile output{settings.output.path};
    Assembly assembly{settings.sources, settings.tolerance, &console.progress()};
    for (const std::string& warning : assembly.warnings())
        console.warn(warning);
    assembly.choose(choices_of(settings.choices));
    const AssemblyDocument& document = library::Access::document(assembly);
    const OverlapListing listing = listing_of(settings, document.parts);

    CheckOptions options{.search_effort =
                             needs_paths(settings) ? settings.search_effort : std::min(settings.search_effort, 0.0),
                         .accept_suggested = settings.accept_suggested,
                         .threads = settings.thread_count};
    if (!settings.earlier.empty())
        options.earlier = {settings.earlier};
    int matrices_ahead = 0;
    // The check takes the document over, and leaves it where it is.
    if (settings.output.format == "text" && (settings.output.path.empty() || settings.output.path == "-"))
        options.on_long_search = [&](const AssemblyAnalysis& so_far) {
            write_assembly_text_ahead(output, {document.title, {document.parts}, document.options, so_far});
            matrices_ahead = static_cast<int>(so_far.matrices.size());
        };
    const std::unique_ptr<OffscreenContext> context = opengl_if_wanted(settings, assembly);
    const AssemblyCheck check = check_with_images(std::move(assembly), options, context != nullptr, console.progress());
    for (const std::string& note : check.analysis().notes)
        console.warn(note);

    AssemblyReport& report = library::Access::report(check);
    report.listing = listing;
    report.matrices_ahead = matrices_ahead;
    for (const std::string& ends : settings.measures)
        report.measurements.push_back(measure_between(check, ends));
    if (!settings.save.empty())
        check.save(settings.save);
    if (!settings.gltf.empty())
        write_assembly_gltf(settings.gltf, Instructions{report});
    if (!settings.video.empty())
        write_assembly_video(settings.video, Instructions{report}, console.progress());
    if (settings.output.format == "html" && !context)
        console.warn("OpenGL is not available, so the report has no pictures");
    if (settings.output.format == "csv" && !report.options.tolerance)
        console.warn("no tolerance was given, so it is " + report.length(report.analysis.tolerance));
    write_assembly_report(output, report, settings.output.format, settings.table, context != nullptr,
                          console.progress());
    output.commit();
    return settings.check && !check.passes() ? ExitStatus::check_failed : ExitStatus::done;
}

std::vector<Option> assembly_options(AssemblySettings& settings) {
    std::vector<Option> options{
        {.names = "PARTS",
         .variable = &settings.sources,
         .help = "Part files or folders, a saved assembly (.toml), or a preset: worm_gearbox, shaft_in_bearing",
         .required = true},
        {"--tolerance", &settings.tolerance, "Overlaps and gaps up to this count as touching (default: from the parts)",
         "LENGTH"},
        {"--search-effort", &settings.search_effort,
         "Multiplies the work of the search for paths; 0 tries straight pulls only (default: 1)", "FACTOR"},
        {"--accept-suggested", &settings.accept_suggested, "Declare every thread and press fit that is suggested"},
        save_option(settings.save, "Save the sources and these choices as a scene file"),
        {"--check", &settings.check,
         "Exit with status 1 if parts are stuck, clash, are too near, or leave no room for a tool"},
        {"--compare", &settings.earlier,
         "List what has changed since this revision; --check then fails only on new or deeper clashes", "PARTS"},
        {"--measure", &settings.measures, "Give the gap between two parts, or points such as 10:0:2.5; may be repeated",
         "A,B"},
        {"--sort", &settings.sort, "The order in which overlaps are listed", "", {"parts", "depth", "volume"}},
        {"--only", &settings.only, "List only the overlaps of these parts; may be repeated", "A,B,..."},
        {"--deeper-than", &settings.deeper_than, "List only the overlaps that are this deep", "LENGTH"},
        {.names = "--gltf",
         .variable = &settings.gltf,
         .help = "Write the animation as binary glTF",
         .value_name = "FILE",
         .writes = "glb"},
        {.names = "--video",
         .variable = &settings.video,
         .help = "Film the assembly being put together, with ffmpeg",
         .value_name = "FILE",
         .writes = "mp4"},
        {"--threads", &settings.thread_count, "How many processor threads to use (default: all)", "N"},
        {"--table",
         &settings.table,
         "Which table CSV output holds",
         "",
         {assembly_tables.begin(), assembly_tables.end()}},
        format_option(settings.output, {"text", "json", "csv", "html"}),
        output_option(settings.output)};
    const std::vector<Option> choices = choice_options(settings.choices);
    options.insert(options.begin() + 2, choices.begin(), choices.end());
    return options;
}

} // namespace

Subcommand assembly_subcommand() {
    auto settings = std::make_shared<AssemblySettings>();
    return {.name = "assembly",
            .summary = "Find which part blocks which in each direction, and an order in which they come apart",
            .example = "carom assembly worm_gearbox -o report.html\n"
                       "carom assembly gearbox.step --tolerance 0.1 --base housing --check\n"
                       "carom assembly parts/ --thread bolt,nut --save gearbox.toml --format json",
            .options = assembly_options(*settings),
            .run = [settings](Console& console) {
                ExitStatus status = ExitStatus::done;
                ThreadPool{settings->thread_count}.run([&] { status = run_assembly(*settings, console); });
                return status;
            }};
}

} // namespace carom::inline cli
