#include "render/draw/walls.h"

#include "render/draw/backdrop.h"

namespace carom::inline render {
namespace {

using Polygon = std::vector<Vec3>;

constexpr Rgba standard_glass = rgb(0x7d9cc0);
/// Each pane is trimmed to every other, so past this many planes none is drawn but the ground.
constexpr std::size_t max_planes = 256;
constexpr double glass_opacity = 0.13, edge_opacity = 0.6;

/// Keeps the part on the side to which `normal` points (Sutherland and Hodgman).
void clip(Polygon& polygon, const Vec3& point, const Vec3& normal) {
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec3 &a = polygon[i], &b = polygon[(i + 1) % polygon.size()];
        const double height_a = dot(a - point, normal), height_b = dot(b - point, normal);
        if (height_a >= 0)
            kept.push_back(a);
        if ((height_a < 0) != (height_b < 0))
            kept.push_back(mix(a, b, height_a / (height_a - height_b)));
    }
    polygon = std::move(kept);
}

Vec3 foot_on(const DrawPlane& plane, const Vec3& point) {
    return point - dot(point - plane.point, plane.normal) * plane.normal;
}

Polygon pane_of(const DrawPlane& plane, const std::vector<DrawPlane>& planes, const Aabb& room) {
    const Vec3 middle = foot_on(plane, room.centre());
    const Vec3 u = length(room.size()) * perpendicular(plane.normal), v = cross(plane.normal, u);
    Polygon pane{middle - u - v, middle + u - v, middle + u + v, middle - u + v};
    for (int axis = 0; axis < 3; ++axis) {
        clip(pane, room.min, Mat3{1}[axis]);
        clip(pane, room.max, -Mat3{1}[axis]);
    }
    for (const DrawPlane& other : planes)
        if (dot(other.normal, plane.normal) < 1 - 1e-9)
            clip(pane, other.point, other.normal);
    return pane;
}

} // namespace

Rgba outline_colour(Outline outline) {
    return outline == Outline::selected ? rgb(0xff8a14) : rgb(0x2f9bff, 0.85);
}

DrawList walls_of(const std::vector<DrawPlane>& planes, Aabb stage, const Camera& camera) {
    if (planes.size() > max_planes)
        return {};
    if (stage.empty())
        stage = Aabb{camera.target, camera.target}.grown(0.2 * camera.distance);
    const Vec3 middle = stage.centre();
    for (const DrawPlane& plane : planes)
        stage.include(foot_on(plane, middle));
    // Wide enough for the corners of a container that stands askew, but little higher than what it holds.
    const Vec3 margin = length(stage.size()) * (0.25 - 0.22 * abs(camera.world_up));
    const Aabb room{stage.min - margin, stage.max + margin};

    DrawList walls;
    const DrawPlane* ground = find_ground(planes, camera.world_up);
    for (const DrawPlane& plane : planes) {
        const Vec3 to_eye = camera.orthographic ? -camera.forward() : camera.eye() - plane.point;
        const bool edge_on = camera.orthographic && std::abs(dot(to_eye, plane.normal)) < 1e-3;
        if (&plane == ground && plane.outline == Outline::none && !edge_on)
            continue;
        const Polygon pane = pane_of(plane, planes, room);
        const Rgba colour = plane.colour.value_or(standard_glass);
        const Stroke edge = plane.outline == Outline::none ? Stroke{with_opacity(colour, edge_opacity), 1.2F}
                                                           : Stroke{outline_colour(plane.outline), 2.5F};
        // The walls between the eye and the bodies are left as bare frames.
        const bool filled = &plane != ground && dot(to_eye, plane.normal) > 0;
        for (std::size_t i = 0; i < pane.size(); ++i) {
            walls.lines.push_back({pane[i], pane[(i + 1) % pane.size()], edge});
            if (filled && i >= 2)
                walls.triangles.push_back({{pane[0], pane[i - 1], pane[i]}, with_opacity(colour, glass_opacity)});
        }
    }
    return walls;
}

} // namespace carom::inline render
