#include "app/cli/assembly_choices.h"
#include "app/cli/subcommands.h"
#include "app/graphics/gl_context.h"
#include "app/report/assembly_animation.h"
#include "app/report/assembly_html.h"
#include "collision/base/parallel.h"
#include "collision/disassembly/analyse.h"
#include "collision/planning/planner.h"
#include "render/interference/gl_interference_camera.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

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

/// Starting OpenGL takes longer than images can save on fewer parts than this.
constexpr std::size_t fewest_parts_to_draw = 500;

std::unique_ptr<OffscreenContext> opengl_if_wanted(const AssemblySettings& settings, const AssemblyDocument& document) {
    const InterferenceMethod method = document.options.method;
    const bool needed = method == InterferenceMethod::paper || !settings.video.empty();
    try {
        if (needed || settings.output.format == "html" ||
            (method == InterferenceMethod::refined && document.parts.size() >= fewest_parts_to_draw))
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

AssemblyAnalysis analyse(const AssemblySettings& settings, AssemblyDocument& document, bool has_opengl,
                         Progress& progress, std::function<void(const AssemblyAnalysis&)> on_long_search) {
    const bool draws = has_opengl && document.options.method != InterferenceMethod::geometric;
    const std::unique_ptr<InterferenceCamera> camera = draws ? make_gl_interference_camera() : nullptr;
    if (settings.accept_suggested) {
        AssemblyAnalysis first = analyse_assembly(document.parts, document.options, camera.get(), progress);
        if (first.suggested_fastenings.empty() && first.stuck.empty())
            return first;
        for (const Fastening& fastening : first.suggested_fastenings)
            document.options.fastenings.push_back(fastening);
    }
    planning::Planner planner{document.parts, document.options, needs_paths(settings) ? settings.search_effort : 0};
    planner.on_long_search = std::move(on_long_search);
    return analyse_assembly(document.parts, document.options, camera.get(), progress, &planner);
}

void write_report(OutputFile& output, const AssemblySettings& settings, const AssemblyReport& report, bool has_opengl,
                  Console& console) {
    const std::string& format = settings.output.format;
    if (format == "html") {
        if (!has_opengl)
            console.warn("OpenGL is not available, so the report has no pictures");
        const Instructions instructions{report};
        write_assembly_html(output, instructions,
                            has_opengl ? draw_assembly_pictures(instructions, console.progress()) : AssemblyPictures{});
    } else if (format == "csv") {
        if (!report.options.tolerance)
            console.warn("no tolerance was given, so it is " + report.length(report.analysis.tolerance));
        write_assembly_csv(output, report, settings.table);
    } else {
        (format == "json" ? write_assembly_json : write_assembly_text)(output, report);
    }
    output.commit();
}

ExitStatus run_assembly(const AssemblySettings& settings, Console& console) {
    OutputFile output{settings.output.path};
    AssemblyDocument document = open_assembly(settings.sources, settings.tolerance, console.progress());
    for (const std::string& warning : document.warnings)
        console.warn(warning);
    apply_choices(settings.choices, document);
    const OverlapListing listing = listing_of(settings, document.parts);
    const std::vector<Part> earlier =
        settings.earlier.empty()
            ? std::vector<Part>{}
            : open_assembly({&settings.earlier, 1}, document.options.tolerance, console.progress()).parts;

    const std::unique_ptr<OffscreenContext> context = opengl_if_wanted(settings, document);
    int matrices_ahead = 0;
    const auto write_ahead = [&](const AssemblyAnalysis& so_far) {
        if (settings.output.format != "text" || !(settings.output.path.empty() || settings.output.path == "-"))
            return;
        write_assembly_text_ahead(output, {document.title, {document.parts}, document.options, so_far});
        matrices_ahead = static_cast<int>(so_far.matrices.size());
    };
    AssemblyAnalysis analysis = analyse(settings, document, context != nullptr, console.progress(), write_ahead);
    for (const std::string& note : analysis.notes)
        console.warn(note);
    std::vector<Measurement> measurements;
    for (const std::string& ends : settings.measures)
        measurements.push_back(measure_between(document.parts, ends, analysis.overlaps));
    if (!settings.save.empty())
        save_assembly(document, settings.save);

    AssemblyReport report{
        document.title,   {std::move(document.parts), std::move(document.origins), std::move(document.warnings)},
        document.options, std::move(analysis),
        listing,          std::move(measurements)};
    report.matrices_ahead = matrices_ahead;
    if (!earlier.empty())
        report.comparison =
            compare_revisions(earlier, report.loaded.parts, report.options, report.analysis, console.progress());
    if (!settings.gltf.empty())
        write_assembly_gltf(settings.gltf, Instructions{report});
    if (!settings.video.empty())
        write_assembly_video(settings.video, Instructions{report}, console.progress());
    write_report(output, settings, report, context != nullptr, console);
    const bool fails = report.comparison ? report.comparison->is_worse() : !report.passes();
    return settings.check && fails ? ExitStatus::check_failed : ExitStatus::done;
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
         {"matrix", "sequence", "overlaps", "stuck", "clearances", "items"}},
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
                if (settings->thread_count < 0)
                    throw Error{"--threads cannot be negative"};
                if (!(settings->search_effort >= 0 && settings->search_effort <= 1000))
                    throw Error{"--search-effort must be from 0 to 1000"};
                ExitStatus status = ExitStatus::done;
                ThreadPool{settings->thread_count}.run([&] { status = run_assembly(*settings, console); });
                return status;
            }};
}

} // namespace carom::inline cli
