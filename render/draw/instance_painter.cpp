#include "render/draw/instance_painter.h"

#include "render/gl/switches.h"

namespace carom::inline render {
namespace {

/// The three faces of a box that can face the eye, of four vertices each.
constexpr std::array<std::uint16_t, 18> box_faces{0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7, 8, 9, 10, 10, 9, 11};

void lay_out_instances(const GlVertexArray& layout, const GlBuffer& buffer, GLuint divisor) {
    glBindVertexArray(layout.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
    set_gl_attribute(0, 3, GL_FLOAT, sizeof(Instance), offsetof(Instance, centre));
    set_gl_attribute(1, 3, GL_FLOAT, sizeof(Instance), offsetof(Instance, size));
    set_gl_attribute(2, 4, GL_FLOAT, sizeof(Instance), offsetof(Instance, rotation));
    set_gl_attribute(3, 4, GL_UNSIGNED_BYTE, sizeof(Instance), offsetof(Instance, colour));
    for (GLuint location = 0; location < 4; ++location)
        glVertexAttribDivisor(location, divisor);
}

} // namespace

InstancePainter::InstancePainter() {
    lay_out_instances(per_vertex_, instances_, 0);
    lay_out_instances(per_instance_, instances_, 1);
    fill_gl_buffer(GL_ELEMENT_ARRAY_BUFFER, box_indices_.name(), box_faces, GL_STATIC_DRAW);
    std::array<float, 2> point_sizes{};
    glGetFloatv(GL_POINT_SIZE_RANGE, point_sizes.data());
    max_point_size_ = point_sizes[1];
}

void InstancePainter::draw_balls(Shading& shading, const std::vector<Instance>& balls, unsigned variant) {
    if (balls.empty())
        return;
    const bool opaque = (variant & (Variant::see_through | Variant::depth_only)) == 0;
    const GlEnabled smooth_rims(GL_SAMPLE_ALPHA_TO_COVERAGE, shading.fine() && opaque);
    shading.use("ball.vert", "ball.frag", variant);
    draw_squares(balls);
}

void InstancePainter::cull_crowd(const Projection& view, const std::vector<Instance>& balls, bool opaque) {
    points_.clear();
    squares_.clear();
    coverage_.clear(view.width, view.height);
    for (const std::uint32_t index : order_along(balls, opaque ? view.forward() : -view.forward())) {
        const Instance& ball = balls[index];
        const Vec3 seen = view.seen(ball.centre);
        const double depth = -seen.z, pixel = view.pixel_at(depth), radius = ball.size.x / pixel;
        const Pixel from_middle = Pixel(seen) / pixel, half_picture = 0.5 * Pixel{view.width, view.height};
        // A point has a largest size, and is dropped whole when its centre leaves the picture.
        if (depth < view.near + 8 * ball.size.x || 4 * radius > max_point_size_ ||
            any(greaterThan(abs(from_middle), half_picture))) {
            if (view.may_show(ball.centre, ball.size.x))
                squares_.push_back(ball);
            continue;
        }
        // In perspective a ball shows as an ellipse, between these two circles.
        const double stretch = view.orthographic ? 1 : (length(seen) + ball.size.x) / depth;
        const glm::vec2 centre(half_picture + from_middle);
        if (coverage_.hides(centre, static_cast<float>(radius * stretch + 0.1)))
            continue;
        if (opaque)
            coverage_.cover(centre, static_cast<float>(0.99 * radius));
        points_.push_back(ball);
    }
}

void InstancePainter::draw_crowd(Shading& shading, const std::vector<Instance>& balls, unsigned variant) {
    if (balls.empty())
        return;
    cull_crowd(shading.view(), balls, (variant & Variant::see_through) == 0);
    if (!points_.empty()) {
        const GlEnabled sized_by_shader(GL_PROGRAM_POINT_SIZE);
        shading.use("ball.vert", "ball.frag", variant | Variant::crowd | Variant::points);
        glBindVertexArray(per_vertex_.name());
        fill_gl_buffer(GL_ARRAY_BUFFER, instances_.name(), points_);
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(points_.size()));
    }
    draw_balls(shading, squares_, variant | Variant::crowd);
}

void InstancePainter::draw_boxes(Shading& shading, const std::vector<Instance>& boxes, unsigned variant) {
    if (boxes.empty())
        return;
    shading.use("box.vert", "box.frag", variant);
    glBindVertexArray(per_instance_.name());
    fill_gl_buffer(GL_ARRAY_BUFFER, instances_.name(), boxes);
    glDrawElementsInstanced(GL_TRIANGLES, box_faces.size(), GL_UNSIGNED_SHORT, nullptr,
                            static_cast<GLsizei>(boxes.size()));
}

void InstancePainter::draw_squares(const std::vector<Instance>& items) {
    glBindVertexArray(per_instance_.name());
    fill_gl_buffer(GL_ARRAY_BUFFER, instances_.name(), items);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(items.size()));
}

} // namespace carom::inline render
