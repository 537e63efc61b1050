#pragma once

#include "scenes/live/event.h"
#include "scenes/simulation/frame.h"

namespace carom::inline io {
class OutputFile;
}

namespace carom::inline cli {

/// Sums over a whole run.
struct RunStatistics {
    std::int64_t steps = 0;
    double seconds = 0; ///< Wall time of the ticks.
    std::int64_t impacts = 0;
    std::int64_t event_budget_hits = 0;
    std::int64_t retries = 0, unresolved = 0, stalls = 0;
    int bulk_bodies = 0; ///< The most in any step.
    double broad_phase_seconds = 0, narrow_phase_seconds = 0, solver_seconds = 0, impact_seconds = 0;

    void add(const StepStatistics& step);
};

/// The output of `carom simulate` in one format. It is written as the run goes on.
class SimulationReport {
public:
    virtual ~SimulationReport() = default;

    /// `time` is the one that was asked for, which the frame's own may miss by a rounding error.
    virtual void add_frame(const Frame& frame, double time) = 0;
    virtual void add_event(const SceneEvent& event) = 0;
    virtual void finish(const RunStatistics& statistics) = 0;
};

/// What a CSV report lists, since it can hold only one table.
enum class CsvTable : std::uint8_t { bodies, events, risk, totals, measures, forces, joints, energy };

std::unique_ptr<SimulationReport> make_text_report(OutputFile& output);
std::unique_ptr<SimulationReport> make_json_report(OutputFile& output, bool with_events);
std::unique_ptr<SimulationReport> make_csv_report(OutputFile& output, CsvTable table);

} // namespace carom::inline cli
