#include "app/sandbox/control/pendulum_fields.h"

#include "app/sandbox/core/scene_formulas.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr std::string_view swing_opening = ") * sin(radians(";

/// The angle in a formula for x that tie_pendulum has written, unless it is a plain number.
std::string swing_formula(const std::string& along_x) {
    const std::size_t found = along_x.rfind(swing_opening), start = found + swing_opening.size();
    if (found == std::string::npos || !along_x.ends_with("))"))
        return {};
    const std::string angle = along_x.substr(start, along_x.size() - start - 2);
    return parse_number(angle) ? "" : angle;
}

/// `origin` is where the body would be on a string of no length.
void tie_pendulum(Sandbox& sandbox, const SceneJoint& joint, const Vec3& origin, const std::string& length,
                  const std::string& swing) {
    const std::uint64_t gesture = sandbox.new_gesture();
    const std::string places[] = {fmt::format("{} + ({}) * sin(radians({}))", format_number(origin.x), length, swing),
                                  fmt::format("{} - ({}) * cos(radians({}))", format_number(origin.y), length, swing),
                                  format_number(origin.z)};
    sandbox.apply_in_gesture(SetFormula{"joint", joint.name, "length", {}, length}, gesture);
    for (const int axis : {0, 1, 2})
        sandbox.apply_in_gesture(SetFormula{"body", joint.a, "position", axis, places[axis]}, gesture);
}

} // namespace

void draw_pendulum_fields(Sandbox& sandbox, const SceneJoint& joint, const JointView& ends) {
    const Frame& frame = sandbox.frame();
    const std::size_t index = *frame.bodies->find(joint.a);
    const Vec3 arm = ends.anchor_a - ends.anchor_b, start = (*frame.bodies)[index].description.state.position;
    const Vec3 origin = frame.states[index].position - arm;
    // In the upright plane that it hangs in.
    const Vec3 aside = std::abs(arm.z) <= 1e-9 * length(arm) ? Vec3{1, 0, 0} : normalize(Vec3{arm.x, 0, arm.z});
    double span = ends.length, angle = std::atan2(dot(arm, aside), -arm.y) * 180 / pi;

    const std::string span_formula = SceneFormulas(sandbox, "joint", joint.name).written("length", {}, span);
    SceneFormulas link(sandbox, "body", joint.a);
    const std::string angle_formula = swing_formula(link.written("position", 0, start.x));
    const auto tie = [&](const std::string& key, const std::string& text) {
        const auto text_of = [&](const char* own, const std::string& formula, double value) {
            return key == own ? text : formula.empty() ? fmt::format("{:.10g}", value) : formula;
        };
        const Vec3 anchor = (*frame.bodies)[index].description.state.orientation * joint.anchor_a;
        tie_pendulum(sandbox, joint, tidied(ends.anchor_b - anchor), text_of("length", span_formula, span),
                     text_of("swing", angle_formula, angle));
    };
    link.written = [&](const std::string& key, auto, double) { return key == "length" ? span_formula : angle_formula; };
    link.set = [&](const std::string& key, auto, const std::string& text) { tie(key, text); };

    ui::describe_next({"length"});
    const bool resized = ui::number_field("Length", span, {"m", 0.005, 0});
    ui::describe_next({"swing"});
    const bool swung = ui::number_field("Swing", angle, {"°", 0.5});
    ui::tooltip("The angle from the plumb line");
    if (!resized && !swung)
        return;
    if (!span_formula.empty() || !angle_formula.empty())
        return tie({}, {});

    // A drag is one gesture already.
    const std::uint64_t gesture = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? 0 : sandbox.new_gesture();
    const auto send = [&](Command command) {
        gesture == 0 ? sandbox.apply(std::move(command)) : sandbox.apply_in_gesture(std::move(command), gesture);
    };
    // A rope that is made longer goes slack.
    if (swung || joint.kind == JointKind::rod || span < length(arm))
        send(SetStates{{{joint.a, origin + span * (std::sin(angle * pi / 180) * aside -
                                                   Vec3{0, std::cos(angle * pi / 180), 0})}}});
    if (resized) {
        SceneJoint changed = joint;
        changed.length = span;
        send(SetJoint{changed, joint});
    }
}

} // namespace carom::inline sandbox
