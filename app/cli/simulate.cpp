#include "app/cli/scene_input.h"
#include "app/cli/simulate_report.h"
#include "app/cli/subcommands.h"
#include "scenes/document/words.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"
#include "scenes/library/access.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <cstdio>

namespace carom::inline cli {
namespace {

constexpr std::string_view csv_tables[]{"bodies", "events", "risk", "totals", "measures", "forces", "joints", "energy"};

struct SimulateSettings {
    std::string scene;
    std::optional<double> duration, every;
    bool events = false, forces = false, accounts = false;
    int threads = 0;
    SceneInputOptions input;
    std::string table;
    OutputOptions output;
};

std::unique_ptr<SimulationReport> make_report(const SimulateSettings& settings, OutputFile& output) {
    if (settings.output.format == "json")
        return make_json_report(output, settings.events);
    if (settings.output.format == "text")
        return make_text_report(output);
    const std::string_view usual = settings.events     ? "events"
                                   : settings.forces   ? "forces"
                                   : settings.accounts ? "energy"
                                                       : "bodies";
    return make_csv_report(
        output, static_cast<CsvTable>(choose_word(csv_tables, settings.table.empty() ? usual : settings.table)));
}

ExitStatus simulate(const SimulateSettings& settings, Console& console) {
    if (!settings.table.empty() && settings.output.format != "csv")
        throw Error{"--table is for --format csv; the other formats hold every table"};
    OutputFile output{settings.output.path};
    Progress& progress = console.progress();
    progress.begin("Loading");
    SceneRun run{open_scene_input(settings.scene, settings.input, console),
                 {.threads = settings.threads,
                  .events = settings.events || settings.table == "events",
                  .accounts = settings.accounts || settings.forces || settings.table == "energy",
                  .on_print = [](const std::string& line) { fmt::print(stderr, "{}\n", printable(line)); },
                  .on_warning = [&](const std::string& text) { console.warn(text); }}};
    if (!settings.duration && run.recorded_steps() == 0)
        throw Error{"--duration is required, except for a recording"};

    const std::unique_ptr<SimulationReport> report = make_report(settings, output);
    const auto on_frame = [&](const SceneFrame& frame) {
        report->add_frame(library::Access::frame(frame), frame.time());
        progress.report(progress.fraction());
    };
    const auto on_step = [&](std::span<const SceneEvent> events, double done) {
        for (const SceneEvent& event : events)
            report->add_event(event);
        progress.report(done);
    };
    const RunWatch watch{.on_frame = on_frame,
                         .every = settings.every,
                         .forces = settings.forces || settings.table == "forces" || settings.table == "joints",
                         .on_step = on_step};
    progress.begin("Simulating");
    report->finish(settings.duration ? run.run(*settings.duration, watch) : run.step(run.recorded_steps(), watch));
    output.commit();
    return ExitStatus::done;
}

} // namespace

Subcommand simulate_subcommand() {
    auto settings = std::make_shared<SimulateSettings>();
    return {
        .name = "simulate",
        .summary = "Run a scene, a preset or a recording with no window",
        .example = "carom simulate newtons_cradle --duration 2 --every 0.5 --events\n"
                   "carom simulate drop.toml --duration 5 --set body.ball.restitution=0.8 -o drop.json",
        .options = {{.names = "SCENE",
                     .variable = &settings->scene,
                     .help = "A scene file, a recording or a preset's name",
                     .required = true},
                    {"--duration", &settings->duration, "How long to simulate. A recording runs to its end without it",
                     "SECONDS"},
                    {"--every", &settings->every, "Also give a frame at each multiple of this time", "SECONDS"},
                    {"--events", &settings->events,
                     "List every impact, exit, sensor crossing, broken joint and risk alarm"},
                    {"--forces", &settings->forces, "Give the forces on each body and in each joint, and the accounts"},
                    {"--accounts", &settings->accounts, "Give the work that has been done and the energy that is lost"},
                    {"--threads", &settings->threads, "Threads to use; 0 is one for each core. The result is the same",
                     "N"},
                    set_option(settings->input),
                    allow_script_option(settings->input),
                    format_option(settings->output),
                    {"--table",
                     &settings->table,
                     "What CSV lists: bodies, or what --events, --forces or --accounts asks for",
                     "TABLE",
                     {std::begin(csv_tables), std::end(csv_tables)}},
                    output_option(settings->output)},
        .run = [settings](Console& console) { return simulate(*settings, console); }};
}

} // namespace carom::inline cli
