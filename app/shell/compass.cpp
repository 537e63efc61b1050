#include "app/shell/compass.h"

#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr double diameter = 84, arm = 30, knob = 8.5;

struct End {
    int axis = 0;
    double sign = 1;
    Vec3 seen{0}; ///< In the camera's frame.

    Vec3 direction() const { return sign * Mat3{1}[axis]; }
};

ViewSide side_towards(Camera camera, const Vec3& direction) {
    for (const ViewSide side : {ViewSide::front, ViewSide::back, ViewSide::right, ViewSide::left, ViewSide::top}) {
        camera.look_from(side);
        if (dot(camera.forward(), direction) < -0.9)
            return side;
    }
    return ViewSide::bottom;
}

void draw_end(ImDrawList& list, const End& end, const Vec2& centre, const Vec2& place, bool hovered) {
    const ImU32 tint = ui::colour::axes[end.axis];
    if (end.sign > 0)
        list.AddLine(to_imgui(centre - 0.5), to_imgui(place - 0.5), tint, 2);
    list.AddCircleFilled(to_imgui(place), end.sign > 0 || hovered ? knob : knob - 2.5,
                         end.sign > 0 || hovered ? tint : ui::with_alpha(tint, 0.5));
    if (end.sign > 0)
        ui::draw_text(list, place, Vec2{0.5}, std::string(1, "XYZ"[end.axis]),
                      hovered ? IM_COL32_WHITE : ui::colour::bar, ui::Font::small);
}

} // namespace

CompassInput compass(const Camera& camera, const Rect& view) {
    const Vec2 corner{view.max.x - diameter - 8, view.min.y + 8};
    const ui::Panel panel("compass", {corner, corner + diameter}, Vec2{0}, 0, ImGuiWindowFlags_NoScrollbar);
    const ui::Area area("Compass", Vec2{diameter});
    ui::tooltip("Click an axis to look along it, or drag to orbit");
    const Vec2 centre = area.rect.centre();
    area.list.AddCircleFilled(to_imgui(centre), diameter / 2 - 1,
                              ui::with_alpha(IM_COL32_WHITE, area.hovered ? 0.8 : 0.4));

    std::vector<End> ends;
    for (int i = 0; i < 6; ++i) {
        End& end = ends.emplace_back(End{i / 2, i % 2 == 0 ? 1.0 : -1.0});
        end.seen = conjugate(camera.orientation) * end.direction();
    }
    std::sort(ends.begin(), ends.end(), [](const End& a, const End& b) { return a.seen.z < b.seen.z; });

    CompassInput input;
    const ImGuiIO& io = ImGui::GetIO();
    for (const End& end : ends) {
        const Vec2 place = centre + arm * Vec2{end.seen.x, -end.seen.y};
        const bool hovered = area.hovered && distance(from_imgui(io.MousePos), place) < knob + 1;
        draw_end(area.list, end, centre, place, hovered);
        ui::mark(std::string(end.sign > 0 ? "Compass +" : "Compass -") + "xyz" [end.axis],
                 { place - knob, place + knob });
        // The end that already faces the eye turns the view round.
        if (hovered && area.clicked && io.MouseDragMaxDistanceSqr[0] < 16)
            input.side = side_towards(camera, end.seen.z > 0.999 ? -end.direction() : end.direction());
    }
    if (area.active && ImGui::IsMouseDragging(0, 4))
        input.drag = from_imgui(io.MouseDelta);
    return input;
}

} // namespace carom::inline app
