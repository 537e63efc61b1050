#include "app/graphics/scene_drawing.h"
#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_path_lines = 30'000, most_flashes = 600;

void add_paths(const Sandbox& sandbox, const Trace& trace, double until, double opacity, DrawList& list) {
    const Roster& roster = *sandbox.frame().bodies;
    const std::size_t end = trace.between(-infinity, until).second;
    for (const Sample::Body& last : end > 0 ? trace.samples()[end - 1].bodies : std::vector<Sample::Body>{}) {
        const auto index = roster.find(last.id);
        Vec3 head = last.centre;
        for (std::size_t i = end; index && i-- > 0 && list.lines.size() < most_path_lines;) {
            const Sample::Body* past = trace.samples()[i].find(last.id);
            if (past && (i == 0 || distance(head, past->centre) > 3 * sandbox.view.camera.pixel_size(head)))
                list.lines.push_back(
                    {std::exchange(head, past->centre), past->centre, {rgb(0.8 * roster[*index].colour, opacity), 2}});
        }
    }
}

void draw_paths(Sandbox& sandbox, DrawList& list) {
    add_paths(sandbox, sandbox.trace(), sandbox.frame().time, 1, list);
    for (const Trace& run : sandbox.earlier_traces())
        add_paths(sandbox, run, infinity, 0.25, list);
}

/// The interval is a whole number of ticks, so that every flash is at a true state.
void draw_flashes(const Sandbox& sandbox, DrawList& list) {
    const Frame& frame = sandbox.frame();
    const double interval = frame.setup->presentation.handout.flash;
    const std::int64_t ticks = std::max(1LL, std::llround(interval / frame.setup->world.physics.step));
    const auto& samples = sandbox.trace().samples();
    std::size_t room = most_flashes;
    for (auto sample = samples.rbegin(); sample != samples.rend() && room > 0; ++sample) {
        if (sample->tick % ticks != 0 || sample->tick >= frame.tick)
            continue;
        for (const Sample::Body& past : sample->bodies) {
            const auto index = frame.bodies->find(past.id);
            if (!index || room == 0 ||
                distance(past.pose.position, frame.states[*index].position) <
                    sandbox.view.camera.pixel_size(past.centre))
                continue;
            add_shape(list, (*frame.bodies)[*index].shape, past.pose, rgb((*frame.bodies)[*index].colour, 0.35));
            --room;
        }
    }
}

void flash_field(Sandbox& sandbox) {
    const double step = sandbox.frame().setup->world.physics.step;
    Presentation presentation = sandbox.frame().setup->presentation;
    double& interval = presentation.handout.flash;
    if (!ui::number_field("Flash every", interval, {"s", 0.005, step, 100}))
        return;
    interval = step * std::round(interval / step);
    sandbox.apply(SetPresentation{presentation});
}

struct EnergyBar {
    const char* name;
    double value;
    ImU32 colour;
};

/// The total is what was there at the start, with any work that has been done since.
std::vector<EnergyBar> energy_bars(const Frame& frame) {
    const Energy& energy = frame.totals.energy;
    const Accounts accounts = frame.accounts.value_or(Accounts{});
    return {{"motion", energy.translation, ui::colour::selection},
            {"spin", energy.rotation, ui::colour::warning},
            {"gravity", energy.gravity, ui::colour::axes[2]},
            {"springs", energy.springs, ui::colour::good},
            {"fields", energy.fields, IM_COL32(190, 130, 245, 255)},
            {"friction", accounts.friction, ui::colour::bad},
            {"drag", accounts.drag, ui::colour::bad},
            {"impacts", accounts.impacts, ui::colour::bad},
            {"total", energy.total() + accounts.lost(), ui::colour::text}};
}

class EnergyBars {
public:
    void draw(const Sandbox& sandbox) {
        constexpr double row = 19, name_width = 58, bar_width = 110, figure_width = 68, margin = 8;
        const std::vector<EnergyBar> bars = energy_bars(sandbox.frame());
        if (std::exchange(scene_, sandbox.scene_count()) != sandbox.scene_count() || sandbox.frame().tick == 0) {
            low_ = high_ = 0;
            seen_.assign(bars.size(), false);
        }
        for (const EnergyBar& bar : bars) {
            low_ = std::min(low_, bar.value);
            high_ = std::max(high_, bar.value);
        }
        const double noise = 1e-6 * (high_ - low_) + 1e-30;
        for (std::size_t k = 0; k < bars.size(); ++k)
            seen_[k] = seen_[k] || std::abs(bars[k].value) > noise || k == 0 || k + 1 == bars.size();

        ImDrawList& list = sandbox.view.canvas();
        const Vec2 size{name_width + bar_width + figure_width,
                        row * static_cast<double>(std::ranges::count(seen_, true))};
        Vec2 pen{sandbox.view.rect().max.x - size.x - 2 * margin,
                 sandbox.view.rect().min.y + (sandbox.view.fixed_side ? 2 * margin : 110)};
        ui::fill(list, {pen - margin, pen + size + margin}, ui::with_alpha(ui::colour::panel, 0.9), 8);
        sandbox.view.labels().keep_off({pen - margin, pen + size + margin});
        const auto x_of = [&](double value) {
            return pen.x + name_width + bar_width * (value - low_) / (high_ - low_ + 1e-300);
        };
        for (std::size_t k = 0; k < bars.size(); ++k) {
            const auto& [name, value, colour] = bars[k];
            if (!seen_[k])
                continue;
            const std::string figure = ui::quantity(value, "J", 4, noise);
            ui::draw_text(list, pen + Vec2{0, row / 2}, {0, 0.5}, name, ui::colour::muted, ui::Font::small);
            ui::fill(list, {{x_of(std::min(value, 0.0)), pen.y + 4}, {x_of(std::max(value, 0.0)) + 1, pen.y + row - 4}},
                     colour, 1);
            ui::draw_text(list, pen + Vec2{size.x, row / 2}, {1, 0.5}, figure, ui::colour::text, ui::Font::small);
            ui::mark(std::string{name} + " " + figure, {pen, pen + Vec2{size.x, row}});
            pen.y += row;
        }
    }

private:
    double low_ = 0, high_ = 0; ///< J, the extremes of this run.
    std::vector<bool> seen_;
    int scene_ = -1;
};

} // namespace

void add_run_overlays(Sandbox& sandbox) {
    auto& overlays = sandbox.features.overlays;
    overlays.push_back({.name = energy_overlay,
                        .explanation = "Where the energy is, and what friction, drag and impacts have taken",
                        .draw_flat = [bars = std::make_shared<EnergyBars>()](Sandbox& s) { bars->draw(s); }});
    overlays.push_back({.name = "Paths",
                        .explanation = "The whole way that bodies have come, and faintly that of earlier runs",
                        .draw = draw_paths});
    overlays.push_back({.name = "Stroboscope",
                        .explanation = "Shows the bodies as they were at even intervals",
                        .draw = draw_flashes,
                        .options = flash_field});
}

} // namespace carom::inline sandbox
