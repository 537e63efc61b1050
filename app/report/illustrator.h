#pragma once

#include "app/report/storyboard.h"
#include "render/renderer.h"

namespace carom::inline report {

/// Sets up the scenes that the report's pictures and its video show. Needs a current OpenGL context.
class Illustrator {
public:
    static constexpr Rgba accent = rgb(0xf07f2e), muted = rgb(0xb9c2cc);

    explicit Illustrator(const Instructions& instructions);

    const Storyboard& storyboard() const { return storyboard_; }
    DrawMesh look(int part, Rgba colour, const Pose& pose = {}) const { return {meshes_[part], pose, colour}; }
    /// A stage's group at a moment of its clip, with the parts that move picked out. Of a large group it has only the
    /// parts near those.
    DrawList stage_scene(std::size_t stage, double time) const;
    /// From the side on which a stage's parts come out.
    Vec3 eye_for(std::size_t stage) const;
    Vec3 usual_eye() const;
    /// A camera that looks from that side, and is just filled by the scene.
    Camera camera_for(const DrawList& scene, const Vec3& eye, int width, int height) const;
    Picture draw(DrawList scene, const Camera& camera, DrawQuality quality = DrawQuality::fine);

private:
    const Instructions& instructions_;
    Storyboard storyboard_;
    std::vector<std::shared_ptr<const TriangleMesh>> meshes_;
    Renderer renderer_;
};

} // namespace carom::inline report
