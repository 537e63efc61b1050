#include "app/graphics/flat_drawing.h"
#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"

namespace carom::inline sandbox {
namespace {

constexpr const char* square_on_overlay = "See a flat world square on";
constexpr ImU32 grid_number_colour = IM_COL32(84, 96, 114, 255);

void hold_camera(Sandbox& sandbox) {
    View& view = sandbox.view;
    const auto side =
        sandbox.overlay_on(square_on_overlay) ? side_of(sandbox.frame().setup->world.physics.flat) : std::nullopt;
    if (std::exchange(view.fixed_side, side) && !side)
        view.camera.orthographic = false;
}

/// Along the bottom and the left of the view.
void number_grid(Sandbox& sandbox) {
    const View& view = sandbox.view;
    if (!view.fixed_side || !sandbox.overlay_on(grid_overlay))
        return;
    const Camera& camera = view.camera;
    const Rect& rect = view.rect();
    const double spacing = grid_spacing(camera), metres = camera.pixel_size(camera.target);
    for (const int axis : {0, 1}) {
        const Vec3 way = round(axis == 0 ? camera.right() : camera.up());
        const double centre = dot(camera.target, way), reach = metres * (rect.size()[axis] / 2 - 28);
        for (double count = std::ceil((centre - reach) / spacing); count * spacing < centre + reach; ++count) {
            const double offset = (count * spacing - centre) / metres;
            if (axis == 0 && offset < 52 - rect.size().x / 2)
                continue;
            const std::string text = ui::quantity(count * spacing * (way.x + way.y + way.z), {}, 7, spacing / 2);
            ui::draw_text(view.canvas(),
                          axis == 0 ? Vec2{rect.centre().x + offset, rect.max.y - 3}
                                    : Vec2{rect.min.x + 5, rect.centre().y - offset},
                          axis == 0 ? Vec2{0.5, 1} : Vec2{0, 1}, text, grid_number_colour, ui::Font::small);
        }
    }
    ui::draw_text(view.canvas(), {rect.min.x + 5, rect.max.y - 3}, {0, 1}, "m", grid_number_colour, ui::Font::small);
}

/// Names the marks that stand for the fields.
void name_fields(Sandbox& sandbox) {
    const View& view = sandbox.view;
    const WorldSettings& world = sandbox.frame().setup->world.physics;
    const auto name = [&](const std::string& what, const Vec3& field, const char* unit, ImU32 ink) {
        const double inwards = dot(field, view.camera.forward()) / length(field);
        const char* way = inwards > 0.999 ? ", into the screen" : inwards < -0.999 ? ", out of the screen" : "";
        if (view.fixed_side && field != Vec3{0})
            view.labels().add({view.rect().max - Vec2{0, 36},
                               {-1, 0},
                               8,
                               what + ui::quantity(length(field), unit, 4, 0) + way,
                               ink,
                               IM_COL32_WHITE});
    };
    name("electric field ", world.electric_field, "V/m", IM_COL32(170, 120, 0, 255));
    name("magnetic field ", world.magnetic_field, "T", IM_COL32(130, 60, 200, 255));
}

} // namespace

void add_flat_view(Sandbox& sandbox) {
    sandbox.features.each_frame.emplace_back(hold_camera);
    auto& annotations = sandbox.features.annotations;
    annotations.insert(annotations.begin(), {number_grid, name_fields});
    sandbox.features.overlays.push_back(
        {square_on_overlay, "With this off, a flat world can be looked at from any side", true});
    sandbox.features.overlays.push_back(
        {snapping_overlay, "What is placed or moved goes to the nearest crossing", true});
}

} // namespace carom::inline sandbox
