#include "app/sandbox/core/placing.h"
#include "app/sandbox/lab/choices.h"
#include "app/sandbox/lab/lab.h"
#include "app/ui/dialog.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr ImU32 meter_colour = IM_COL32(150, 40, 200, 255), gate_colour = IM_COL32(220, 40, 60, 255);
constexpr double centre_snap = 10, arc_radius = 38; ///< Points.

/// Fewer than its pins if a body is gone.
std::vector<Vec3> places_of(const Meter& meter, const Frame& frame) {
    std::vector<Vec3> places;
    for (const MeterPin& pin : meter.pins)
        if (const auto index = frame.bodies->find(pin.body); index || pin.body.empty())
            places.push_back(index ? frame.states[*index].pose().to_world(pin.point) : pin.point);
    return places;
}

void draw_angle(const View& view, const Vec3& corner, const Vec3& u, const Vec3& v, const std::string& prefix) {
    const Vec3 axis = cross(u, v);
    const double angle = std::atan2(length(axis), dot(u, v)), radius = arc_radius * view.camera.pixel_size(corner);
    std::vector<Vec3> arc;
    for (int k = 0; k <= 24 && length(axis) > 0; ++k)
        arc.push_back(corner + radius * (from_rotation_vector(k * angle / 24 * normalize(axis)) * normalize(u)));
    view.path(arc, meter_colour, 2);
    view.label(corner, prefix + ui::quantity(angle * 180 / pi) + "°");
}

void draw_meter(const Sandbox& sandbox, const Meter& meter) {
    const View& view = sandbox.view;
    const std::vector<Vec3> places = places_of(meter, sandbox.frame());
    const ImU32 colour = meter.kind == MeterKind::gate ? gate_colour : meter_colour;
    view.path(places, colour, 1.6);
    for (const Vec3& place : places)
        view.dot(place, colour, 4);
    if (places.size() < pin_count(meter.kind))
        return;
    const std::string prefix = meter.label.empty() ? "" : printable(meter.label) + " ";
    if (meter.kind == MeterKind::protractor)
        draw_angle(view, places[1], places[0] - places[1], places[2] - places[1], prefix);
    else if (meter.kind == MeterKind::ruler)
        view.label(0.5 * (places[0] + places[1]), prefix + ui::quantity(distance(places[0], places[1]), "m"));
    else if (!meter.label.empty())
        view.label(places[0].y > places[1].y ? places[0] : places[1], printable(meter.label));
}

/// Adds the time and the speed at which the body's centre first crosses the plane through the gate, and the time
/// since the gate before.
std::vector<SceneMeasure> with_gate_measures(const Sandbox& sandbox, const Meter& gate, std::size_t body,
                                             const std::string& earlier) {
    const Frame& frame = sandbox.frame();
    const Vec3 from = gate.pins[0].point, start = (*frame.bodies)[body].description.state.position;
    Vec3 normal = tidied(normalize(cross(gate.pins[1].point - from, sandbox.view.camera.forward())));
    normal *= dot(start - from, normal) > 0 ? -1 : 1;
    const std::string own = spelled_name((*frame.bodies)[body].description.name);
    std::string beyond = format_number(tidied(Vec3{-dot(from, normal)}).x);
    for (int axis = 0; axis < 3; ++axis)
        if (normal[axis] != 0)
            beyond += fmt::format(" + {} * {}.centre.{}", format_number(normal[axis]), own, "xyz"[axis]);
    std::vector<SceneMeasure> measures = frame.setup->measures;
    measures.push_back({gate.label + "_time", "t", "s", "", beyond, Keep::first});
    measures.push_back({gate.label + "_speed", own + ".speed", "m/s", "", beyond, Keep::first});
    if (find_named(measures, earlier + "_time"))
        measures.push_back(
            {free_reading_name(*frame.setup, "stopwatch"), fmt::format("{}_time - {}_time", gate.label, earlier), "s"});
    return measures;
}

