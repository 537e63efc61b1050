#include "app/graphics/scene_drawing.h"
#include "app/sandbox/core/editing.h"
#include "app/sandbox/panels/panels.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

namespace carom::inline sandbox {
namespace {

void overlay_switches(Sandbox& sandbox) {
    for (const OverlayFeature& overlay : sandbox.features.overlays) {
        bool on = sandbox.overlay_on(overlay.name);
        if (ui::switch_field(overlay.name.c_str(), on))
            sandbox.set_overlay(overlay.name, on);
        if (!overlay.explanation.empty())
            ui::tooltip(overlay.explanation);
        if (on && overlay.options) {
            ImGui::Indent(12);
            overlay.options(sandbox);
            ImGui::Unindent(12);
        }
    }
}

void camera_fields(Sandbox& sandbox) {
    View& view = sandbox.view;
    constexpr ViewSide sides[] = {ViewSide::front, ViewSide::right, ViewSide::top, ViewSide::corner};
    if (int side = -1; ui::segmented("side", side, {"Front", "Right", "Top", "Corner"}))
        view.look_from(sides[side]);
    const double half = (ui::room().x - 6) / 2;
    if (ui::button("Frame all", ui::icon::frame, ui::Look::plain, half))
        view.frame(body_bounds(sandbox.frame()));
    ui::tooltip("Fit every body in the view", "Home");
    ImGui::SameLine();
    ImGui::BeginDisabled(!sandbox.active_body());
    if (ui::button("Selection", ui::icon::target, ui::Look::plain, half))
        view.frame(bounds_of(sandbox.frame(), sandbox.selected()));
    ui::tooltip("Fit the selected bodies in the view", "F");
    ImGui::EndDisabled();

    if (bool following = !sandbox.followed.empty(); ui::switch_field("Follow the selected body", following)) {
        sandbox.followed.clear();
        if (following)
            toggle_following(sandbox);
    }
    ui::tooltip("The camera keeps it in the middle", "Shift+F");
    ui::switch_field("Orthographic", view.camera.orthographic);
    ui::tooltip("No perspective", "5");
    if (bool free = sandbox.shell.preferences.is_on(free_trackball_switch);
        ui::switch_field(free_trackball_switch, free))
        sandbox.shell.preferences.switches[free_trackball_switch] = free;
    ui::tooltip("Orbiting turns the scene like a ball, without keeping the horizon level");
}

void draw_view_panel(Sandbox& sandbox) {
    overlay_switches(sandbox);
    if (ui::section("Camera"))
        camera_fields(sandbox);
}

} // namespace

void add_view_panel(Sandbox& sandbox) {
    sandbox.features.panels.push_back({"View", ui::icon::eye, PanelFeature::Place::side, draw_view_panel});
}

} // namespace carom::inline sandbox
