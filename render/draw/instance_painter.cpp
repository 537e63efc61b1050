#include "render/draw/instance_painter.h"

#include "render/gl/switches.h"

namespace carom {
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

/// A point is dropped whole when its centre leaves the picture, and has a largest size.
bool fits_a_point(const View& view, const Instance& ball, float max_point_size) {
    const Vec3 p = view.seen(ball.centre);
    const double pixel = view.pixel_at(-p.z);
    return -p.z > view.near + 8 * ball.size.x && 4 * ball.size.x < max_point_size * pixel &&
           2 * std::abs(p.x) < view.width * pixel && 2 * std::abs(p.y) < view.height * pixel;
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

void InstancePainter::draw_crowd(Shading& shading, const std::vector<Instance>& balls, unsigned variant) {
    points_.clear();
    squares_.clear();
    for (const Instance& ball : balls) {
        if (fits_a_point(shading.view(), ball, max_point_size_))
            points_.push_back(ball);
        else if (shading.view().may_show(ball.centre, ball.size.x))
            squares_.push_back(ball);
    }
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

} // namespace carom