class MeterTool {
public:
    void use(Sandbox& sandbox) {
        const Pointer& pointer = sandbox.view.pointer();
        sandbox.shell.hints = {{"Click", "put a pin here"}};
        if (!draft_.pins.empty() && sandbox.shell.keys.pressed("Escape"))
            leave();
        if (!pointer.over)
            return draw_meter(sandbox, draft_);
        Meter shown = draft_;
        shown.pins.push_back(pin_at_pointer(sandbox));
        draw_meter(sandbox, shown);
        if (!pointer.clicked() || (!draft_.pins.empty() && draft_.pins.back() == shown.pins.back()))
            return;
        draft_ = shown;
        if (draft_.pins.size() == pin_count(draft_.kind))
            keep(sandbox, std::exchange(draft_, {draft_.kind}));
    }

    void options(Sandbox& sandbox) {
        if (int kind = static_cast<int>(draft_.kind);
            ui::choice_field("Meter", kind, {"Ruler", "Protractor", "Light gate"}))
            draft_ = {static_cast<MeterKind>(kind)};
        ui::note(draft_.kind == MeterKind::ruler ? "Click its two ends. A pin on a body moves with it."
                 : draft_.kind == MeterKind::protractor
                     ? "Click one arm's end, the corner, and the other arm's end."
                     : "Select a body, and click the gate's two ends. A second gate starts a stopwatch.");
        Presentation presentation = sandbox.frame().setup->presentation;
        if (!presentation.meters.empty() && ui::button("Remove the last", ui::icon::trash, ui::Look::plain, -1)) {
            presentation.meters.pop_back();
            sandbox.apply(SetPresentation{presentation});
        }
    }

    void leave() { draft_.pins.clear(); }

private:
    MeterPin pin_at_pointer(const Sandbox& sandbox) const {
        const View& view = sandbox.view;
        const Frame& frame = sandbox.frame();
        const auto index = sandbox.hovered() ? frame.bodies->find(sandbox.hovered()->body) : std::nullopt;
        if (index && draft_.kind != MeterKind::gate && (*frame.bodies)[*index].in_document) {
            const Vec3 centre = centre_of_mass(frame, *index);
            const bool snaps =
                distance(view.project(centre).value_or(Vec2{infinity}), view.pointer().position) < centre_snap;
            return {sandbox.hovered()->body, tidied(frame.states[*index].pose().to_local(
                                                 snaps ? centre : level_with(view, sandbox.hovered()->point, centre)))};
        }
        const std::vector<Vec3> placed = places_of(draft_, frame);
        if (placed.empty() && !view.fixed_side)
            return {"", tidied(spot_under_pointer(sandbox).point)};
        const Vec3 depth = placed.empty() ? Vec3{0} : placed[0];
        return {"", tidied(snapped(sandbox, level_with(view, view.pointer_in_view_plane(depth), depth)))};
    }

    static void keep(Sandbox& sandbox, Meter meter) {
        const SceneSetup& setup = *sandbox.frame().setup;
        const std::uint64_t gesture = sandbox.new_gesture();
        if (meter.kind == MeterKind::gate) {
            if (!sandbox.active_body())
                return sandbox.shell.messages.info("Select the body that the gate is to time.");
            std::uint64_t number = 0;
            meter.label = numbered_name("gate", number, [&](const std::string& name) {
                return find_named(setup.measures, name + "_time") != nullptr;
            });
            sandbox.apply_in_gesture(SetMeasures{with_gate_measures(sandbox, meter, *sandbox.active_body(),
                                                                    "gate" + std::to_string(number - 1)),
                                                 setup.measures},
                                     gesture);
        }
        Presentation presentation = setup.presentation;
        presentation.meters.push_back(meter);
        sandbox.apply_in_gesture(SetPresentation{presentation}, gesture);
    }

    Meter draft_;
};

} // namespace

void add_meters(Sandbox& sandbox) {
    const auto tool = std::make_shared<MeterTool>();
    sandbox.features.tools.push_back({.name = "Meters",
                                      .icon = ui::icon::clock,
                                      .shortcut = "Shift+M",
                                      .use = [tool](Sandbox& s) { tool->use(s); },
                                      .options = [tool](Sandbox& s) { tool->options(s); },
                                      .leave = [tool](Sandbox&) { tool->leave(); }});
    sandbox.features.annotations.emplace_back([](Sandbox& s) {
        for (const Meter& meter : s.frame().setup->presentation.meters)
            draw_meter(s, meter);
    });
}

} // namespace carom::inline sandbox
