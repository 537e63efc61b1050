#pragma once

#include "scenes/live/event.h"
#include "scenes/simulation/frame.h"

#include <carom/scene.h>

namespace carom::inline io {
class OutputFile;
}

namespace carom::inline cli {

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
