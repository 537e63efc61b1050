#include "app/graphics/scene_drawing.h"
#include "app/sandbox/control/control.h"
#include "app/sandbox/control/forms.h"
#include "app/sandbox/core/sandbox.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

/// Encounters come most urgent first, and more than a few would bury the scene.
constexpr std::size_t most_drawn = 6;

ImU32 tint_of(const Encounter& encounter) {
    return encounter.impact_time ? ui::colour::bad : encounter.alarm ? ui::colour::warning : ui::colour::text;
}

std::string kind_of(const Encounter& encounter) {
    return encounter.kind == EncounterKind::none ? "" : caption_of(word_for(encounter.kind));
}

std::string seconds(double time) {
    return fmt::format("{:.1f} s", time);
}

/// Calls visit(encounter, index of a, index of b) for those that deserve a place in the view.
template <class Visit>
void for_each_drawn(const Frame& frame, const Visit& visit) {
    std::size_t drawn = 0;
    for (const Encounter& encounter : frame.encounters) {
        const auto a = frame.bodies->find(encounter.a), b = frame.bodies->find(encounter.b);
        if (a && b && encounter.closest_time > 0 && (encounter.alarm || drawn == 0) && drawn++ < most_drawn)
            visit(encounter, *a, *b);
    }
}

/// Ghosts of the two bodies where they will be nearest, and the ways there.
void draw_ghosts(Sandbox& sandbox, DrawList& list) {
    const Frame& frame = sandbox.frame();
    for_each_drawn(frame, [&](const Encounter& encounter, std::size_t a, std::size_t b) {
        const std::uint32_t colour = encounter.impact_time ? 0xe5383b : encounter.alarm ? 0xf29d0b : 0x56677f;
        for (const auto& [index, then] : {std::pair{a, encounter.closest_a}, {b, encounter.closest_b}}) {
            const BodyState& state = frame.states[index];
            const ShapePtr& shape = (*frame.bodies)[index].shape;
            if (state.position == then || shape->kind() == ShapeKind::plane)
                continue;
            add_shape(list, shape, {then, state.orientation}, rgb(colour, 0.3));
            list.add_dashed_line(state.position, then, 12, {rgb(colour), 2, true});
        }
        list.lines.push_back({encounter.closest_a, encounter.closest_b, {rgb(colour), 2, true}});
    });
}

void draw_labels(Sandbox& sandbox) {
    for_each_drawn(sandbox.frame(), [&](const Encounter& encounter, std::size_t watched, std::size_t) {
        const double reach = (*sandbox.frame().bodies)[watched].shape->reach();
        const Vec3 clear_of_it = (std::isfinite(reach) ? reach : 0) * sandbox.view.camera.up();
        const std::string kind = kind_of(encounter);
        const std::string outcome =
            encounter.impact_time ? "impact in " + seconds(*encounter.impact_time)
                                  : fmt::format("{} apart in {}", ui::quantity(encounter.closest_distance, "m", 2),
                                                seconds(encounter.closest_time));
        sandbox.view.label(0.5 * (encounter.closest_a + encounter.closest_b) + clear_of_it,
                           kind.empty() ? caption_of(outcome) : kind + ": " + outcome, tint_of(encounter));
    });
}

bool draw_table_row(const char* name, const std::array<std::string, 6>& cells, ImU32 tint, ui::Font face) {
    constexpr std::array<double, 7> edges{0, 0.27, 0.43, 0.57, 0.71, 0.86, 1};
    const ui::Area area(name, {ui::room().x, 20});
    if (area.hovered && face == ui::Font::body)
        ui::fill(area.list, area.rect, ui::colour::field);
    const double width = area.rect.size().x - 12;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const bool is_number = i >= 2;
        ui::draw_text(area.list, {area.rect.min.x + 6 + width * edges[is_number ? i + 1 : i], area.rect.centre().y},
                      {is_number ? 1 : 0, 0.5}, ui::elided(cells[i], width * (edges[i + 1] - edges[i])), tint, face);
    }
    return area.clicked;
}

