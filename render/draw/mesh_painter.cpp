#include "render/draw/mesh_painter.h"

#include "render/draw/formula_glsl.h"
#include "render/gl/switches.h"

#include <algorithm>

namespace carom::inline render {
namespace {

/// Pixels. Software OpenGL shades sixteen pixels for even the least triangle, so meshes that are small or
/// finely divided are lit by the vertex.
constexpr double small_radius = 90, small_side = 22;

/// The length of a pixel near the front of a mesh.
double pixel_at(const MeshInstance& mesh, const Projection& view) {
    return view.pixel_at(-view.seen(mesh.centre).z - 0.5 * length(mesh.size));
}

/// The same in the mesh's own frame.
double pixel_within(const MeshInstance& mesh, const Projection& view) {
    return pixel_at(mesh, view) / std::max({mesh.item->scale.x, mesh.item->scale.y, mesh.item->scale.z});
}

/// How far out of place the mesh may be drawn, in its own frame. A small one's outline shows an error sooner.
double allowed_error(const MeshInstance& mesh, const Projection& view, const MeshStyle& style) {
    const double leeway = std::clamp(length(mesh.size) / (small_radius * pixel_at(mesh, view)), 1.0, 2.0);
    return std::min(style.error * leeway, 1.0) * pixel_within(mesh, view);
}

void place(const GlProgram& program, const MeshInstance& mesh) {
    program.set("centre", mesh.centre);
    program.set("rotation", glm::mat3(mat3_cast(mesh.orientation())));
    program.set("body_colour", to_floats(mesh.colour));
}

/// The layers of a hollow mesh come in no order, so both passes blend in ways for which the order makes no difference:
/// the first lays on one even tint, and the second multiplies it by the shading.
void draw_glass(const GlProgram& program, const MeshInstance& mesh, double error) {
    const auto draw_without = [&](GLenum side) {
        const GlEnabled culled(GL_CULL_FACE, side != GL_NONE);
        glCullFace(side == GL_NONE ? GL_BACK : side);
        mesh.buffers->draw(error, mesh.item->vertex_colours);
    };
    program.set("relief", 0);
    if (mesh.item->vertex_colours) // Then the tint is uneven, and the far side goes first.
        draw_without(GL_FRONT);
    draw_without(mesh.item->vertex_colours ? GL_BACK : GL_NONE);
    program.set("relief", 1);
    glBlendFuncSeparate(GL_DST_COLOR, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    draw_without(mesh.buffers->closed() ? GL_BACK : GL_NONE);
    GlOverlaying::blend_by_opacity();
}

void draw_surface(Shading& shading, const MeshInstance& mesh, const MeshStyle& style, unsigned variant) {
    const DrawMesh& item = *mesh.item;
    if (item.vertex_colours && (variant & Variant::depth_only) == 0)
        variant |= Variant::vertex_colours;
    if ((variant & ~Variant::shadowed) == 0 && !shading.fine() && is_lit_by_vertex(mesh, shading.view(), style))
        variant |= Variant::crowd;
    const GlProgram& program = shading.use("mesh.vert", "mesh.frag", variant | (style.section ? Variant::section : 0U));
    place(program, mesh);
    program.set("scale", glm::vec3(item.scale));
    program.set("two_sided", mesh.buffers->closed() ? 0 : 1);
    if (const auto& cut = style.section)
        program.set("kept_side", glm::vec4(-cut->normal, dot(cut->normal, cut->point)));

    const double error = allowed_error(mesh, shading.view(), style);
    const GlEnabled clipped(GL_CLIP_DISTANCE0, style.section.has_value());
    if ((variant & Variant::see_through) != 0)
        return draw_glass(program, mesh, error);
    const GlEnabled culled(GL_CULL_FACE, mesh.buffers->closed() && !style.section);
    mesh.buffers->draw(error, item.vertex_colours);
}

/// A pixel sees the cut face where its ray crosses what is left of the surface an odd number of times.
void draw_cut_face(Shading& shading, const MeshInstance& mesh, const MeshStyle& style) {
    const auto& [point, normal] = *style.section;
    const double height = dot(Vec3(mesh.centre) - point, normal);
    if (std::abs(height) > dot(abs(conjugate(mesh.orientation()) * normal), Vec3(mesh.size)))
        return;
    const GlEnabled stencil(GL_STENCIL_TEST);
    glStencilFunc(GL_NEVER, 0, 0xff);
    glStencilOp(GL_INVERT, GL_KEEP, GL_KEEP);
    draw_surface(shading, mesh, style, Variant::depth_only);

    glStencilFunc(GL_NOTEQUAL, 0, 0xff);
    glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
    const GlProgram& program = shading.use("square.vert", "cut_face.frag");
    const Vec3 across = 1.01 * length(Vec3(mesh.size)) * perpendicular(normal);
    program.set("centre", glm::vec3(Vec3(mesh.centre) - height * normal));
    program.set("across", glm::vec3(across));
    program.set("along", glm::vec3(cross(normal, across)));
    program.set("colour", to_floats(mesh.colour));
    shading.draw_strip(4);
}

void ray_cast(Shading& shading, const MeshInstance& mesh, unsigned variant) {
    const DrawMesh& item = *mesh.item;
    const auto& [tape, clip] = item.formula;
    const FormulaShader shader = formula_shader(*tape);
    const GlProgram& program = shading.use("screen.vert", "formula.frag", variant, shader.code);
    glUniform4fv(glGetUniformLocation(program.name(), "constants"), static_cast<GLsizei>(shader.constants.size() / 4),
                 shader.constants.data());
    const Quat turn = mesh.orientation();
    const Vec3 centre = Vec3(mesh.centre) + turn * (item.scale * (clip.centre() - mesh.buffers->bounds().centre()));
    const Vec3 half_size = 0.5 * clip.size();
    place(program, mesh);
    program.set("centre", glm::vec3(centre));
    program.set("scale", glm::vec3(item.scale));
    program.set("box_centre", glm::vec3(clip.centre()));
    program.set("box_half_size", glm::vec3(half_size));
    shading.fill(
        shading.view().cover(transformed({-half_size * item.scale, half_size * item.scale}, {centre, turn}), 1));
}

} // namespace

bool is_ray_cast(const MeshInstance& mesh) {
    const auto& tape = mesh.item->formula.tape;
    return tape && tape->code.size() <= max_ray_cast_instructions;
}

bool is_lit_by_vertex(const MeshInstance& mesh, const Projection& view, const MeshStyle& style) {
    return style.error > 0 && mesh.buffers->closed() && !mesh.item->vertex_colours &&
           (length(mesh.size) < small_radius * pixel_at(mesh, view) ||
            mesh.buffers->side(allowed_error(mesh, view, style)) < small_side * pixel_within(mesh, view));
}

void draw_meshes(Shading& shading, const std::vector<MeshInstance>& meshes, const MeshStyle& style, unsigned variant) {
    const bool solid = (variant & (Variant::see_through | Variant::depth_only)) == 0;
    for (const MeshInstance& mesh : meshes) {
        if (!shading.view().may_show(mesh.centre, length(mesh.size)))
            continue;
        if (solid && !style.section && is_ray_cast(mesh))
            ray_cast(shading, mesh, variant);
        else
            draw_surface(shading, mesh, style, variant);
        if (solid && style.section && mesh.buffers->closed())
            draw_cut_face(shading, mesh, style);
    }
}

} // namespace carom::inline render
