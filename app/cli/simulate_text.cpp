#include "app/cli/simulate_report.h"
#include "scenes/document/quantities.h"
#include "scenes/document/words.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline cli {
namespace {

std::string aligned_columns(const Vec3& v) {
    // Rounded first, so that what is lost in rounding does not show as -0.0000.
    const Vec3 shown = round(v * 1e4) / 1e4 + 0.0;
    return fmt::format("{:10.4f}{:10.4f}{:10.4f}", shown.x, shown.y, shown.z);
}

class TextReport final : public SimulationReport {
public:
    explicit TextReport(OutputFile& output) : output_{output} {}

    void add_frame(const Frame& frame, double time) override {
        const Totals& totals = frame.totals;
        output_.write(fmt::format("{}Time {:.9g} s: kinetic energy {:.7g} J, potential {:.7g} J, total {:.7g} J\n",
                                  std::exchange(after_event_, false) ? "\n" : "", time, totals.kinetic_energy,
                                  totals.potential_energy, totals.kinetic_energy + totals.potential_energy));
        write_bodies(frame);
        write_forces(frame);
        write_measures(frame);
        if (frame.accounts) {
            write_parts("energy (J):", frame.totals.energy, energy_parts());
            write_parts("accounts (J):", *frame.accounts, account_entries());
        }
        for (const Encounter& encounter : frame.encounters)
            write_encounter(encounter);
        output_.write("\n");
    }

    void add_event(const SceneEvent& event) override {
        std::string line = fmt::format("{:12.6f} s  {:7} {}", event.time, word_for(event.kind), event.a);
        if (!event.b.empty())
            line += ", " + event.b;
        if (event.kind == EventKind::joint_break)
            line += "  at " + event.joint;
        if (event.kind == EventKind::impact)
            line += fmt::format("  at {:.5g} m/s, {:.5g} N s", event.speed, event.impulse);
        output_.write(line + "\n");
        after_event_ = true;
    }

    void finish(const RunStatistics& run) override {
        output_.write(fmt::format("{} and {} in {:.3g} s (broad phase {:.3g}, narrow phase {:.3g}, solver {:.3g}, "
                                  "impacts {:.3g})\n",
                                  counted(static_cast<std::size_t>(run.steps), "step"),
                                  counted(static_cast<std::size_t>(run.impacts), "impact"), run.seconds,
                                  run.broad_phase_seconds, run.narrow_phase_seconds, run.solver_seconds,
                                  run.impact_seconds));
        if (run.event_budget_hits > 0)
            output_.write(
                fmt::format("In {} there were too many impacts to take one at a time, and the solver took over.\n",
                            counted(static_cast<std::size_t>(run.event_budget_hits), "step")));
        if (run.unresolved > 0)
            output_.write(fmt::format("Warning: {} stayed over the bounds on error.\n",
                                      counted(static_cast<std::size_t>(run.unresolved), "solve")));
        if (run.stalls > 0)
            output_.write(fmt::format("A kinematic body had to wait {}, so as not to crush something.\n",
                                      counted(static_cast<std::size_t>(run.stalls), "time")));
    }

private:
    /// Static bodies are left out, unless they have something to say.
    void write_bodies(const Frame& frame) {
        const Roster& roster = *frame.bodies;
        const auto shown = [&](std::size_t index) {
            return roster[index].description.motion != Motion::fixed || !roster[index].description.label.text.empty();
        };
        std::size_t width = 4;
        for (std::size_t index = 0; index < roster.size(); ++index)
            width =
                std::max(width, shown(index) ? std::min<std::size_t>(roster[index].description.name.size(), 30) : 0);
        output_.write(fmt::format("  {:{}}{:>30}  {:>30}  {:>30}\n", "body", width, "position (m)", "velocity (m/s)",
                                  "spin (rad/s)"));
        for (std::size_t index = 0; index < roster.size(); ++index) {
            const SceneBody& body = roster[index].description;
            const BodyState& state = frame.states[index];
            if (shown(index))
                output_.write(fmt::format("  {:{}}{}  {}  {}{}\n", body.name, width, aligned_columns(state.position),
                                          aligned_columns(state.velocity), aligned_columns(state.spin),
                                          body.label.text.empty() ? "" : "  " + cited(body.label.text)));
        }
    }

    void write_forces(const Frame& frame) {
        if (!frame.forces)
            return;
        output_.write(fmt::format("  {:>30}  {:>30}\n", "force (N)", "torque (N m)"));
        for (const ForceView& force : *frame.forces)
            output_.write(fmt::format("  {}  {}  {} on {}{}\n", aligned_columns(force.force),
                                      aligned_columns(force.torque), word_for(force.kind),
                                      (*frame.bodies)[force.body].description.name,
                                      force.from.empty() ? "" : " from " + force.from));
        for (std::size_t index = 0; index < frame.joints.size(); ++index) {
            const JointView& joint = frame.joints[index];
            output_.write(fmt::format("  {}  {}  in {}{}\n", aligned_columns(joint.load.force),
                                      aligned_columns(joint.load.torque), frame.setup->joints[index].name,
                                      joint.broken ? ", broken" : ""));
        }
    }

    void write_measures(const Frame& frame) {
        for (std::size_t index = 0; index < frame.measures.size(); ++index) {
            const SceneMeasure& measure = frame.setup->measures[index];
            const auto shown = [&](double value) {
                return std::isnan(value) ? "none"
                                         : std::string{trim(fmt::format("{:.7g} {}", value, printable(measure.unit)))};
            };
            output_.write(
                fmt::format("  {} = {}{}\n", measure.name, shown(frame.measures[index].value),
                            measure.theory.empty() ? "" : ", in theory " + shown(frame.measures[index].theory)));
        }
    }

    void write_parts(std::string line, const auto& whole, const auto& parts) {
        for (const auto& [name, part] : parts)
            line += fmt::format(" {} {:.7g}", name, whole.*part);
        output_.write("  " + line + "\n");
    }

    void write_encounter(const Encounter& e) {
        const std::string outcome =
            e.impact_time ? fmt::format("impact in {:.4g} s", *e.impact_time)
                          : fmt::format("closest {:.4g} m in {:.4g} s", e.closest_distance, e.closest_time);
        output_.write(fmt::format("  {} {} and {}: {:.4g} m apart, {}{}\n", e.alarm ? "ALARM" : "risk ", e.a, e.b,
                                  e.distance, outcome,
                                  e.kind == EncounterKind::none ? "" : fmt::format(", {}", word_for(e.kind))));
    }

    OutputFile& output_;
    bool after_event_ = false;
};

} // namespace

std::unique_ptr<SimulationReport> make_text_report(OutputFile& output) {
    return std::make_unique<TextReport>(output);
}

} // namespace carom::inline cli
