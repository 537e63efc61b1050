#include "app/sandbox/core/editing.h"

#include "app/sandbox/core/placing.h"
#include "scenes/document/readings.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

/// The selected bodies, with the joints, forces and pairs that lie wholly among them.
Scene selected_part(const Sandbox& sandbox) {
    Scene part;
    part.bodies = selected_bodies(sandbox);
    const Selection& selection = sandbox.selection;
    for (const SceneJoint& joint : sandbox.frame().setup->joints)
        if (joint.kind == JointKind::gear ||
            (selection.contains(joint.a) && (joint.b.empty() || selection.contains(joint.b))))
            part.joints.push_back(joint);
    drop_loose_gears(part.joints);
    for (const SceneForce& force : sandbox.frame().setup->forces)
        if (selection.contains(force.body))
            part.forces.push_back(force);
    for (const ScenePair& pair : sandbox.frame().setup->pairs)
        if (selection.contains(pair.a) && selection.contains(pair.b))
            part.pairs.push_back(pair);
    return part;
}

void add_shifted(Sandbox& sandbox, Scene part, const Vec3& offset) {
    for (SceneBody& body : part.bodies)
        body.state.position += offset;
    for (SceneJoint& joint : part.joints) {
        if (joint.b.empty() && joint.kind != JointKind::gear)
            joint.anchor_b += offset;
        if (joint.kind == JointKind::pulley)
            joint.over = {joint.over[0] + offset, joint.over[1] + offset};
    }
    if (!part.bodies.empty())
        sandbox.add_bodies(
            {std::move(part.bodies), std::move(part.joints), std::move(part.pairs), std::move(part.forces)});
}

Vec3 offset_beside(const Sandbox& sandbox, const Scene& part) {
    const Aabb box = bounds_of(part.bodies);
    const Vec3 right = rightward_axis(sandbox.view.camera);
    return box.empty() ? Vec3{0} : 1.1 * box.size() * right;
}

} // namespace

std::vector<SceneBody> selected_bodies(const Sandbox& sandbox) {
    std::vector<SceneBody> bodies;
    for (const std::size_t index : sandbox.selected())
        bodies.push_back(sandbox.frame().body(index));
    return bodies;
}

void edit_selection(Sandbox& sandbox, const std::function<void(SceneBody&)>& change) {
    EditBodies command;
    for (const SceneBody& body : selected_bodies(sandbox)) {
        SceneBody changed = body;
        change(changed);
        if (changed != body)
            command.edits.push_back({body.name, std::move(changed), body});
    }
    if (!command.edits.empty())
        sandbox.apply(std::move(command));
}

SceneBody resized(SceneBody body, const Vec3& factor) {
    const double even = std::max({factor.x, factor.y, factor.z},
                                 [](double a, double b) { return std::abs(std::log(a)) < std::abs(std::log(b)); });
    // A round shape stays round, and takes whichever of its widths has changed more.
    const double across = std::abs(std::log(factor.x)) > std::abs(std::log(factor.z)) ? factor.x : factor.z;
    ShapeSpec& shape = body.shape;
    const double before = shape.form == ShapeForm::capsule ? make_shape(shape)->volume_properties().volume : 1;
    Vec3 applied{even};
    if (shape.form == ShapeForm::box) {
        shape.size *= applied = factor;
    } else if (has_height(shape.form)) {
        applied = {across, factor.y, across};
        shape.radius *= across;
        shape.height *= factor.y;
    } else if (shape.form == ShapeForm::sphere) {
        shape.radius *= even;
    } else if (shape.form != ShapeForm::plane) {
        shape.scale *= even;
    }
    if (body.mass)
        *body.mass *= shape.form == ShapeForm::capsule ? make_shape(shape)->volume_properties().volume / before
                                                       : applied.x * applied.y * applied.z;
    return body;
}

StateChange DraggedAxes::move(const SceneBody& body, const Vec3& position) {
    // Turning an axis or a view leaves a trace of the other axes in it.
    const Vec3 shift = abs(position - body.state.position);
    const double noise = 1e-9 * length(shift) + 1e-14 * length(position);
    axes_ = axes_ || glm::greaterThan(shift, Vec3{noise});
    return {.name = body.name, .position = any(axes_) ? std::optional(position) : std::nullopt, .axes = axes_};
}

void select_all(Sandbox& sandbox) {
    const Roster& roster = *sandbox.frame().bodies;
    sandbox.selection.clear();
    for (std::size_t i = 0; i < roster.size(); ++i)
        if (roster[i].description.shape.form != ShapeForm::plane)
            sandbox.selection.add(roster[i].description.name);
}

void delete_selection(Sandbox& sandbox) {
    if (sandbox.active_body())
        sandbox.apply(RemoveBodies{sandbox.selection.names()});
    sandbox.selection.clear();
}

void duplicate_selection(Sandbox& sandbox) {
    const Scene part = selected_part(sandbox);
    add_shifted(sandbox, part, offset_beside(sandbox, part));
}

void copy_selection(Sandbox& sandbox) {
    Scene part = selected_part(sandbox);
    if (part.bodies.empty())
        return;
    if (!part.forces.empty()) {
        part.parameters = sandbox.frame().setup->parameters;
        drop_broken_formulas(part, [&](const std::string& name) { return sandbox.selection.contains(name); });
    }
    ImGui::SetClipboardText(scene_text(part).c_str());
    sandbox.shell.messages.info("Copied " + counted(part.bodies.size(), "body", "bodies"));
}

void paste(Sandbox& sandbox) {
    const char* text = ImGui::GetClipboardText();
    if (text == nullptr || std::string_view(text).find("body") == std::string_view::npos)
        return sandbox.shell.messages.info("The clipboard holds no bodies");
    const auto spot = sandbox.view.pointer().over ? std::optional(spot_under_pointer(sandbox)) : std::nullopt;
    // Reading may bake solids, which takes a while.
    sandbox.shell.jobs.start("Pasting", [&sandbox, spot, copied = std::string(text)](Progress&) {
        return [&sandbox, spot, part = parse_scene(copied, "clipboard")] {
            add_shifted(sandbox, part, spot ? offset_to_rest(part.bodies, *spot) : offset_beside(sandbox, part));
        };
    });
}

void toggle_following(Sandbox& sandbox) {
    const auto active = sandbox.active_body();
    const std::string name = active ? (*sandbox.frame().bodies)[*active].description.name : "";
    sandbox.followed = sandbox.followed == name ? "" : name;
}

} // namespace carom::inline sandbox
