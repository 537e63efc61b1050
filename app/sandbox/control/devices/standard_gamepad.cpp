#include "app/sandbox/control/devices/standard_gamepad.h"

#include "app/sandbox/control/devices/claims.h"
#include "scenes/format/presets.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr double stick_dead_zone = 0.18;
/// At full tilt, in heights of the view each second.
constexpr double orbit_rate = 0.55, pan_rate = 0.7;
constexpr double zoom_rate = 1.4; ///< 1/s.
/// As shares of the distance to what the camera looks at.
constexpr double spawn_size = 0.05, spawn_height = 0.25, toss_height = 0.15;

double gravity_or_like(const Sandbox& sandbox) {
    const double gravity = length(sandbox.frame().gravity);
    return gravity > 0 ? gravity : 0.5 * sandbox.view.camera.distance;
}

/// Changes the velocity of the selected dynamic bodies.
void nudge(Sandbox& sandbox, const Vec3& change) {
    for (const std::size_t index : sandbox.selected())
        if (const LiveBody& body = (*sandbox.frame().bodies)[index]; body.description.motion == Motion::dynamic)
            sandbox.apply(ApplyImpulse{body.description.name, body.mass.mass * change});
}

/// The left stick pushes over the ground as the camera sees it, hard enough to slide a box.
void push(Sandbox& sandbox, const Pixel& stick) {
    const Camera& camera = sandbox.view.camera;
    const Vec3 direction = stick.x * camera.right() + stick.y * cross(camera.world_up, camera.right());
    const double seconds = sandbox.shell.frame_time * sandbox.frame().setup->world.time_scale;
    nudge(sandbox, gravity_or_like(sandbox) * seconds * direction);
}

void select_next(Sandbox& sandbox, int step) {
    const Roster& bodies = *sandbox.frame().bodies;
    const std::size_t count = bodies.size();
    std::size_t index = sandbox.active_body().value_or(step > 0 ? count - 1 : 0);
    for (std::size_t tried = 0; tried < count; ++tried) {
        index = (index + count + step) % count;
        if (bodies[index].description.motion == Motion::dynamic)
            return sandbox.selection.set({bodies[index].description.name});
    }
}

void spawn(Sandbox& sandbox, bool ball) {
    const Camera& camera = sandbox.view.camera;
    const double size = spawn_size * camera.distance;
    SceneBody body{.name = ball ? "ball" : "box", .shape = ball ? sphere_shape(size / 2) : box_shape(Vec3{size})};
    body.state.position = camera.target + spawn_height * camera.distance * camera.world_up;
    sandbox.add_bodies({.bodies = {body}});
}

void open_next_preset(Sandbox& sandbox, int step) {
    const std::vector<Preset> all = presets();
    const auto open = std::find_if(all.begin(), all.end(), [&](const Preset& p) { return p.name == sandbox.source; });
    const std::size_t index = open == all.end() ? 0 : (open - all.begin() + all.size() + step) % all.size();
    sandbox.open(all.at(index).name);
    if (sandbox.shell.messages.asking())
        sandbox.shell.messages.info("On the gamepad, Y discards the changes and B cancels.");
}

void act_on(Sandbox& sandbox, const std::string& button) {
    const Camera& camera = sandbox.view.camera;
    if (button == "pad.start")
        sandbox.set_running(!sandbox.running());
    else if (button == "pad.y")
        sandbox.reset();
    else if (button == "pad.a" || button == "pad.x")
        spawn(sandbox, button == "pad.a");
    else if (button == "pad.b")
        sandbox.selection.clear();
    else if (button == "pad.left" || button == "pad.right")
        select_next(sandbox, button == "pad.left" ? -1 : 1);
    else if (button == "pad.up")
        nudge(sandbox, std::sqrt(2 * gravity_or_like(sandbox) * toss_height * camera.distance) * camera.world_up);
    else if (button == "pad.down")
        sandbox.followed =
            sandbox.followed.empty() && !sandbox.selection.empty() ? sandbox.selection.names().back() : "";
    else if (button == "pad.left_shoulder" || button == "pad.right_shoulder")
        open_next_preset(sandbox, button == "pad.left_shoulder" ? -1 : 1);
    sandbox.redraw();
}

void use_sticks(Sandbox& sandbox, const DeviceInput& input) {
    const auto axis = [&](const char* control, const char* opposite = "") {
        return response({.control = control, .opposite = opposite, .dead_zone = stick_dead_zone, .curve = 1.5}, input);
    };
    const Pixel left{axis("pad.left_x"), axis("pad.left_y")}, right{axis("pad.right_x"), axis("pad.right_y")};
    const double zoom = axis("pad.left_trigger", "pad.right_trigger");
    if (left == Pixel{0} && right == Pixel{0} && zoom == 0)
        return;
    Camera& camera = sandbox.view.camera;
    const Pixel drag = sandbox.shell.frame_time * camera.viewport.y * Pixel{-1, 1};
    camera.orbit(orbit_rate * drag * right);
    camera.zoom(std::exp(zoom_rate * zoom * sandbox.shell.frame_time));
    if (sandbox.selection.empty() || !sandbox.running())
        camera.pan(pan_rate * drag * left);
    else if (left != Pixel{0})
        push(sandbox, left);
    sandbox.shell.animate();
}

} // namespace

void use_standard_gamepad(Sandbox& sandbox, const DeviceInput& input, const std::vector<std::string>& presses) {
    const std::shared_ptr<const SceneSetup> setup = sandbox.frame().setup;
    const bool overriding = input.value("pad.back") != 0;
    const auto is_free = [&](const std::string& control) {
        return control.starts_with("pad") && (overriding || !is_claimed(*setup, control));
    };
    Messages& messages = sandbox.shell.messages;
    for (const std::string& control : presses) {
        const std::string button = for_any_device(control);
        if (messages.asking() && (button == "pad.y" || button == "pad.b"))
            messages.answer(button == "pad.y" ? "Discard" : "Cancel");
        else if (!messages.asking() && is_free(control))
            act_on(sandbox, button);
    }
    DeviceInput free;
    for (const auto& [control, value] : input.readings())
        if (is_free(control))
            free.set(control, value);
    use_sticks(sandbox, free);
}

std::vector<Mode::Control> standard_gamepad_controls() {
    return {{"Gamepad", "Right stick", "Orbit"},
            {"Gamepad", "Triggers", "Zoom"},
            {"Gamepad", "Left stick", "Push the selection, or pan"},
            {"Gamepad", "Left, Right", "Select a body"},
            {"Gamepad", "Up, Down", "Toss it, follow it"},
            {"Gamepad", "B", "Select nothing"},
            {"Gamepad", "A, X", "Drop a ball, a box"},
            {"Gamepad", "Start, Y", "Play or pause, reset"},
            {"Gamepad", "Shoulders", "Change preset"},
            {"Gamepad", "Hold Back", "These, not the scene's own"}};
}

} // namespace carom::inline sandbox