void draw_table(Sandbox& sandbox) {
    const std::vector<Encounter>& encounters = sandbox.frame().encounters;
    draw_table_row("Encounters", {"Bodies", "Encounter", "Gap now", "Least gap", "Nearest in", "Impact in"},
                   ui::colour::muted, ui::Font::small);
    const Column rows("rows", 0);
    if (encounters.empty())
        ui::note("Select a body and watch it, to see how near the others will come if all carry on as they are.");
    ui::for_visible_rows(static_cast<int>(encounters.size()), [&](int row) {
        const Encounter& e = encounters[row];
        const std::string pair = e.a + ", " + e.b;
        if (draw_table_row(
                pair.c_str(),
                {pair, kind_of(e), ui::quantity(e.distance, "m", 3), ui::quantity(e.closest_distance, "m", 3),
                 e.closest_time > 0 ? seconds(e.closest_time) : "now", e.impact_time ? seconds(*e.impact_time) : "-"},
                tint_of(e), ui::Font::body))
            sandbox.selection.set({e.a, e.b});
    });
}

/// The latest selected body, against the others that are selected or else against all.
RiskWatch watch_for_selection(const Sandbox& sandbox, std::size_t active) {
    const LiveBody& body = (*sandbox.frame().bodies)[active];
    RiskWatch watch{.body = body.description.name, .others = sandbox.selection.names()};
    std::erase(watch.others, watch.body);
    if (std::isfinite(body.shape->reach()))
        watch.distance = std::pow(10, std::round(std::log10(body.shape->reach())));
    return watch;
}

void draw_watches(Sandbox& sandbox) {
    std::vector<RiskWatch> watches = sandbox.frame().setup->watches;
    bool changed = false;
    for (std::size_t row = 0; row < watches.size(); ++row) {
        RiskWatch& watch = watches[row];
        const RowScope scope(row);
        const double right = ImGui::GetCursorPosX() + ui::room().x - ui::row_height;
        const std::string others = watch.others.empty()       ? "all"
                                   : watch.others.size() == 1 ? watch.others.front()
                                                              : fmt::format("{} others", watch.others.size());
        ui::label(ui::elided(watch.body + " and " + others, ui::room().x - 40), ui::colour::text, ui::Font::strong);
        ImGui::SameLine(static_cast<float>(right));
        const bool removed = ui::icon_button("Stop watching", ui::icon::close, {}, false, ui::row_height);
        changed |= ui::number_field("Warn within", watch.distance, {"m", 0.02, 0});
        changed |= ui::number_field("Look ahead", watch.horizon, {"s", 0.2, 0.1});
        if (removed) {
            watches.erase(watches.begin() + static_cast<std::ptrdiff_t>(row));
            return sandbox.apply(SetWatches{std::move(watches)});
        }
    }
    const auto active = sandbox.active_body();
    ImGui::BeginDisabled(!active);
    if (ui::button("Watch the selection", ui::icon::target, ui::Look::plain, -1) && active) {
        const RiskWatch fresh = watch_for_selection(sandbox, *active);
        std::erase_if(watches, [&](const RiskWatch& watch) { return watch.body == fresh.body; });
        watches.push_back(fresh);
        changed = true;
    }
    ImGui::EndDisabled();
    if (changed)
        sandbox.apply(SetWatches{std::move(watches)});
}

void draw_panel(Sandbox& sandbox) {
    {
        const Column column("watches", 220);
        draw_watches(sandbox);
    }
    const Column column("encounters", 0);
    draw_table(sandbox);
}

} // namespace

void add_collision_risk(Sandbox& sandbox) {
    sandbox.features.panels.push_back({"Risk", ui::icon::target, PanelFeature::Place::bottom, draw_panel});
    sandbox.features.overlays.push_back({.name = "Collision risk",
                                         .explanation = "Where and when watched bodies will come nearest to others.",
                                         .on_at_first = true,
                                         .draw = draw_ghosts,
                                         .draw_flat = draw_labels});
}

} // namespace carom::inline sandbox
