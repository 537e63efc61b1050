#include "render/renderer.h"

#include "render/draw/backdrop.h"
#include "render/draw/box_rims.h"
#include "render/draw/mesh_painter.h"
#include "render/draw/shadow_map.h"
#include "render/draw/stroke_painter.h"
#include "render/draw/text_painter.h"
#include "render/draw/walls.h"
#include "render/gl/switches.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>

namespace carom {
namespace {

/// Samples take memory, so a larger picture gets fewer of them for each pixel. It also needs fewer.
constexpr int max_pixels_for_eight_samples = 2560 * 1440, max_pixels_for_four_samples = 4096 * 4096;

/// What the passes of one picture share.
struct Frame {
    const DrawList& list;
    const Camera& camera;
    View view;
    Light light;
    Batches batches;
    Aabb bounds; ///< Of the opaque bodies, relative to the eye.
    MeshStyle mesh_style;
    bool shadowed = false;
};

GLuint bound_framebuffer() {
    GLint name = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &name);
    return static_cast<GLuint>(name);
}

/// Other users of the context may have left anything behind.
void reset_gl_state() {
    for (const GLenum capability : {GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_DEPTH_TEST})
        glDisable(capability);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    glClearDepth(1);
    glCullFace(GL_BACK);
    glActiveTexture(GL_TEXTURE0);
}

} // namespace

struct Renderer::Passes {
    bool software = gl_is_software();
    Shading shading;
    MeshCache meshes;
    InstancePainter instances;
    StrokePainter strokes;
    TextPainter texts;
    ShadowMap shadow_map;
    RenderTarget scene{RenderTarget::Planes::colour_and_depth};
    RenderTarget resolved, still;
    RenderTarget outline_mask{RenderTarget::Planes::depth};

    Frame prepare(const DrawList& list, const Camera& camera, const PixelRect& area) {
        Frame frame{list, camera, camera_view(camera, area.width, area.height), light_for(camera, list.studio),
                    sort_into_batches(list, camera, shading.fine(), meshes)};
        frame.bounds = frame.batches.opaque.bounds();
        frame.mesh_style.error = frame.batches.mesh_error;
        if (list.section)
            frame.mesh_style.section = {list.section->point - camera.eye(), normalize(list.section->normal)};
        return frame;
    }

    void draw_bodies(const Frame& frame, const Batch& batch, unsigned variant) {
        instances.draw_crowd(shading, batch.crowd, variant);
        instances.draw_balls(shading, batch.balls, variant);
        draw_meshes(shading, batch.meshes, frame.mesh_style, variant);
        instances.draw_boxes(shading, batch.boxes, variant);
    }

    void draw_shadow_map(Frame& frame) {
        const Batch& casters = frame.batches.opaque;
        const auto view = ShadowMap::fit(casters, frame.light.sun, frame.camera, frame.view, shading.fine());
        if (!view)
            return;
        frame.light.shadow_view = *view;
        frame.shadowed = true;
        shading.set_view(*view, frame.light);
        shadow_map.draw(*view, [&] { draw_bodies(frame, casters, Variant::depth_only); });
        if (const DrawPlane* ground = find_ground(frame.list.planes, frame.camera.world_up); ground && !shading.fine())
            shadow_map.blur_onto_ground(shading, ground->point - frame.camera.eye(), ground->normal);
    }

    int samples(const View& view) const {
        GLint most = 1;
        glGetIntegerv(GL_MAX_SAMPLES, &most);
        const int pixels = view.width * view.height;
        if (!shading.fine() || pixels > max_pixels_for_four_samples)
            return 1;
        return std::min(most, pixels > max_pixels_for_eight_samples ? 4 : 8);
    }

    void draw_scene(const Frame& frame) {
        const auto& [list, camera, view, light, batches, bounds, mesh_style, shadowed] = frame;
        scene.resize(view.width, view.height, samples(view));
        scene.bind();
        glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        shading.set_view(view, light);
        const GlEnabled depth_test(GL_DEPTH_TEST);
        draw_bodies(frame, batches.opaque, shadowed ? Variant::shadowed : 0U);
        Backdrop{list, camera, light, batches.opaque, bounds, shadowed}.draw(shading, instances);

        const GlOverlaying overlaying;
        if (!shading.fine())
            strokes.draw(shading, box_rims(batches.opaque.boxes, camera, view), camera, false);
        const Aabb stage = list.stage.empty() ? Aabb{bounds.min + camera.eye(), bounds.max + camera.eye()} : list.stage;
        strokes.draw(shading, walls_of(list.planes, stage, camera), camera, false);
        draw_bodies(frame, batches.see_through, Variant::see_through);
        texts.draw(shading, list.texts, camera.eye());
        strokes.draw(shading, list, camera, false);
    }

