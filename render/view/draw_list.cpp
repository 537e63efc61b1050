#include "render/view/draw_list.h"

namespace carom::inline render {

void DrawList::add_wire_box(const Aabb& box, const Pose& pose, const Stroke& stroke) {
    const auto corner = [&](int index) {
        return pose.to_world(
            {index & 1 ? box.max.x : box.min.x, index & 2 ? box.max.y : box.min.y, index & 4 ? box.max.z : box.min.z});
    };
    for (int index = 0; index < 8; ++index)
        for (const int axis : {1, 2, 4})
            if ((index & axis) == 0)
                lines.push_back({corner(index), corner(index | axis), stroke});
}

void DrawList::add_circle(const Vec3& centre, const Vec3& axis, double radius, const Stroke& stroke) {
    constexpr int segments = 48;
    const Vec3 u = radius * perpendicular(axis), v = cross(axis, u);
    Vec3 last = centre + u;
    for (int i = 1; i <= segments; ++i) {
        const double angle = 2 * pi * i / segments;
        const Vec3 next = centre + std::cos(angle) * u + std::sin(angle) * v;
        lines.push_back({last, next, stroke});
        last = next;
    }
}

void DrawList::add_dashed_line(const Vec3& from, const Vec3& to, int dashes, const Stroke& stroke) {
    const Vec3 dash = (to - from) / (2.0 * dashes - 1);
    for (int i = 0; i < dashes; ++i)
        lines.push_back({from + 2.0 * i * dash, from + (2.0 * i + 1) * dash, stroke});
}

} // namespace carom::inline render
