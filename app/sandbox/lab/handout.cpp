#include "app/sandbox/lab/choices.h"
#include "app/sandbox/lab/lab.h"
#include "app/sandbox/lab/meter_faces.h"
#include "app/ui/fields.h"
#include "app/ui/formula_link.h"
#include "app/ui/paint.h"
#include "app/ui/state.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr double figure_column = 66, room_for_arrows = 100, room_for_meter = 40; ///< Points.

std::string caption_of(const SceneParameter& parameter) {
    return parameter.label.empty() ? spoken(parameter.name) : printable(parameter.label);
}

bool is_slider(const SceneParameter& parameter) {
    return parameter.range && parameter.formula.empty();
}

void draw_sliders(Sandbox& sandbox) {
    const std::vector<SceneParameter>& before = sandbox.frame().setup->parameters;
    std::vector<SceneParameter> parameters = before;
    for (SceneParameter& parameter : parameters) {
        if (!is_slider(parameter))
            continue;
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 0});
        ui::note(caption_of(parameter));
        ImGui::PopStyleVar();
        ui::describe_next({.step = parameter.step});
        ui::slider_field(("##" + parameter.name).c_str(), parameter.value, parameter.range->first,
                         parameter.range->second, parameter.unit.c_str());
    }
    if (parameters != before)
        sandbox.apply(SetParameters{parameters});
}

/// A name, a figure and, for a measure, its theory.
using Readout = std::array<std::string, 3>;

/// Under the heads of the columns, if any has a theory.
std::vector<Readout> readouts_of(const Frame& frame) {
    const std::vector<SceneMeasure>& measures = frame.setup->measures;
    std::vector<Readout> rows;
    if (std::ranges::count(measures, "", &SceneMeasure::theory) < std::ssize(measures))
        rows.push_back({"", "measured", "theory"});
    for (std::size_t k = 0; k < measures.size(); ++k) {
        const auto [value, theory] = frame.measures[k];
        // A charge may well be smaller than the noise of other readings.
        const double noise = measures[k].unit == "C"    ? 0
                             : std::abs(theory) > 1e-12 ? std::min(1e-7, 1e-6 * std::abs(theory))
                                                        : 1e-7;
        rows.push_back({spoken(measures[k].name) + (measures[k].unit.empty() ? "" : ", " + printable(measures[k].unit)),
                        ui::quantity(value, {}, 4, noise),
                        measures[k].theory.empty() ? "" : ui::quantity(theory, {}, 4, noise)});
    }
    return rows;
}

double figures_width(std::span<const Readout> rows) {
    return figure_column * (std::ranges::any_of(rows, [](const Readout& row) { return !row[2].empty(); }) ? 2 : 1);
}

/// The figures go in the right `width` of the rectangle. One that is too long for its column is set smaller.
void draw_readout(ImDrawList& list, Rect rect, double width, const Readout& row) {
    const Rect figures = rect.take_right(width);
    list.AddText(nullptr, 0, to_imgui(rect.min), ui::colour::muted, row[0].c_str(), nullptr,
                 static_cast<float>(rect.size().x));
    for (const std::size_t k : {1U, 2U}) {
        const bool heads = row[0].empty(), stands_out = k == 1 && !heads;
        const bool small = heads || ui::text_size(row[k], ui::Font::strong).x > figure_column - 6;
        ui::draw_text(list, {figures.min.x + static_cast<double>(k) * figure_column, rect.min.y + 8}, {1, 0.5}, row[k],
                      stands_out ? ui::colour::text : ui::colour::muted,
                      small        ? ui::Font::small
                      : stands_out ? ui::Font::strong
                                   : ui::Font::body);
    }
}

void draw_readings(const Frame& frame) {
    const std::vector<Readout> rows = readouts_of(frame);
    const double width = figures_width(rows);
    for (const Readout& row : rows) {
        const double height =
            ImGui::CalcTextSize(row[0].c_str(), nullptr, false, static_cast<float>(ui::room().x - width)).y;
        ImGui::Dummy(to_imgui({ui::room().x, std::max(height, 18.0)}));
        ui::mark(row[0] + " | " + row[1] + (width > figure_column ? " | " + row[2] : ""));
        draw_readout(*ImGui::GetWindowDrawList(), ui::item_rect(), width, row);
    }
}

