#include "app/sandbox/panels/panels.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace carom::inline sandbox {
namespace {

constexpr const char* phase_names[] = {"Broad phase", "Narrow phase", "Impacts", "Solver", "The rest", "Whole step"};
constexpr double smoothing = 0.1; ///< The share of each new step in the figures shown.
constexpr double notice_time = 1; ///< Simulated seconds for which a step's trouble stays on show.

class TimingPanel {
public:
    void draw(const Sandbox& sandbox);

private:
    void draw_phases() const;
    void draw_rates(const Sandbox& sandbox) const;

    std::array<double, std::size(phase_names)> seconds_{};
    double frame_seconds_ = 0;
    std::int64_t tick_ = -1;
};

void TimingPanel::draw_phases() const {
    for (std::size_t i = 0; i < seconds_.size(); ++i) {
        const ui::Area area(phase_names[i], {ui::room().x, 20});
        Rect bar = area.rect;
        const Rect name = bar.take_left(100), figure = bar.take_right(72);
        const double y = bar.centre().y, share = seconds_.back() > 0 ? seconds_[i] / seconds_.back() : 0;
        const bool whole = i + 1 == seconds_.size();
        ui::draw_text(area.list, {name.min.x, y}, {0, 0.5}, phase_names[i], ui::colour::text,
                      whole ? ui::Font::strong : ui::Font::body);
        ui::draw_text(area.list, {figure.max.x, y}, {1, 0.5}, fmt::format("{:.2f} ms", 1000 * seconds_[i]));
        if (whole)
            continue;
        ui::fill(area.list, {{bar.min.x, y - 4}, {bar.max.x, y + 4}}, ui::colour::field, 3);
        ui::fill(area.list, {{bar.min.x, y - 4}, {bar.min.x + std::max(share * bar.size().x, 2.0), y + 4}},
                 ui::colour::accent, 3);
    }
}

void draw_counts(const Frame& frame, const StepStatistics& step) {
    ui::value_row("Bodies awake", fmt::format("{} of {}", step.awake_bodies, frame.states.size()));
    ui::value_row("Near pairs", std::to_string(step.pairs));
    ui::value_row("Resting contacts", std::to_string(step.contacts));
    ui::value_row("Impacts in the step", std::to_string(step.impacts));
    ui::value_row("In heaps: solved within bounds", std::to_string(step.bulk_bodies));
    ui::value_row("Solves repeated", std::to_string(step.retries));
    ui::value_row("Unresolved, stalled", fmt::format("{}, {}", step.unresolved, step.stalls));
    if (step.event_budget_hit)
        ui::text("Too many impacts to take one by one: the solver finished this step.", ui::colour::warning,
                 ui::Font::small);
}

void TimingPanel::draw_rates(const Sandbox& sandbox) const {
    const HistoryView& history = sandbox.frame().history;
    const bool running = sandbox.running();
    ui::value_row("Real-time factor", running ? fmt::format("{:.2f} ×", sandbox.real_time_factor()) : "paused");
    ui::value_row("Frames a second", running ? fmt::format("{:.0f}", 1 / frame_seconds_) : "paused");
    ui::value_row("Timeline", ui::quantity(history.last_time - history.first_time, "s", 3));
    ui::value_row("Its memory", fmt::format("{} of {} MiB", history.bytes >> 20U, history.budget >> 20U));
}

void TimingPanel::draw(const Sandbox& sandbox) {
    const std::size_t past = sandbox.trace().between(-infinity, sandbox.frame().time).second;
    const StepStatistics s = past > 0 ? sandbox.trace().samples()[past - 1].statistics : StepStatistics{};
    const double named = s.broad_phase_time + s.narrow_phase_time + s.impact_time + s.solver_time;
    const double latest[] = {
        s.broad_phase_time, s.narrow_phase_time, s.impact_time, s.solver_time, std::max(s.total_time - named, 0.0),
        s.total_time};
    const double share = sandbox.running() && tick_ >= 0 ? smoothing : 1;
    if (std::exchange(tick_, sandbox.frame().tick) != sandbox.frame().tick)
        for (std::size_t i = 0; i < seconds_.size(); ++i)
            seconds_[i] += share * (latest[i] - seconds_[i]);
    frame_seconds_ += share * (ImGui::GetIO().DeltaTime - frame_seconds_);

    const auto width = static_cast<float>(ui::room().x - 64);
    ImGui::BeginChild("phases", {0.44F * width, 0});
    draw_phases();
    ImGui::EndChild();
    ImGui::SameLine(0, 32);
    ImGui::BeginChild("counts", {0.28F * width, 0});
    draw_counts(sandbox.frame(), s);
    ImGui::EndChild();
    ImGui::SameLine(0, 32);
    ImGui::BeginChild("rates");
    draw_rates(sandbox);
    ImGui::EndChild();
}

} // namespace

bool falling_behind(const Sandbox& sandbox) {
    const SceneWorld& world = sandbox.frame().setup->world;
    // In slow motion a measurement spans few ticks, and one more or less would look like a shortfall.
    return sandbox.running() && sandbox.real_time_factor() + 2 * world.physics.step < 0.9 * world.time_scale;
}

std::vector<std::string> solver_notices(const Sandbox& sandbox) {
    const double now = sandbox.frame().time;
    const auto [first, past] = sandbox.trace().between(now - notice_time, now);
    bool unresolved = false, stalled = false;
    for (std::size_t i = first; i < past; ++i) {
        unresolved |= sandbox.trace().samples()[i].statistics.unresolved > 0;
        stalled |= sandbox.trace().samples()[i].statistics.stalls > 0;
    }
    std::vector<std::string> notices;
    if (unresolved)
        notices.emplace_back("Some contacts or joints are beyond their error bounds");
    if (stalled)
        notices.emplace_back("A driven body is waiting, so as not to crush another");
    return notices;
}

void add_timing_panel(Sandbox& sandbox) {
    sandbox.features.panels.push_back({"Timing", ui::icon::clock, PanelFeature::Place::bottom,
                                       [panel = std::make_shared<TimingPanel>()](Sandbox& s) { panel->draw(s); }});
}

} // namespace carom::inline sandbox
