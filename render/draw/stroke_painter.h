#pragma once

#include "render/draw/shading.h"

namespace carom::inline render {

/// Draws a list's lines, arrows, points and flat triangles, with smooth edges and widths in pixels.
class StrokePainter {
public:
    StrokePainter();

    /// Draws those that are on top, or those that are not. Opacity must be turned on.
    void draw(Shading& shading, const DrawList& list, const Camera& camera, bool on_top);

private:
    /// Lines, arrow heads and points are all one shape: the hull of two discs on the screen.
    struct Vertex {
        glm::vec3 screen; ///< Pixels, and the depth from -1 to 1.
        glm::vec2 local;  ///< Pixels along and across the stroke.
        glm::vec4 shape;  ///< The length, the radius at each end, and 1 if it starts square rather than round.
        Rgba colour;
    };
    class Builder;

    GlBuffer buffer_;
    GlVertexArray layout_;
    std::vector<Vertex> vertices_;
};

} // namespace carom::inline render
