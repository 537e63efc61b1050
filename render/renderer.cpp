#include "render/renderer.h"

#include "render/draw/backdrop.h"
#include "render/draw/box_rims.h"
#include "render/draw/changes.h"
#include "render/draw/shadow_map.h"
#include "render/draw/stroke_painter.h"
#include "render/draw/text_painter.h"
#include "render/draw/walls.h"
#include "render/gl/switches.h"
#include "render/picture/edge_smoothing.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace carom::inline render {
namespace {

/// Samples take memory, so a larger picture gets fewer of them for each pixel. It also needs fewer.
constexpr int max_pixels_for_eight_samples = 2560 * 1440, max_pixels_for_four_samples = 4096 * 4096;

/// Where edges need smoothing. It goes in steps, so that it seldom changes from one picture to the next.
PixelRect round_bodies(const Shot& shot) {
    constexpr int step = 16;
    Aabb bodies = shot.batches.see_through.bounds();
    bodies.include(shot.bounds);
    const PixelRect tight = shot.view.cover(bodies, 2);
    const int x = tight.x / step * step, y = tight.y / step * step;
    return shot.view.whole().within(
        {x, y, (tight.right() + step - 1) / step * step - x, (tight.top() + step - 1) / step * step - y});
}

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

/// In the window's layout, llvmpipe lets points spill into the row below the scissor. Nothing passes a depth of zero.
void seal_row_below(const PixelRect& part) {
    const GlClipping row({part.x, part.y - 1, part.width, 1});
    glClearDepth(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glClearDepth(1);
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
    std::optional<LastShot> last; ///< What `scene` and `resolved` hold, if that is of fast quality.
    PixelRect smoothed;           ///< Of that picture.

    Shot prepare(const DrawList& list, const Camera& camera, const PixelRect& area) {
        Shot shot{list, camera, camera_projection(camera, area.width, area.height), light_for(camera, list.studio),
                  sort_into_batches(list, camera, shading.fine(), meshes)};
        shot.bounds = shot.batches.opaque.bounds();
        const Aabb bodies{shot.bounds.min + camera.eye(), shot.bounds.max + camera.eye()};
        shot.walls = walls_of(list.planes, list.stage.empty() ? bodies : list.stage, camera);
        shot.mesh_style.error = shot.batches.mesh_error;
        if (list.section)
            shot.mesh_style.section = {list.section->point - camera.eye(), normalize(list.section->normal)};
        if (!list.shadows)
            return shot;
        if (const auto view = ShadowMap::fit(shot.batches.opaque, shot.light.sun, camera, shot.view, shading.fine())) {
            shot.light.shadow_view = *view;
            shot.shadowed = true;
        }
        return shot;
    }

    void draw_bodies(const Shot& shot, const Batch& batch, unsigned variant) {
        instances.draw_crowd(shading, batch.crowd, variant);
        instances.draw_balls(shading, batch.balls, variant);
        draw_meshes(shading, batch.meshes, shot.mesh_style, variant);
        instances.draw_boxes(shading, batch.boxes, variant);
    }

    void draw_shadow_map(const Shot& shot) {
        shading.set_view(shot.light.shadow_view, shot.light);
        shadow_map.draw(shot.light.shadow_view, [&] { draw_bodies(shot, shot.batches.opaque, Variant::depth_only); });
        if (const DrawPlane* ground = find_ground(shot.list.planes, shot.camera.world_up); ground && !shading.fine())
            shadow_map.blur_onto_ground(shading, ground->point - shot.camera.eye(), ground->normal);
    }

    int samples(const Projection& view) const {
        GLint most = 1;
        glGetIntegerv(GL_MAX_SAMPLES, &most);
        const int pixels = view.width * view.height;
        if (!shading.fine() || pixels > max_pixels_for_four_samples)
            return 1;
        return std::min(most, pixels > max_pixels_for_eight_samples ? 4 : 8);
    }

    RenderTarget::Layout layout() const {
        return shading.fine() ? RenderTarget::Layout::texture : RenderTarget::Layout::window;
    }

    void draw_scene(const Shot& shot, const PixelRect& part) {
        const auto& [list, camera, view, light, batches, bounds, walls, mesh_style, shadowed] = shot;
        scene.resize(view.width, view.height, layout(), samples(view));
        scene.bind();
        glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        if (!shading.fine())
            seal_row_below(part);
        const GlClipping clipping(part);
        const GlEnabled depth_test(GL_DEPTH_TEST);
        draw_bodies(shot, batches.opaque, shadowed ? Variant::shadowed : 0U);
        Backdrop{shot}.draw(shading, instances);

        const GlOverlaying overlaying;
        if (!shading.fine())
            strokes.draw(shading, box_rims(batches.opaque.boxes, camera, view), camera, false);
        strokes.draw(shading, walls, camera, false);
        // Strokes leave no depth, so an opaque backdrop of them must come before what is see-through, with its lines.
        const auto is_opaque = [](const DrawTriangle& triangle) {
            return !triangle.on_top && triangle.colour.a == 255;
        };
        std::optional<DrawList> later;
        if (std::ranges::any_of(list.triangles, is_opaque)) {
            DrawList backdrop{.lines = list.lines};
            later = DrawList{.arrows = list.arrows, .points = list.points};
            std::ranges::partition_copy(list.triangles, std::back_inserter(backdrop.triangles),
                                        std::back_inserter(later->triangles), is_opaque);
            strokes.draw(shading, backdrop, camera, false);
        }
        draw_bodies(shot, batches.see_through, Variant::see_through);
        texts.draw(shading, list.texts, camera.eye());
        strokes.draw(shading, later ? *later : list, camera, false);
    }

    /// Brings `resolved` up to date with the shot.
    void renew(const Shot& shot) {
        const auto before = std::exchange(last, std::nullopt);
        const PixelRect whole = shot.view.whole(), jagged = round_bodies(shot);
        PixelRect part = before && !shading.fine() ? before->changes(shot, meshes) : whole;
        if (shot.shadowed && !part.empty())
            draw_shadow_map(shot);
        shading.set_view(shot.view, shot.light);
        if (!part.empty())
            draw_scene(shot, part);
        if (jagged != smoothed) {
            part.include(std::exchange(smoothed, jagged).within(whole));
            part.include(jagged);
        }
        resolved.resize(whole.width, whole.height, layout()); // Samples merge only into the same place and format.
        scene.copy_to(resolved.framebuffer(), 0, 0, part);
        if (shading.fine())
            return;
        if (const PixelRect rough = jagged.within(part); !rough.empty())
            resolved.write(smooth_edges(scene.read(rough.grown(1).within(whole)), rough));
        last = LastShot::of(shot);
    }

    void present(const Shot& shot, GLuint destination, const PixelRect& area) {
        resolved.copy_to(destination, area.x, area.y);
        glViewport(area.x, area.y, area.width, area.height);
        // Several samples for each pixel do nothing for the edge of a ray-cast solid.
        if (shading.fine() && std::ranges::any_of(shot.batches.opaque.meshes, is_ray_cast)) {
            glBindTexture(GL_TEXTURE_2D, resolved.texture());
            shading.use("screen.vert", "smooth_edges.frag");
            fill_around(smoothed, area);
        }
    }

    void fill_around(const PixelRect& part, const PixelRect& area) const {
        shading.fill({area.x + part.x, area.y + part.y, part.width, part.height});
    }

    void draw_outline(const Shot& shot, Outline outline, GLuint destination, const PixelRect& area) {
        const Batch& batch = outline == Outline::selected ? shot.batches.selected : shot.batches.hovered;
        if (batch.empty())
            return;
        outline_mask.resize(area.width, area.height);
        outline_mask.bind();
        glClear(GL_DEPTH_BUFFER_BIT);
        {
            const GlEnabled depth_test(GL_DEPTH_TEST);
            draw_bodies(shot, batch, Variant::depth_only);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, destination);
        glViewport(area.x, area.y, area.width, area.height);
        glBindTexture(GL_TEXTURE_2D, outline_mask.texture());
        const double width = (outline == Outline::selected ? 2.6 : 2) * area.height / shot.camera.viewport.y;
        const GlProgram& program = shading.use("screen.vert", "outline.frag");
        program.set("colour", to_floats(outline_colour(outline)));
        program.set("width", static_cast<float>(width));
        const GlOverlaying overlaying;
        fill_around(shot.view.cover(batch.bounds(), static_cast<int>(width) + 1), area);
    }
};

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}

Renderer::~Renderer() = default;

void Renderer::draw(const DrawList& list, const Camera& camera, const PixelRect& area, DrawQuality quality) {
    if (area.empty())
        return;
    Passes& passes = *passes_;
    const GLuint destination = bound_framebuffer();
    reset_gl_state();
    passes.shading.set_fine(quality == DrawQuality::automatic ? !passes.software : quality == DrawQuality::fine);
    const Shot shot = passes.prepare(list, camera, area);
    passes.renew(shot);
    passes.present(shot, destination, area);
    for (const Outline outline : {Outline::hovered, Outline::selected})
        passes.draw_outline(shot, outline, destination, area);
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

} // namespace carom::inline render
