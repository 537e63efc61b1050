#include "render/gl/render_target.h"

#include <epoxy/gl.h>

namespace carom::inline render {

void RenderTarget::resize(int width, int height, Layout layout, int samples) {
    if (width == width_ && height == height_ && layout == layout_ && samples == samples_)
        return;
    width_ = width;
    height_ = height;
    layout_ = layout;
    samples_ = samples;
    bind();
    if (gl_is_software() && epoxy_gl_version() >= 43 && epoxy_has_gl_extension("GL_MESA_framebuffer_flip_y")) {
        top_first_ = layout == Layout::window;
        glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, top_first_ ? GL_TRUE : GL_FALSE);
    }
    const auto attach_buffer = [&](const GlRenderbuffer& buffer, GLenum attachment, GLenum storage) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, storage, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
    };
    if (planes_ == Planes::depth) {
        attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    } else if (samples > 1) {
        attach_buffer(sampled_colour_, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    } else {
        // Mesa keeps the order of the channels that it is given only if their size is left to it.
        attach_texture(GL_COLOR_ATTACHMENT0, top_first_ ? GL_RGBA : GL_RGBA8, pixel_format());
    }
    if (planes_ == Planes::colour_and_depth)
        attach_buffer(depth_, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    require_complete_framebuffer();
}

void RenderTarget::attach_texture(unsigned attachment, int storage, unsigned format) const {
    glBindTexture(GL_TEXTURE_2D, texture());
    glTexImage2D(GL_TEXTURE_2D, 0, storage, width_, height_, 0, format, GL_UNSIGNED_BYTE, nullptr);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, planes_ == Planes::depth ? GL_NEAREST : GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture(), 0);
}

unsigned RenderTarget::pixel_format() const {
    return top_first_ ? GL_BGRA : GL_RGBA;
}

void RenderTarget::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
    glViewport(0, 0, width_, height_);
}

void RenderTarget::copy_to(unsigned destination, int x, int y, const PixelRect& part) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
    glBlitFramebuffer(part.x, part.y, part.right(), part.top(), x + part.x, y + part.y, x + part.right(),
                      y + part.top(), GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, destination);
}

PixelBlock RenderTarget::read(const PixelRect& part) const {
    PixelBlock block(part);
    bind();
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glReadPixels(part.x, part.y, part.width, part.height, pixel_format(), GL_UNSIGNED_BYTE, block.pixels.data());
    return block;
}

void RenderTarget::write(PixelBlock block) const {
    const auto [x, y, width, height] = block.area;
    if (top_first_)
        reverse_rows(block.pixels, width);
    glBindTexture(GL_TEXTURE_2D, texture());
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, top_first_ ? height_ - y - height : y, width, height, pixel_format(),
                    GL_UNSIGNED_BYTE, block.pixels.data());
}

} // namespace carom::inline render
