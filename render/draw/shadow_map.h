#pragma once

#include "render/draw/batches.h"
#include "render/draw/shading.h"
#include "render/gl/render_target.h"

#include <functional>

namespace carom::inline render {

/// The sun and sky for a camera: fixed in the world, or in a studio fixed to the camera.
Light light_for(const Camera& camera, bool studio);

/// The depth of the scene as the sun sees it.
class ShadowMap {
public:
    ShadowMap();

    /// Fits the map to those of the casters that matter to the camera. Nothing if there are none.
    static std::optional<Projection> fit(const Batch& casters, const Vec3& sun, const Camera& camera,
                                         const Projection& view, bool fine);
    /// Fills the map with what `draw_casters` draws, and offers it to the shaders.
    void draw(const Projection& shadow_view, const std::function<void()>& draw_casters);
    /// Makes the soft shadow on the ground that the fast quality reads in place of the map, and binds it.
    void blur_onto_ground(Shading& shading, const Vec3& point, const Vec3& normal);

private:
    RenderTarget target_{RenderTarget::Planes::depth};
    RenderTarget on_ground_;
    GlSampler comparing_;
};

} // namespace carom::inline render