/// The places in the view of the bodies that move, with room for their diagrams, and of the meters.
std::vector<Rect> worth_seeing(const Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    const View& view = sandbox.view;
    const Presentation& shown = frame.setup->presentation;
    std::vector<Rect> places;
    const auto add = [&](const Vec3& point, double metres, double points) {
        const double half = metres / view.camera.pixel_size(point) + points;
        if (const auto centre = view.project(point))
            places.push_back({*centre - half, *centre + half});
    };
    for (std::size_t index = 0; index < frame.states.size(); ++index) {
        const LiveBody& body = (*frame.bodies)[index];
        const std::string& name = body.description.name;
        const bool has_arrows =
            std::ranges::count(shown.handout.diagrams, name) + std::ranges::count(sandbox.selection.names(), name) > 0;
        if (body.description.motion != Motion::fixed && body.shape->kind() != ShapeKind::plane)
            add(frame.states[index].position, body.shape->reach(), has_arrows ? room_for_arrows : 0);
    }
    for (const Meter& meter : shown.meters)
        for (const Vec3& place : places_of(meter, frame))
            add(place, 0, room_for_meter);
    return places;
}

/// Where a card of this size hides least. It leaves its `corner` only for a much better one, so as not to flit about.
Rect place_card(const Sandbox& sandbox, const Vec2& size, std::size_t& corner) {
    const Rect& whole = sandbox.view.rect();
    const Vec2 low = whole.min + Vec2{35, 9}, high = whole.max - Vec2{9, 24} - size;
    std::vector<Vec2> corners{low, {low.x, high.y}, high};
    if (!sandbox.overlay_on(energy_overlay))
        corners.emplace_back(high.x, low.y);
    std::vector<double> hidden(corners.size());
    for (const Rect& place : worth_seeing(sandbox))
        for (std::size_t k = 0; k < corners.size(); ++k) {
            const Vec2 common = glm::min(corners[k] + size, place.max) - glm::max(corners[k], place.min);
            hidden[k] += std::max(common.x, 0.0) * std::max(common.y, 0.0);
        }
    const auto least = std::ranges::min_element(hidden);
    if (corner >= corners.size() || *least < 0.5 * hidden[corner])
        corner = static_cast<std::size_t>(least - hidden.begin());
    return {corners[corner], corners[corner] + size};
}

} // namespace

bool has_handout(const Sandbox& sandbox) {
    const SceneSetup& setup = *sandbox.frame().setup;
    return sandbox.locked || !setup.presentation.handout.question.empty() || !setup.measures.empty() ||
           std::ranges::any_of(setup.parameters, is_slider);
}

void draw_handout(Sandbox& sandbox) {
    const Presentation& presentation = sandbox.frame().setup->presentation;
    if (!presentation.title.empty())
        ui::text(printable(presentation.title), ui::colour::text, ui::Font::title);
    if (!presentation.handout.question.empty())
        ui::text(presentation.handout.question);
    ImGui::Spacing();
    draw_sliders(sandbox);
    ImGui::Spacing();
    draw_readings(sandbox.frame());
}

void draw_handout_buttons(Sandbox& sandbox, double width) {
    const double half = (width - 6) / 2;
    if (sandbox.presenting)
        return;
    sandbox.presenting = ui::button("Present", ui::icon::frame, ui::Look::quiet, half);
    ui::tooltip("Fills the screen, with large text", "F5");
    if (!sandbox.frame().setup->presentation.handout.locked)
        return;
    ImGui::SameLine();
    if (ui::button(sandbox.locked ? "Unlock" : "Lock", ui::icon::pencil, ui::Look::quiet, half))
        sandbox.locked = !sandbox.locked;
    ui::tooltip("Shows or puts away the tools and the panels");
}

void draw_readouts_on_view(Sandbox& sandbox, std::size_t& corner) {
    constexpr double line = 20, margin = 9;
    const Frame& frame = sandbox.frame();
    if (frame.measures.empty())
        return;
    std::vector<Readout> rows{{"time, s", ui::quantity(frame.time), ""}};
    for (const SceneParameter& parameter : frame.setup->parameters)
        if (is_slider(parameter))
            rows.push_back({caption_of(parameter) + (parameter.unit.empty() ? "" : ", " + printable(parameter.unit)),
                            ui::quantity(parameter.value, {}, 4, 0), ""});
    std::ranges::move(readouts_of(frame), std::back_inserter(rows));
    const double figures = figures_width(rows);
    Vec2 size{0, line * static_cast<double>(rows.size()) - 4};
    for (const Readout& row : rows)
        size.x = std::max(size.x, ui::text_size(row[0]).x + 4 + figures);
    const View& view = sandbox.view;
    // In a small picture they would hide the scene.
    if (6 * size.x * size.y > view.rect().size().x * view.rect().size().y)
        return;
    const Rect plate = place_card(sandbox, size + 2 * margin, corner);
    ui::fill(view.canvas(), plate, ui::with_alpha(ui::colour::panel, 0.93), 8);
    view.labels().keep_off(plate);
    Rect card{plate.min + margin, plate.max - margin};
    for (const Readout& row : rows)
        draw_readout(view.canvas(), card.take_top(line), figures, row);
}

} // namespace carom::inline sandbox
