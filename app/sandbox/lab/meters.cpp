#include "app/sandbox/core/placing.h"
#include "app/sandbox/lab/choices.h"
#include "app/sandbox/lab/lab.h"
#include "app/sandbox/lab/meter_faces.h"
#include "app/ui/dialog.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr double centre_snap = 10; ///< Points.
/// A new spring balance stretches by this share of its length under its body's weight.
constexpr double balance_sag = 0.15;

/// A spring that comes to rest without swinging.
SceneJoint balance_spring(const Frame& frame, std::span<const MeterPin> pins, double span) {
    for (const std::size_t own : {0U, 1U}) {
        const auto index = frame.bodies->find(pins[own].body);
        if (!index || (*frame.bodies)[*index].description.motion != Motion::dynamic)
            continue;
        const double mass = (*frame.bodies)[*index].mass.mass, stiffness = 9.81 * mass / (balance_sag * span);
        return {.kind = JointKind::spring,
                .a = pins[own].body,
                .b = pins[1 - own].body,
                .anchor_a = pins[own].point,
                .anchor_b = pins[1 - own].point,
                .stiffness = stiffness,
                .damping = 2 * std::sqrt(stiffness * mass)};
    }
    throw Error{"A spring balance needs a dynamic body at one end."};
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
        constexpr const char* advice[] = {
            "Click its two ends. A pin on a body moves with it.",
            "Click one arm's end, the corner, and the other arm's end.",
            "Select a body, and click the gate's two ends. A second gate times the way from the first.",
            "Click where it is to lie. A click on it stops it, and another starts it from zero.",
            "Click a body, and where it is to hang from. Or click both ends of a rope, rod or spring."};
        const std::vector<std::string> names{"Ruler", "Protractor", "Light gate", "Stopwatch", "Spring balance"};
        if (int kind = static_cast<int>(draft_.kind); ui::choice_box("Meter", kind, names, ui::room().x))
            draft_ = {static_cast<MeterKind>(kind)};
        ui::note(advice[static_cast<std::size_t>(draft_.kind)]);
        Presentation presentation = sandbox.frame().setup->presentation;
        std::vector<std::string> placed;
        for (const Meter& meter : presentation.meters)
            placed.push_back(fmt::format("{}. {}", placed.size() + 1,
                                         meter.label.empty() ? names[static_cast<std::size_t>(meter.kind)]
                                                             : printable(meter.label)));
        if (int chosen = -1;
            !placed.empty() && ui::choice_box("Remove a meter", chosen, placed, ui::room().x, "Remove a meter…")) {
            presentation.meters.erase(presentation.meters.begin() + chosen);
            sandbox.apply(SetPresentation{presentation});
        }
    }

    void leave() { draft_.pins.clear(); }

private:
    MeterPin pin_at_pointer(const Sandbox& sandbox) const {
        const View& view = sandbox.view;
        const Frame& frame = sandbox.frame();
        for (std::size_t k = 0; k < frame.joints.size() && draft_.kind != MeterKind::gate; ++k) {
            const SceneJoint& joint = frame.setup->joints[k];
            const auto is_near = [&](const Vec3& place) {
                return has_length(joint.kind) &&
                       distance(view.project(place).value_or(Vec2{infinity}), view.pointer().position) < centre_snap;
            };
            if (is_near(frame.joints[k].anchor_a))
                return {joint.a, joint.anchor_a};
            if (is_near(frame.joints[k].anchor_b))
                return {joint.b, joint.anchor_b};
        }
        const auto index = sandbox.hovered() ? frame.bodies->find(sandbox.hovered()->body) : std::nullopt;
        if (index && draft_.kind != MeterKind::gate && draft_.kind != MeterKind::stopwatch &&
            (*frame.bodies)[*index].in_document) {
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
        if (meter.kind == MeterKind::balance && !joint_of(meter, sandbox.frame())) {
            const std::vector<Vec3> ends = places_of(meter, sandbox.frame());
            sandbox.apply_in_gesture(SetJoint{balance_spring(sandbox.frame(), meter.pins, distance(ends[0], ends[1]))},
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
    add_meter_faces(sandbox);
}

} // namespace carom::inline sandbox
