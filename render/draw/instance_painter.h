#pragma once

#include "render/draw/batches.h"
#include "render/draw/coverage.h"
#include "render/draw/shading.h"

namespace carom::inline render {

/// Draws balls and boxes, any number of a kind in one call. A ball is an impostor: a square or a point whose pixels
/// each meet the true sphere with their own ray.
class InstancePainter {
public:
    InstancePainter();

    void draw_balls(Shading& shading, const std::vector<Instance>& balls, unsigned variant);
    void draw_crowd(Shading& shading, const std::vector<Instance>& balls, unsigned variant);
    void draw_boxes(Shading& shading, const std::vector<Instance>& boxes, unsigned variant);
    /// Runs the program in use on a square, as a strip of four vertices, for each item.
    void draw_squares(const std::vector<Instance>& items);

private:
    /// Parts the balls that may show into points_ and squares_, in the order to draw them.
    void cull_crowd(const Projection& view, const std::vector<Instance>& balls, bool opaque);

    Coverage coverage_;
    GlBuffer instances_, box_indices_;
    GlVertexArray per_instance_, per_vertex_;
    float max_point_size_ = 1;
    std::vector<Instance> points_, squares_;
};

} // namespace carom::inline render
