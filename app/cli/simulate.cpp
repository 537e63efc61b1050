#include "app/cli/scene_input.h"
#include "app/cli/simulate_report.h"
#include "app/cli/subcommands.h"
#include "scenes/document/words.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"
#include "scenes/simulation/simulation.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <chrono>
#include <cstdio>

namespace carom::inline cli {
namespace {

constexpr double most_frames = 1e8;
constexpr int most_threads = 1024;
/// As a share of the step: a time this near to a tick's is that tick's.
constexpr double time_tolerance = 1e-7;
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

/// Runs a simulation and reports on it.
class Runner {
public:
    Runner(Simulation& simulation, SimulationReport& report, Progress& progress, const FrameOptions& options)
        : simulation_{simulation}, report_{report}, progress_{progress}, options_{options} {}

    /// To `duration`, or else for `ticks`.
    void run(std::optional<double> duration, std::int64_t ticks, std::optional<double> every) {
        report_.add_frame(*simulation_.frame(options_), 0);
        progress_.begin("Simulating");
        const auto left = [&] {
            return duration ? *duration - simulation_.time() : simulation_.ticks() < ticks ? step() : 0;
        };
        while (left() > time_tolerance * step()) {
            const bool whole = left() >= (1 - time_tolerance) * step();
            const double stride = whole ? step() : left();
            if (every)
                sample(*every, stride);
            advance(whole ? std::nullopt : std::optional{stride});
            progress_.report(duration ? simulation_.time() / *duration : 1.0 * simulation_.ticks() / ticks);
        }
        if (statistics_.steps > 0)
            report_.add_frame(*simulation_.frame(options_), duration.value_or(simulation_.time()));
        report_.finish(statistics_);
    }

private:
    double step() const { return simulation_.setup().world.physics.step; }

    /// Reports the frames from now until just before `stride` seconds on. Those between two ticks are looked at
    /// without being stopped at, so that asking for frames never changes a run.
    void sample(double every, double stride) {
        for (;; ++samples_) {
            // Fifteen digits make 3 x 0.1 the 0.3 that was meant.
            const double time = *parse_number(fmt::format("{:.15g}", static_cast<double>(samples_) * every));
            const double ahead = time - simulation_.time();
            if (ahead >= stride - time_tolerance * step())
                return;
            report_.add_frame(ahead > time_tolerance * step() ? *simulation_.peek(ahead, options_)
                                                              : *simulation_.frame(options_),
                              time);
            progress_.report(progress_.fraction());
        }
    }

    void advance(std::optional<double> part) {
        const auto start = std::chrono::steady_clock::now();
        if (part)
            simulation_.finish(*part);
        else
            simulation_.tick();
        statistics_.seconds += std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
        statistics_.add(simulation_.world().statistics());
        for (const SceneEvent& event : simulation_.events())
            report_.add_event(event);
    }

    Simulation& simulation_;
    SimulationReport& report_;
    Progress& progress_;
    FrameOptions options_;
    RunStatistics statistics_;
    std::int64_t samples_ = 1;
};

void check(const SimulateSettings& settings) {
    if (settings.duration.value_or(0) < 0)
        throw Error{"--duration must not be negative"};
    if (settings.every.value_or(1) <= 0)
        throw Error{"--every must be greater than zero"};
    if (settings.every && settings.duration.value_or(1) / *settings.every > most_frames)
        throw Error{"--every is too small: it asks for more than 100,000,000 frames"};
    if (settings.threads < 0 || settings.threads > most_threads)
        throw Error{fmt::format("--threads must be from 1 to {}, or 0 for one on each core", most_threads)};
    if (!settings.table.empty() && settings.output.format != "csv")
        throw Error{"--table is for --format csv; the other formats hold every table"};
}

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
    check(settings);
    OutputFile output{settings.output.path};
    console.progress().begin("Loading");
    Recording recording = read_scene_input(settings.scene, settings.input, console);
    const std::int64_t ticks = recording.ticks;
    if (!settings.duration && ticks == 0)
        throw Error{"--duration is required, except for a recording"};
    const bool forces = settings.forces || settings.table == "forces" || settings.table == "joints";
    const bool accounts = settings.accounts || settings.forces || settings.table == "energy";
    Simulation simulation{std::move(recording),
                          {.threads = settings.threads,
                           .history_budget = 0,
                           .list_events = settings.events || settings.table == "events",
                           .on_print = [](const std::string& line) { fmt::print(stderr, "{}\n", printable(line)); },
                           .on_warning = [&](const std::string& text) { console.warn(text); },
                           .accounts_up_to = accounts ? max_scene_bodies : 0}};
    const std::unique_ptr<SimulationReport> report = make_report(settings, output);
    Runner{simulation, *report, console.progress(), {.forces = forces}}.run(settings.duration, ticks, settings.every);
    output.commit();
    return ExitStatus::done;
}

} // namespace

void RunStatistics::add(const StepStatistics& step) {
    ++steps;
    impacts += step.impacts;
    event_budget_hits += step.event_budget_hit ? 1 : 0;
    retries += step.retries;
    unresolved += step.unresolved;
    stalls += step.stalls;
    bulk_bodies = std::max(bulk_bodies, step.bulk_bodies);
    broad_phase_seconds += step.broad_phase_time;
    narrow_phase_seconds += step.narrow_phase_time;
    solver_seconds += step.solver_time;
    impact_seconds += step.impact_time;
}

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
