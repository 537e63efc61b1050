#include "render/gl/render_target.h"

#include <epoxy/gl.h>

namespace carom {

void RenderTarget::resize(int width, int height, int samples) {
    if (width == width_ && height == height_ && samples == samples_)
        return;
    width_ = width;
    height_ = height;
    samples_ = samples;
    bind();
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
        attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA);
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

} // namespace carom
