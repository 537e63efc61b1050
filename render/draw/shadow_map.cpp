#include "render/draw/shadow_map.h"

#include "render/gl/switches.h"

namespace carom::inline render {
namespace {

/// Shadows are kept within this many camera distances of the target.
constexpr double shadow_reach = 2;
/// A texel's size in pixels at the target, which sets how soft shadows look, and the most texels along a side.
constexpr double fast_texel = 1.5, fine_texel = 1.2;
constexpr int fast_side = 768, fine_side = 2048;
/// Empty texels round the casters, for the widest filter and for all that lies beyond the map.
constexpr int fast_border = 7, fine_border = 16;
constexpr int size_step = 64;

/// Sizes go in steps, and the map moves by whole texels of its half-size copy, so that still shadows do not shimmer as
/// other bodies move.
double round_up_in_steps(double length) {
    return std::exp2(std::ceil(3 * std::log2(length)) / 3);
}

} // namespace

Light light_for(const Camera& camera, bool studio) {
    if (studio)
        return {normalize(camera.orientation * Vec3{-0.45, 0.65, 0.62}), camera.up()};
    Camera front = camera;
    front.look_from(ViewSide::front);
    return {normalize(front.orientation * Vec3{-0.42, 0.8, 0.46}), camera.world_up};
}

ShadowMap::ShadowMap() {
    glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(comparing_.name(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glSamplerParameteri(comparing_.name(), wrap, GL_CLAMP_TO_EDGE);
}

std::optional<Projection> ShadowMap::fit(const Batch& casters, const Vec3& sun, const Camera& camera,
                                         const Projection& view, bool fine) {
    const Vec3 right = perpendicular(sun);
    const Mat3 axes{right, cross(sun, right), sun};
    const Vec3 target = camera.distance * camera.forward() * axes;
    const Vec3 reach = shadow_reach * camera.distance * Vec3{1, 1, 10};
    Aabb box = casters.bounds(axes);
    box = {max(box.min, target - reach), min(box.max, target + reach)};
    const Vec3 size = box.size();
    if (!(size.x > 0 && size.y > 0 && size.z >= 0))
        return std::nullopt;

    const double wanted = (fine ? fine_texel : fast_texel) * view.pixel_at(camera.distance) * view.height / 720;
    const double texel = round_up_in_steps(std::max(wanted, std::max(size.x, size.y) / (fine ? fine_side : fast_side)));
    const auto side = [&](double length) {
        const int texels = static_cast<int>(length / texel) + 2 * (fine ? fine_border : fast_border);
        return (texels / size_step + 1) * size_step;
    };
    const Vec3 eye = camera.eye() * axes, middle = round((box.centre() + eye) / (2 * texel)) * (2 * texel) - eye;
    // The depths run on past the casters, so that the ground behind them knows how far from them it is.
    return Projection{.width = side(size.x),
                      .height = side(size.y),
                      .orthographic = true,
                      .axes = axes,
                      .centre = axes * Vec3{middle.x, middle.y, box.max.z},
                      .pixel = texel,
                      .near = -0.5 * camera.distance,
                      .far = size.z + 2 * camera.distance};
}

void ShadowMap::draw(const Projection& shadow_view, const std::function<void()>& draw_casters) {
    target_.resize(shadow_view.width, shadow_view.height);
    target_.bind();
    glClear(GL_DEPTH_BUFFER_BIT);
    {
        const GlEnabled depth_test(GL_DEPTH_TEST);
        const GlClipping keep_rim_empty({3, 3, shadow_view.width - 6, shadow_view.height - 6});
        draw_casters();
    }
    for (const int unit : {Shading::shadow_unit, Shading::shadow_depth_unit}) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, target_.texture());
    }
    glActiveTexture(GL_TEXTURE0);
    glBindSampler(Shading::shadow_unit, comparing_.name());
}

void ShadowMap::blur_onto_ground(Shading& shading, const Vec3& point, const Vec3& normal) {
    const Projection& view = shading.view();
    on_ground_.resize(view.width / 2, view.height / 2);
    on_ground_.bind();
    shading.use("screen.vert", "ground_shadow.frag").set("to_depth", glm::vec3(view.depth_of_plane(point, normal)));
    shading.fill_screen();
    glActiveTexture(GL_TEXTURE0 + Shading::ground_shadow_unit);
    glBindTexture(GL_TEXTURE_2D, on_ground_.texture());
    glActiveTexture(GL_TEXTURE0);
}

} // namespace carom::inline render
