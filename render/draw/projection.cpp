#include "render/draw/projection.h"

#include <algorithm>

namespace carom::inline render {

Vec3 Projection::to_screen(const Vec3& p) const {
    const double depth = -p.z, length = pixel_at(depth);
    return {0.5 * width + p.x / length, 0.5 * height + p.y / length,
            orthographic ? 2 * (depth - near) / (far - near) - 1 : 1 - 2 * near / depth};
}

glm::dmat4 Projection::to_clip() const {
    glm::dmat4 placing(transpose(axes)), projection(0);
    placing[3] = glm::dvec4(seen(Vec3{0}), 1);
    projection[0][0] = 2 / (pixel * width);
    projection[1][1] = 2 / (pixel * height);
    projection[2] = orthographic ? glm::dvec4(0, 0, -2 / (far - near), 0) : glm::dvec4(0, 0, -1, -1);
    projection[3] = orthographic ? glm::dvec4(0, 0, -(far + near) / (far - near), 1) : glm::dvec4(0, 0, -2 * near, 0);
    return projection * placing;
}

Vec3 Projection::depth_of_plane(const Vec3& point, const Vec3& normal) const {
    const glm::dvec4 plane = glm::dvec4(normal, -dot(normal, point)) * inverse(to_clip());
    return Vec3{plane.x, plane.y, plane.w} / -plane.z;
}

bool Projection::may_show(const Vec3& point, double radius) const {
    const Vec3 p = seen(point);
    const double farthest = radius - p.z, half_pixel = 0.5 * pixel_at(farthest);
    return (orthographic || farthest > near) && std::abs(p.x) - radius < width * half_pixel &&
           std::abs(p.y) - radius < height * half_pixel;
}

PixelRect Projection::cover(const Aabb& box, int margin) const {
    if (box.empty())
        return {};
    Aabb on_screen;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 p = seen(mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4)));
        if (!is_finite(p) || (!orthographic && -p.z < near))
            return whole();
        on_screen.include(to_screen(p));
    }
    on_screen = on_screen.grown(margin + 1);
    const auto within = [](double value, int limit) { return static_cast<int>(std::clamp<double>(value, 0, limit)); };
    const int x = within(on_screen.min.x, width), y = within(on_screen.min.y, height);
    return {x, y, within(on_screen.max.x, width) - x, within(on_screen.max.y, height) - y};
}

Projection camera_projection(const Camera& camera, int width, int height) {
    const double slope = 2 * std::tan(camera.field_of_view / 2) / height;
    return {.width = width,
            .height = height,
            .orthographic = camera.orthographic,
            .axes = mat3_cast(camera.orientation),
            .pixel = camera.orthographic ? slope * camera.distance : slope,
            .near = camera.near_depth(),
            .far = 40 * camera.distance};
}

} // namespace carom::inline render
