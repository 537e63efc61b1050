#include "app/cli/subcommands.h"
#include "app/graphics/gl_context.h"
#include "app/report/assembly_html.h"
#include "collision/base/parallel.h"
#include "collision/disassembly/analyse.h"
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
    std::string method;
    std::vector<std::string> directions, groups, left_out, threads, press_fits;
    std::string base, save, table = "matrix";
    bool no_finding = false, accept_suggested = false, check = false;
    int thread_count = 0;
    OutputOptions output;
};

std::vector<int> find_parts(std::span<const Part> parts, const std::string& list) {
    if (std::any_of(parts.begin(), parts.end(), [&](const Part& part) { return part.name == list; }))
        return {find_part(parts, list)};
    std::vector<int> indices;
    for (const std::string_view name : split_at(list, ","))
        indices.push_back(find_part(parts, name));
    return indices;
}

void add_fastenings(AssemblyDocument& document, const std::vector<std::string>& pairs, FasteningKind kind) {
    for (const std::string& text : pairs) {
        const std::vector<int> pair = find_parts(document.parts, text);
        if (pair.size() != 2)
            throw Error{fmt::format("--{} takes two parts, such as bolt,nut, not {}", name_of(kind), cited(text))};
        std::erase_if(document.options.fastenings, [&](const Fastening& old) { return old.joins(pair[0], pair[1]); });
        document.options.fastenings.push_back({pair[0], pair[1], kind});
    }
}

/// The command line's choices add to those of a scene file.
void apply_choices(const AssemblySettings& settings, AssemblyDocument& document) {
    AssemblyOptions& options = document.options;
    options.method = interference_method_named(settings.method).value_or(options.method);
    options.find_directions = options.find_directions && !settings.no_finding;
    for (const std::string& direction : settings.directions)
        options.directions.push_back(parse_vector("--direction", direction));
    if (!settings.base.empty())
        options.base = find_part(document.parts, settings.base);
    for (const std::string& group : settings.groups)
        options.groups.push_back(find_parts(document.parts, group));
    for (const std::string& list : settings.left_out)
        for (const int part : find_parts(document.parts, list))
            options.left_out.push_back(part);
    add_fastenings(document, settings.threads, FasteningKind::thread);
    add_fastenings(document, settings.press_fits, FasteningKind::press);
}

AssemblyAnalysis analyse(const AssemblySettings& settings, AssemblyDocument& document, bool has_opengl,
                         Progress& progress) {
    const bool draws = has_opengl && document.options.method != InterferenceMethod::geometric;
    const std::unique_ptr<InterferenceCamera> camera = draws ? make_gl_interference_camera() : nullptr;
    AssemblyAnalysis analysis = analyse_assembly(document.parts, document.options, camera.get(), progress);
    if (!settings.accept_suggested || analysis.suggested_fastenings.empty())
        return analysis;
    for (const Fastening& fastening : analysis.suggested_fastenings)
        document.options.fastenings.push_back(fastening);
    return analyse_assembly(document.parts, document.options, camera.get(), progress);
}

void write_report(OutputFile& output, const AssemblySettings& settings, const AssemblyReport& report, bool has_opengl,
                  Console& console) {
    const std::string& format = settings.output.format;
    if (format == "html") {
        if (!has_opengl)
            console.warn("OpenGL is not available, so the report has no pictures");
        write_assembly_html(output, report,
                            has_opengl ? draw_assembly_pictures(report.loaded.parts, report.options, report.analysis,
                                                                console.progress())
                                       : AssemblyPictures{});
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
    apply_choices(settings, document);

    std::optional<OffscreenContext> context;
    try {
        if (document.options.method != InterferenceMethod::geometric || settings.output.format == "html")
            context.emplace();
    } catch (const Error&) {
        if (document.options.method == InterferenceMethod::paper)
            throw;
    }
    AssemblyAnalysis analysis = analyse(settings, document, context.has_value(), console.progress());
    for (const std::string& note : analysis.notes)
        console.warn(note);
    if (!settings.save.empty())
        save_assembly(document, settings.save);

    const AssemblyReport report{document.title,
                                {std::move(document.parts), std::move(document.origins), std::move(document.warnings)},
                                document.options,
                                std::move(analysis)};
    write_report(output, settings, report, context.has_value(), console);
    return settings.check && !report.passes() ? ExitStatus::check_failed : ExitStatus::done;
}

std::vector<Option> assembly_options(AssemblySettings& settings) {
    return {
        {.names = "PARTS",
         .variable = &settings.sources,
         .help = "Part files or folders, a saved assembly (.toml), or a preset: worm_gearbox, shaft_in_bearing",
         .required = true},
        {"--tolerance", &settings.tolerance, "Overlaps and gaps up to this count as touching (default: from the parts)",
         "LENGTH"},
        {"--method",
         &settings.method,
         "How the matrices are computed (default: refined)",
         "",
         {"refined", "paper", "geometric"}},
        {"--direction", &settings.directions, "Also slide both ways along this direction; may be repeated", "X,Y,Z"},
        {"--no-find-directions", &settings.no_finding, "Do not try the directions of bores and faces on stuck parts"},
        {"--base", &settings.base, "The part that never moves. Parts go by name or number", "PART"},
        {"--group", &settings.groups, "Keep these parts together; may be repeated", "A,B,..."},
        {"--leave-out", &settings.left_out, "Ignore these parts; may be repeated", "A,B,..."},
        {"--thread", &settings.threads, "These two parts are screwed together; may be repeated", "A,B"},
        {"--press", &settings.press_fits, "These two parts are pressed together; may be repeated", "A,B"},
        {"--accept-suggested", &settings.accept_suggested, "Declare every thread and press fit that is suggested"},
        save_option(settings.save, "Save the sources and these choices as a scene file"),
        {"--check", &settings.check,
         "Exit with status 1 if parts are stuck, or overlap without being declared fastened"},
        {"--threads", &settings.thread_count, "How many processor threads to use (default: all)", "N"},
        {"--table", &settings.table, "Which table CSV output holds", "", {"matrix", "sequence", "overlaps", "stuck"}},
        format_option(settings.output, {"text", "json", "csv", "html"}),
        output_option(settings.output)};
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
                ExitStatus status = ExitStatus::done;
                ThreadPool{settings->thread_count}.run([&] { status = run_assembly(*settings, console); });
                return status;
            }};
}

} // namespace carom::inline cli
