#include "render/gl/objects.h"

#include <carom/error.h>

#include <epoxy/gl.h>
#include <fmt/core.h>

#include <cstring>

namespace carom::inline render {

unsigned create_gl_object(GlKind kind) {
    GLuint name = 0;
    switch (kind) {
    case GlKind::buffer:
        glGenBuffers(1, &name);
        break;
    case GlKind::vertex_array:
        glGenVertexArrays(1, &name);
        break;
    case GlKind::texture:
        glGenTextures(1, &name);
        break;
    case GlKind::framebuffer:
        glGenFramebuffers(1, &name);
        break;
    case GlKind::renderbuffer:
        glGenRenderbuffers(1, &name);
        break;
    case GlKind::query:
        glGenQueries(1, &name);
        break;
    case GlKind::sampler:
        glGenSamplers(1, &name);
        break;
    }
    return name;
}

void delete_gl_object(GlKind kind, unsigned name) {
    switch (kind) {
    case GlKind::buffer:
        return glDeleteBuffers(1, &name);
    case GlKind::vertex_array:
        return glDeleteVertexArrays(1, &name);
    case GlKind::texture:
        return glDeleteTextures(1, &name);
    case GlKind::framebuffer:
        return glDeleteFramebuffers(1, &name);
    case GlKind::renderbuffer:
        return glDeleteRenderbuffers(1, &name);
    case GlKind::query:
        return glDeleteQueries(1, &name);
    case GlKind::sampler:
        return glDeleteSamplers(1, &name);
    }
}

void require_complete_framebuffer() {
    const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        throw Error(fmt::format("OpenGL cannot draw a picture of this size or format (status {:#x})", status));
}

bool gl_is_software() {
    const auto* renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    for (const char* name : {"llvmpipe", "softpipe", "SWR", "SwiftShader", "Software"})
        if (renderer != nullptr && std::strstr(renderer, name) != nullptr)
            return true;
    return false;
}

} // namespace carom::inline render
