#include "render/interference/gl_interference_camera.h"

#include "render/gl/objects.h"
#include "render/gl/program.h"

#include <epoxy/gl.h>
#include <glm/mat4x4.hpp>

#include <optional>

namespace carom::inline render {
namespace {

/// Sets up for a pass, whatever state the context is in, and puts back what others rely on.
class PassState {
public:
    PassState() {
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &draw_);
        glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read_);
        glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &vertex_array_);
        glGetIntegerv(GL_CURRENT_PROGRAM, &program_);
        glGetIntegerv(GL_VIEWPORT, viewport_.data());
        for (std::size_t k = 0; k < switches.size(); ++k) {
            enabled_.at(k) = glIsEnabled(switches.at(k)) == GL_TRUE;
            glDisable(switches.at(k));
        }
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
    }
    PassState(const PassState&) = delete;
    PassState& operator=(const PassState&) = delete;
    ~PassState() {
        glPixelStorei(GL_PACK_ALIGNMENT, 4);
        glBlendEquation(GL_FUNC_ADD);
        glDepthFunc(GL_LESS);
        glDepthMask(GL_TRUE);
        for (std::size_t k = 0; k < switches.size(); ++k)
            (enabled_.at(k) ? glEnable : glDisable)(switches.at(k));
        glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
        glUseProgram(program_);
        glBindVertexArray(vertex_array_);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, read_);
    }

private:
    static constexpr std::array<GLenum, 6> switches{GL_BLEND,        GL_CULL_FACE,    GL_DEPTH_TEST,
                                                    GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_CLIP_DISTANCE0};

    GLint draw_ = 0, read_ = 0, vertex_array_ = 0, program_ = 0;
    std::array<GLint, 4> viewport_{};
    std::array<bool, switches.size()> enabled_{};
};

/// A framebuffer with one attachment, which is made again when another size is asked for.
class Target {
public:
    Target(GLenum format, GLenum attachment) : format_(format), attachment_(attachment) {}

    void bind(int width, int height) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
        glViewport(0, 0, width, height);
        if (std::exchange(size_, {width, height}) == std::pair{width, height})
            return;
        glBindRenderbuffer(GL_RENDERBUFFER, storage_.name());
        glRenderbufferStorage(GL_RENDERBUFFER, format_, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment_, GL_RENDERBUFFER, storage_.name());
        const GLenum colour = attachment_ == GL_COLOR_ATTACHMENT0 ? attachment_ : GL_NONE;
        glDrawBuffer(colour);
        glReadBuffer(colour);
        require_complete_framebuffer();
    }

private:
    GLenum format_, attachment_;
    GlFramebuffer framebuffer_;
    GlRenderbuffer storage_;
    std::pair<int, int> size_{0, 0};
};

class UploadedMesh {
public:
    UploadedMesh(const TriangleMesh& mesh, const Vec3& centre)
        : centre_(centre), count_(static_cast<GLsizei>(3 * mesh.triangles.size())) {
        std::vector<glm::vec3> positions;
        positions.reserve(mesh.vertices.size());
        for (const Vec3& vertex : mesh.vertices)
            positions.emplace_back(vertex - centre_);
        glBindVertexArray(array_.name());
        glBindBuffer(GL_ARRAY_BUFFER, vertices_.name());
        glBufferData(GL_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span{positions})), positions.data(),
                     GL_STATIC_DRAW);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span{mesh.triangles})),
                     mesh.triangles.data(), GL_STATIC_DRAW);
        glEnableVertexAttribArray(0);
        glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    }

    void draw(const GlProgram& program, const SweepView& view) const {
        const Vec3 scale = 2.0 / view.box.size();
        glm::mat4 to_clip{1};
        for (int axis = 0; axis < 3; ++axis)
            to_clip[axis] = glm::vec4{scale * view.frame[axis], 0};
        to_clip[3] = glm::vec4{scale * (view.frame * centre_ - view.box.centre()), 1};
        program.set("to_clip", to_clip);
        glBindVertexArray(array_.name());
        glDrawElements(GL_TRIANGLES, count_, GL_UNSIGNED_INT, nullptr);
    }

private:
    Vec3 centre_;
    GLsizei count_;
    GlVertexArray array_;
    GlBuffer vertices_, indices_;
};

