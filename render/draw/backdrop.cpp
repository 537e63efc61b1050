#include "render/draw/backdrop.h"

#include "render/gl/switches.h"

namespace carom::inline render {
namespace {

constexpr double min_ground_cosine = 0.6;
constexpr Rgba standard_ground = rgb(0xd3d8df);
constexpr std::size_t max_contact_shades = 1500;

/// Axes of a plane that line up with the world's when the plane is level: two along it, then its normal.
Mat3 plane_axes(const Vec3& normal) {
    const Vec3 hint = std::abs(normal.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    const Vec3 u = normalize(hint - dot(hint, normal) * normal);
    return {u, cross(normal, u), normal};
}

bool seen_from_above(const DrawPlane& plane, const Camera& camera) {
    return camera.orthographic ? dot(camera.forward(), plane.normal) < -1e-3
                               : dot(camera.eye() - plane.point, plane.normal) > 0;
}

/// Takes a place on the screen, (x, y, 1) from -1 to 1, to the point that it shows of the plane through `origin`,
/// in homogeneous coordinates along the plane's axes.
Mat3 screen_to_plane(const Projection& view, const Mat3& axes, const Vec3& origin) {
    const Vec3 right = 0.5 * view.width * view.pixel * view.axes[0], up = 0.5 * view.height * view.pixel * view.axes[1];
    const Vec3 eye = -origin * axes, forward = view.forward() * axes;
    const auto meet = [](const Vec3& from, const Vec3& along, double weight) {
        return Vec3{from.z * along.x - from.x * along.z, from.z * along.y - from.y * along.z, -weight * along.z};
    };
    if (view.orthographic)
        return {meet(right * axes, forward, 0), meet(up * axes, forward, 0), meet(eye, forward, 1)};
    return {meet(eye, right * axes, 1), meet(eye, up * axes, 1), meet(eye, forward, 1)};
}

} // namespace

const DrawPlane* find_ground(const std::vector<DrawPlane>& planes, const Vec3& up) {
    const DrawPlane* best = nullptr;
    for (const DrawPlane& plane : planes)
        if (dot(plane.normal, up) > (best != nullptr ? dot(best->normal, up) : min_ground_cosine))
            best = &plane;
    return best;
}

const DrawPlane* solid_ground(const std::vector<DrawPlane>& planes, const Camera& camera) {
    const DrawPlane* ground = find_ground(planes, camera.world_up);
    return ground != nullptr && seen_from_above(*ground, camera) ? ground : nullptr;
}

double shadow_fall(const DrawPlane& ground, double height, const Vec3& sun) {
    return std::max(0.0, height) / std::max(0.05, dot(sun, ground.normal));
}

void Backdrop::draw(Shading& shading, InstancePainter& painter) const {
    const DrawPlane* solid = solid_ground(shot.list.planes, shot.camera);
    if (solid != nullptr)
        draw_ground(shading, *solid);
    draw_sky(shading, solid);

    const GlOverlaying overlaying;
    if (solid != nullptr) {
        draw_contact_shade(shading, painter, *solid);
    } else if (shot.list.grid) {
        const DrawPlane* ground = find_ground(shot.list.planes, shot.camera.world_up);
        const GlEnabled behind_what_lies_on_it(GL_POLYGON_OFFSET_FILL);
        use_ground_program(shading, ground != nullptr ? *ground : DrawPlane{.normal = shot.camera.world_up},
                           Variant::see_through);
        shading.fill_screen();
    }
}

void Backdrop::draw_sky(Shading& shading, const DrawPlane* ground) const {
    const Projection& view = shading.view();
    Vec3 above_horizon{0, 0, 1};
    // Even pixels that fail the depth test cost time in software. An eye just over the ground sees through it.
    if (ground != nullptr && !view.orthographic &&
        dot(shot.camera.eye() - ground->point, ground->normal) > 2 * view.near) {
        const Vec3 rise = ground->normal * view.axes;
        above_horizon = {0.5 * view.width * view.pixel * rise.x, 0.5 * view.height * view.pixel * rise.y,
                         0.01 - rise.z};
    }
    const GlEnabled clipped(GL_CLIP_DISTANCE0);
    glDepthFunc(GL_LEQUAL);
    shading.use("sky.vert", shot.list.studio ? "studio.frag" : "sky.frag")
        .set("above_horizon", glm::vec3(above_horizon));
    shading.fill_screen();
    glDepthFunc(GL_LESS);
}

void Backdrop::draw_ground(Shading& shading, const DrawPlane& ground) const {
    const GlEnabled behind_what_lies_on_it(GL_POLYGON_OFFSET_FILL);
    const Projection& view = shading.view();
    PixelRect shaded;
    if (shot.shadowed) { // Shadows are dear, so they are looked up only where they can fall.
        Aabb shade;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 p = mix(shot.bounds.min, shot.bounds.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
            const double height = dot(p + shot.camera.eye() - ground.point, ground.normal);
            shade.include(p - shadow_fall(ground, height, shot.light.sun) * shot.light.sun);
        }
        use_ground_program(shading, ground, Variant::shadowed);
        shading.fill(shaded = view.cover(shade.grown(16 * shot.light.shadow_view.pixel), 0));
    }
    use_ground_program(shading, ground, 0);
    const auto [x, y, width, height] = shaded;
    shading.fill({0, 0, view.width, y});
    shading.fill({0, y, x, height});
    shading.fill({x + width, y, view.width - x - width, height});
    shading.fill({0, y + height, view.width, view.height - y - height});
}

void Backdrop::use_ground_program(Shading& shading, const DrawPlane& plane, unsigned variant) const {
    const Mat3 axes = plane_axes(plane.normal);
    const Vec3 eye = shot.camera.eye(), target = shot.camera.target * axes;
    const double level = dot(plane.point, plane.normal);
    const double scale = std::max(shot.camera.distance, std::abs(dot(eye, plane.normal) - level));
    // The finest lines are a power of ten apart, and fade as the next power comes near.
    const double magnitude = std::log10(scale / 6), cell = std::pow(10, std::floor(magnitude));
    const Vec3 middle{target.x, target.y, level};
    const glm::dvec2 phase = mod(glm::dvec2(middle) / cell, 100.0);
    const Vec3 origin = axes * middle - eye;

    const GlProgram& program =
        shading.use("ground.vert", "ground.frag", variant | (shot.list.grid ? Variant::grid : 0U));
    program.set("to_plane", glm::mat3(screen_to_plane(shading.view(), axes, origin)));
    program.set("to_depth", glm::vec3(shading.view().depth_of_plane(origin, plane.normal)));
    program.set("origin", glm::vec3(origin));
    program.set("axes", glm::mat3(axes));
    program.set("grid", glm::vec4(phase, 1 / cell, magnitude - std::floor(magnitude)));
    program.set("inverse_scale", static_cast<float>(1 / scale));
    program.set("colour", to_floats(plane.colour.value_or(standard_ground)));
    glPolygonOffset(0.5F, 8);
}

void Backdrop::draw_contact_shade(Shading& shading, InstancePainter& painter, const DrawPlane& ground) const {
    const Batch& bodies = shot.batches.opaque;
    if (!shot.list.shadows || bodies.balls.size() + bodies.boxes.size() > max_contact_shades)
        return;
    const double level = dot(ground.point - shot.camera.eye(), ground.normal);
    std::vector<Instance> low;
    for (const auto* items : {&bodies.balls, &bodies.boxes})
        for (Instance item : *items) {
            if (items == &bodies.balls)
                item.size = {item.size.x, 0, 0};
            const Vec3 normal = conjugate(item.orientation()) * ground.normal;
            const double reach = items == &bodies.balls ? 2.2 * item.size.x : 1.5 * dot(abs(normal), Vec3(item.size));
            if (std::abs(dot(Vec3(item.centre), ground.normal) - level) < reach)
                low.push_back(item);
        }
    if (low.empty())
        return;
    const GlProgram& program = shading.use("contact_shade.vert", "contact_shade.frag");
    program.set("axes", glm::mat3(plane_axes(ground.normal)));
    program.set("level", static_cast<float>(level));
    painter.draw_squares(low);
}

} // namespace carom::inline render
