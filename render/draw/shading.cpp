#include "render/draw/shading.h"

#include "render/gl/switches.h"

#include <fmt/core.h>

namespace carom::inline render {
namespace {

/// The block Frame of frame.glsl, laid out as std140.
struct FrameUniforms {
    glm::mat4 to_clip, to_shadow;
    glm::vec4 ray_base, ray_right, ray_up, forward, sun, up, screen, shadow_scale;
};

std::string defines(unsigned variant) {
    constexpr std::array names{"ORTHOGRAPHIC", "FINE",   "DEPTH_ONLY",     "SHADOWED", "SEE_THROUGH",
                               "CROWD",        "POINTS", "VERTEX_COLOURS", "SECTION",  "GRID"};
    std::string text;
    for (std::size_t bit = 0; bit < names.size(); ++bit)
        text += fmt::format("#define {} {}\n", names[bit], (variant >> bit) & 1U);
    return text;
}

/// Takes a point to the shadow map's texture coordinates and depth.
glm::mat4 to_shadow_map(const Projection& shadow_view) {
    glm::dmat4 to_unit_cube(0.5);
    to_unit_cube[3] = {0.5, 0.5, 0.5, 1};
    return glm::mat4(to_unit_cube * shadow_view.to_clip());
}

} // namespace

void Shading::set_view(const Projection& view, const Light& light) {
    view_ = view;
    const Projection& map = light.shadow_view;
    const Vec3 right = view.pixel * view.axes[0], up = view.pixel * view.axes[1];
    const Vec3 middle = view.orthographic ? view.centre : view.forward();
    const std::array block{
        FrameUniforms{.to_clip = glm::mat4(view.to_clip()),
                      .to_shadow = to_shadow_map(map),
                      .ray_base = glm::vec4(middle - 0.5 * view.width * right - 0.5 * view.height * up, 0),
                      .ray_right = glm::vec4(right, 0),
                      .ray_up = glm::vec4(up, 0),
                      .forward = glm::vec4(view.forward(), 0),
                      .sun = glm::vec4(light.sun, 0),
                      .up = glm::vec4(light.up, 0),
                      .screen = glm::vec4(view.width, view.height, view.pixel, view.near),
                      .shadow_scale = glm::vec4(1.0 / map.width, 1.0 / map.height, map.pixel, map.far - map.near)}};
    fill_gl_buffer(GL_UNIFORM_BUFFER, uniforms_.name(), block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms_.name());
}

const GlProgram& Shading::use(const char* vertex_file, const char* fragment_file, unsigned variant,
                              const std::string& code) {
    if (view_.orthographic)
        variant |= Variant::orthographic;
    if (fine_ && (variant & Variant::depth_only) == 0)
        variant |= Variant::fine;
    const std::string key = fmt::format("{} {} {} {}", vertex_file, fragment_file, variant, code);
    auto found = programs_.find(key);
    if (found == programs_.end()) {
        forget_old_generated_programs();
        GlProgram program(vertex_file, fragment_file, defines(variant) + code);
        program.use();
        program.set("shadow_map", shadow_unit);
        program.set("shadow_depths", shadow_depth_unit);
        program.set("ground_shadow", ground_shadow_unit);
        found = programs_.emplace(key, Entry{std::move(program), !code.empty()}).first;
    }
    found->second.last_use = ++uses_;
    found->second.program.use();
    return found->second.program;
}

/// Each edit of a formula brings a new program, so those that went out of use must not pile up.
void Shading::forget_old_generated_programs() {
    constexpr std::uint64_t patience = 20'000;
    std::erase_if(programs_, [&](const auto& entry) {
        return entry.second.generated && entry.second.last_use + patience < uses_;
    });
}

void Shading::fill_screen() const {
    draw_strip(4);
}

void Shading::fill(const PixelRect& area) const {
    const GlClipping clipping(area);
    fill_screen();
}

void Shading::draw_strip(int vertices) const {
    glBindVertexArray(no_attributes_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, vertices);
}

} // namespace carom::inline render