class GlInterferenceCamera final : public InterferenceCamera {
public:
    /// Drivers compile shaders when they are first used. Drawing once here leaves the camera ready.
    explicit GlInterferenceCamera(bool always_draws) : always_draws_(always_draws) {
        const TriangleMesh triangle{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
        const SweepView view{Mat3{1}, {Vec3{-1}, Vec3{1}}, 8, 8};
        StencilImage image;
        set_meshes(std::array{&triangle});
        stencil_pass(0, 0, view, true, image);
        depth_pass(0, view);
        set_meshes({});
    }

    void set_meshes(std::span<const TriangleMesh* const> meshes) override {
        sources_.assign(meshes.begin(), meshes.end());
        uploaded_.clear();
        uploaded_.resize(meshes.size());
        Aabb whole;
        for (const TriangleMesh* mesh : meshes)
            whole.include(mesh->bounds());
        centre_ = whole.centre();
    }

    bool stencil_pass(int moving, int fixed, const SweepView& view, bool always_read, StencilImage& image) override {
        const PassState state;
        stencil_target_.bind(view.width, view.height);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        glDepthMask(GL_TRUE);
        glStencilMask(0xff);
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);

        glDepthFunc(GL_LESS);
        glStencilFunc(GL_ALWAYS, 1, 0xff);
        glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
        draw(moving, view);

        glDepthFunc(GL_GREATER);
        glDepthMask(GL_FALSE);
        glStencilFunc(GL_EQUAL, 1, 0xff);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        glBeginQuery(GL_SAMPLES_PASSED, query_.name());
        draw(fixed, view);
        glEndQuery(GL_SAMPLES_PASSED);

        GLuint samples = 0;
        glGetQueryObjectuiv(query_.name(), GL_QUERY_RESULT, &samples);
        if (samples > 0 || always_read) {
            image.width = view.width;
            image.height = view.height;
            image.values.resize(static_cast<std::size_t>(view.width) * view.height);
            glReadPixels(0, 0, view.width, view.height, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, image.values.data());
        }
        return samples > 0;
    }

    DepthImage depth_pass(int mesh, const SweepView& view) override {
        const PassState state;
        depth_target_.bind(view.width, view.height);
        constexpr std::array<GLfloat, 4> empty{1, 1, 1, 1};
        glClearBufferfv(GL_COLOR, 0, empty.data());
        glEnable(GL_BLEND);
        glBlendEquation(GL_MIN);
        draw(mesh, view);

        std::vector<glm::vec2> pixels(static_cast<std::size_t>(view.width) * view.height);
        glReadPixels(0, 0, view.width, view.height, GL_RG, GL_FLOAT, pixels.data());
        DepthImage image{std::vector<float>(pixels.size()), std::vector<float>(pixels.size())};
        for (std::size_t k = 0; k < pixels.size(); ++k) {
            image.nearest[k] = pixels[k].x;
            image.farthest[k] = 1 - pixels[k].y;
        }
        return image;
    }

    // Drawing in software never does. The costs are in triangles drawn: of a pass with nothing in it, and of finding a
    // collision without one.
    bool depth_pass_pays(std::size_t triangles, std::size_t pairs) const override {
        constexpr std::size_t empty_pass = 100'000, search = 10'000;
        return always_draws_ || (accelerated_ && triangles + empty_pass < pairs * search);
    }

private:
    void draw(int mesh, const SweepView& view) {
        std::optional<UploadedMesh>& uploaded = uploaded_.at(mesh);
        if (!uploaded)
            uploaded.emplace(*sources_[mesh], centre_);
        program_.use();
        uploaded->draw(program_, view);
    }

    GlProgram program_{"sweep.vert", "sweep.frag"};
    Target stencil_target_{GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT};
    Target depth_target_{GL_RG32F, GL_COLOR_ATTACHMENT0};
    GlQuery query_;
    bool always_draws_;
    bool accelerated_ = !gl_is_software();
    /// Subtracting it keeps single precision enough far from the origin. It is the same for all the meshes, so that
    /// faces that coincide are rounded alike.
    Vec3 centre_{0};
    std::vector<const TriangleMesh*> sources_;
    std::vector<std::optional<UploadedMesh>> uploaded_;
};

} // namespace

std::unique_ptr<InterferenceCamera> make_gl_interference_camera(bool always_draws) {
    return std::make_unique<GlInterferenceCamera>(always_draws);
}

} // namespace carom::inline render
