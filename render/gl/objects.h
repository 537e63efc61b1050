#pragma once

#include <utility>

namespace carom::inline render {

enum class GlKind { buffer, vertex_array, texture, framebuffer, renderbuffer, query, sampler };

unsigned create_gl_object(GlKind kind);
void delete_gl_object(GlKind kind, unsigned name);

/// Owns one OpenGL object, made on construction. Its context must be current then and when it is destroyed.
template <GlKind Kind>
class GlObject {
public:
    GlObject() : name_(create_gl_object(Kind)) {}
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject() {
        if (name_ != 0)
            delete_gl_object(Kind, name_);
    }

    unsigned name() const { return name_; }

private:
    unsigned name_;
};

using GlBuffer = GlObject<GlKind::buffer>;
using GlVertexArray = GlObject<GlKind::vertex_array>;
using GlTexture = GlObject<GlKind::texture>;
using GlFramebuffer = GlObject<GlKind::framebuffer>;
using GlRenderbuffer = GlObject<GlKind::renderbuffer>;
using GlQuery = GlObject<GlKind::query>;
using GlSampler = GlObject<GlKind::sampler>;

/// Throws Error unless the bound framebuffer can be drawn to.
void require_complete_framebuffer();

/// Whether the current context draws on the processor rather than on a graphics card.
bool gl_is_software();

} // namespace carom::inline render
