#pragma once

#include "render/gl/objects.h"
#include "render/picture/pixel_block.h"

namespace carom::inline render {

/// A framebuffer of its own to draw into, with the storage behind it.
class RenderTarget {
public:
    enum class Planes {
        colour,           ///< texture() holds 8-bit RGBA.
        colour_and_depth, ///< The same, with depth and stencil buffers.
        depth             ///< texture() holds the depth.
    };

    /// Software OpenGL copies ten times as fast between framebuffers that store their pixels in the same order.
    enum class Layout {
        texture, ///< texture() can be shown or sampled.
        window   ///< As the window's, where that helps. Only for one sample a pixel.
    };

    explicit RenderTarget(Planes planes = Planes::colour) : planes_(planes) {}

    /// Does nothing if nothing changes, and otherwise loses the content and leaves the target bound. With several
    /// samples for each pixel there is no texture to read: copy the picture out. Throws Error if it is too large.
    void resize(int width, int height, Layout layout = Layout::texture, int samples = 1);
    /// Draws and reads here from now on, over the whole target.
    void bind() const;
    /// Copies the colours into a framebuffer (zero is the window's), with the bottom left corner at (x, y), and
    /// leaves that bound.
    void copy_to(unsigned framebuffer, int x = 0, int y = 0) const {
        copy_to(framebuffer, x, y, {0, 0, width_, height_});
    }
    /// The same for a part of the picture.
    void copy_to(unsigned framebuffer, int x, int y, const PixelRect& part) const;
    /// Leaves the target bound.
    PixelBlock read(const PixelRect& part) const;
    /// Takes pixels that were read from a target of the same layout.
    void write(PixelBlock block) const;

    unsigned framebuffer() const { return framebuffer_.name(); }
    /// In the layout `texture`, its first row is the picture's bottom one.
    unsigned texture() const { return texture_.name(); }
    int width() const { return width_; }
    int height() const { return height_; }

private:
    void attach_texture(unsigned attachment, int storage, unsigned format) const;
    unsigned pixel_format() const;

    Planes planes_;
    Layout layout_ = Layout::texture;
    bool top_first_ = false; ///< Then blue is before red, too.
    int width_ = 0, height_ = 0, samples_ = 0;
    GlFramebuffer framebuffer_;
    GlTexture texture_;
    GlRenderbuffer sampled_colour_, depth_;
};

} // namespace carom::inline render