    /// Brings the scene to its place, with its edges smoothed.
    void present(const Frame& frame, GLuint destination, const PixelRect& area) {
        if (shading.fine()) { // Samples can be merged only into the same place and format.
            resolved.resize(area.width, area.height);
            scene.copy_to(resolved.framebuffer());
        }
        const RenderTarget& source = shading.fine() ? resolved : scene;
        source.copy_to(destination, area.x, area.y);
        glViewport(area.x, area.y, area.width, area.height);
        const auto& solids = frame.batches.opaque.meshes;
        if (shading.fine() && std::none_of(solids.begin(), solids.end(), is_ray_cast))
            return;
        Aabb jagged = frame.batches.see_through.bounds();
        jagged.include(frame.bounds);
        glBindTexture(GL_TEXTURE_2D, source.texture());
        shading.use("screen.vert", "smooth_edges.frag");
        fill_around(frame.view.cover(jagged, 2), area);
    }

    void fill_around(const PixelRect& part, const PixelRect& area) const {
        shading.fill({area.x + part.x, area.y + part.y, part.width, part.height});
    }

    void draw_outline(const Frame& frame, Outline outline, GLuint destination, const PixelRect& area) {
        const Batch& batch = outline == Outline::selected ? frame.batches.selected : frame.batches.hovered;
        if (batch.empty())
            return;
        outline_mask.resize(area.width, area.height);
        outline_mask.bind();
        glClear(GL_DEPTH_BUFFER_BIT);
        {
            const GlEnabled depth_test(GL_DEPTH_TEST);
            draw_bodies(frame, batch, Variant::depth_only);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, destination);
        glViewport(area.x, area.y, area.width, area.height);
        glBindTexture(GL_TEXTURE_2D, outline_mask.texture());
        const double width = (outline == Outline::selected ? 2.6 : 2) * area.height / frame.camera.viewport.y;
        const GlProgram& program = shading.use("screen.vert", "outline.frag");
        program.set("colour", to_floats(outline_colour(outline)));
        program.set("width", static_cast<float>(width));
        const GlOverlaying overlaying;
        fill_around(frame.view.cover(batch.bounds(), static_cast<int>(width) + 1), area);
    }
};

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}

Renderer::~Renderer() = default;

void Renderer::draw(const DrawList& list, const Camera& camera, const PixelRect& area, DrawQuality quality) {
    if (area.width <= 0 || area.height <= 0)
        return;
    Passes& passes = *passes_;
    const GLuint destination = bound_framebuffer();
    reset_gl_state();
    passes.shading.set_fine(quality == DrawQuality::automatic ? !passes.software : quality == DrawQuality::fine);
    Frame frame = passes.prepare(list, camera, area);
    if (list.shadows)
        passes.draw_shadow_map(frame);
    passes.draw_scene(frame);
    passes.present(frame, destination, area);
    for (const Outline outline : {Outline::hovered, Outline::selected})
        passes.draw_outline(frame, outline, destination, area);
    const GlOverlaying overlaying;
    passes.strokes.draw(passes.shading, list, camera, true);
    glBindVertexArray(0);
}

Picture Renderer::picture(const DrawList& list, const Camera& camera, int width, int height, DrawQuality quality) {
    if (std::min(width, height) < 1 || std::max(width, height) > max_picture_side)
        throw Error(fmt::format("a picture of {} x {} pixels cannot be drawn: each side must be from 1 to {}", width,
                                height, max_picture_side));
    const GLuint previous = bound_framebuffer();
    passes_->still.resize(width, height);
    passes_->still.bind();
    draw(list, camera, {0, 0, width, height}, quality);
    Picture result = read_framebuffer(width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, previous);
    return result;
}

} // namespace carom
