#include "app/sandbox/core/editing.h"
#include "app/sandbox/tools/body_drag.h"
#include "app/sandbox/tools/tools.h"
#include "app/sandbox/tools/velocity_drag.h"
#include "app/shell/handles.h"
#include "app/ui/fields.h"

namespace carom::inline sandbox {
namespace {

/// What the four tools share.
struct Handling {
    BodyDrag bodies;
    VelocityDrag velocities;
    Handles handles;
    bool own_axes = false;
    std::vector<SceneBody> start; ///< The selection when a handle was taken.
    DraggedAxes axes;

    void use_handles(Sandbox& sandbox);
    void transform(Sandbox& sandbox, const HandleDrag& drag);
    void options();
};

void Handling::use_handles(Sandbox& sandbox) {
    const std::vector<std::size_t> selected = sandbox.selected();
    if (selected.empty())
        return;
    const Frame& frame = sandbox.frame();
    Pose pose;
    for (const std::size_t index : selected)
        pose.position += frame.states[index].position / static_cast<double>(selected.size());
    const ShapeForm form = (*frame.bodies)[selected[0]].description.shape.form;
    handles.stretch = selected.size() == 1 && (form == ShapeForm::box || has_height(form));
    if (own_axes || handles.kind == HandleKind::scale)
        pose.orientation = frame.states[selected.back()].orientation;

    const auto drag = handles.update(sandbox.view, pose);
    if (handles.hot())
        sandbox.shell.hints = {
            {"Left", "drag the handle"}, {"Ctrl", handles.snapping.on ? "do not snap" : "snap"}, {"Escape", "cancel"}};
    if (drag && drag->began) {
        // Bodies cannot be placed exactly while they move.
        sandbox.set_running(false);
        start = selected_bodies(sandbox);
        axes = {};
    }
    if (drag && sandbox.view.pointer().dragged)
        transform(sandbox, *drag);
}

void Handling::transform(Sandbox& sandbox, const HandleDrag& drag) {
    SetStates moves;
    EditBodies edits;
    for (const SceneBody& body : start) {
        Pose pose = drag.applied_to(body.state.pose());
        if (handles.kind == HandleKind::scale) {
            edits.edits.push_back({body.name, resized(body, drag.scale)});
            pose.position += (drag.scale.x - 1) * (pose.position - drag.pivot);
        }
        moves.changes.push_back(axes.move(body, pose.position));
        if (handles.kind == HandleKind::rotate)
            moves.changes.back().orientation = pose.orientation;
    }
    if (!edits.edits.empty())
        sandbox.apply(std::move(edits));
    if (handles.kind != HandleKind::scale || start.size() > 1)
        sandbox.apply(std::move(moves));
}

void Handling::options() {
    Snapping& snapping = handles.snapping;
    ui::switch_field("Snap", snapping.on);
    if (handles.kind == HandleKind::move)
        ui::number_field("Snap step", snapping.length, {"m", 0.005, 1e-6, 1e4});
    else if (handles.kind == HandleKind::rotate)
        ui::number_field("Snap step", snapping.angle, {"°", 0.5, 0.01, 180});
    else
        ui::number_field("Snap step", snapping.scale, {"×", 0.005, 0.001, 1});
    if (handles.kind != HandleKind::scale)
        ui::switch_field("Body's own axes", own_axes);
}

ToolFeature handling_tool(const std::shared_ptr<Handling>& handling, std::string name, ui::Icon icon,
                          std::string shortcut, std::optional<HandleKind> kind) {
    ToolFeature tool{std::move(name), icon, std::move(shortcut)};
    tool.use = [handling, kind](Sandbox& sandbox) {
        if (kind) {
            handling->handles.kind = *kind;
            handling->use_handles(sandbox);
        }
        handling->velocities.update(sandbox);
        handling->bodies.update(sandbox);
    };
    if (kind)
        tool.options = [handling](Sandbox&) { handling->options(); };
    tool.leave = [handling](Sandbox& sandbox) { handling->bodies.end(sandbox); };
    return tool;
}

} // namespace

void add_handling_tools(Sandbox& sandbox) {
    const auto handling = std::make_shared<Handling>();
    handling->handles.unit = "m";
    auto& tools = sandbox.features.tools;
    tools.push_back(handling_tool(handling, "Select", ui::icon::pointer, "Q", std::nullopt));
    tools.push_back(handling_tool(handling, "Move", ui::icon::move, "G", HandleKind::move));
    tools.push_back(handling_tool(handling, "Rotate", ui::icon::rotate, "R", HandleKind::rotate));
    tools.push_back(handling_tool(handling, "Scale", ui::icon::scale, "S", HandleKind::scale));
}

} // namespace carom::inline sandbox
