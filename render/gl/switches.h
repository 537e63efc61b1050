#pragma once

#include "render/picture/pixel_rect.h"

#include <epoxy/gl.h>

#include <array>
#include <cstddef>

namespace carom::inline render {

/// Turns an OpenGL capability on until the end of the scope.
class GlEnabled {
public:
    explicit GlEnabled(GLenum capability, bool wanted = true) : capability_(wanted ? capability : GL_NONE) {
        if (wanted)
            glEnable(capability);
    }
    GlEnabled(const GlEnabled&) = delete;
    GlEnabled& operator=(const GlEnabled&) = delete;
    ~GlEnabled() {
        if (capability_ != GL_NONE)
            glDisable(capability_);
    }

private:
    GLenum capability_;
};

/// Until the end of the scope, drawing keeps within a rectangle, and within those of the scopes round it.
class GlClipping {
public:
    explicit GlClipping(const PixelRect& area) {
        glGetIntegerv(GL_SCISSOR_BOX, outer_.data());
        const PixelRect inner = nested_ ? area.within({outer_[0], outer_[1], outer_[2], outer_[3]}) : area;
        glScissor(inner.x, inner.y, inner.width, inner.height);
    }
    ~GlClipping() { glScissor(outer_[0], outer_[1], outer_[2], outer_[3]); }

private:
    std::array<GLint, 4> outer_{};
    bool nested_ = glIsEnabled(GL_SCISSOR_TEST) == GL_TRUE;
    GlEnabled test_{GL_SCISSOR_TEST, !nested_};
};

/// Until the end of the scope, what is drawn is laid over the picture by its opacity and writes no depth.
class GlOverlaying {
public:
    GlOverlaying() {
        blend_by_opacity();
        glDepthMask(GL_FALSE);
    }
    ~GlOverlaying() { glDepthMask(GL_TRUE); }

    static void blend_by_opacity() {
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }

private:
    GlEnabled blend_{GL_BLEND};
};

/// Points an attribute at a member of the structs in the bound array buffer. Bytes are read as shares of 255.
inline void set_gl_attribute(GLuint location, int count, GLenum type, std::size_t stride, std::size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE, static_cast<GLsizei>(stride),
                          reinterpret_cast<const void*>(offset));
}

/// Binds a buffer and fills it with the items of a vector or span.
template <class Items>
void fill_gl_buffer(GLenum target, GLuint buffer, const Items& items, GLenum usage = GL_STREAM_DRAW) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(items[0])), items.data(), usage);
}

} // namespace carom::inline render
