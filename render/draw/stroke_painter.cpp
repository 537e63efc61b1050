#include "render/draw/stroke_painter.h"

#include "render/gl/switches.h"

#include <algorithm>

namespace carom::inline render {
namespace {

/// Strokes are brought this many pixels nearer, so that those lying on a surface show.
constexpr double lift = 3;
/// Lines are cut off this many pixels outside the picture, where floats are still precise.
constexpr double guard_band = 200;

/// Keeps the part of a segment where a quantity, `at_a` and `at_b` at its ends, is not negative.
bool clip_segment(Vec3& a, Vec3& b, double at_a, double at_b) {
    if (!(at_a >= 0) && !(at_b >= 0))
        return false;
    if (at_a < 0 || at_b < 0)
        (at_a < 0 ? a : b) = mix(a, b, at_a / (at_a - at_b));
    return true;
}

} // namespace

class StrokePainter::Builder {
public:
    Builder(std::vector<Vertex>& vertices, const Projection& view, const Camera& camera)
        : vertices_(vertices), view_(view), eye_(camera.eye()), magnification_(view.height / camera.viewport.y) {}

    void add_line(const DrawLine& line, bool with_head) {
        Vec3 a = view_.seen(line.from - eye_), b = view_.seen(line.to - eye_);
        if (!is_finite(a + b) || !clip_segment(a, b, beyond_near(a), beyond_near(b)))
            return;
        a = lifted_on_screen(a);
        b = lifted_on_screen(b);
        const Pixel size{view_.width, view_.height};
        for (int axis = 0; axis < 2; ++axis)
            if (!clip_segment(a, b, a[axis] + guard_band, b[axis] + guard_band) ||
                !clip_segment(a, b, size[axis] + guard_band - a[axis], size[axis] + guard_band - b[axis]))
                return;
        const double radius = 0.5 * magnification_ * line.stroke.width, span = distance(Pixel(a), Pixel(b));
        if (with_head && span > 1) {
            const double head = std::min(0.6 * span, 7 * magnification_ + 5 * radius);
            const Vec3 neck = mix(b, a, head / span);
            add_hull(neck, b, 0.4 * head, 0.3, true, line.stroke.colour);
            b = neck;
        }
        add_hull(a, b, radius, radius, false, line.stroke.colour);
    }

    void add_triangle(const DrawTriangle& triangle) {
        std::vector<Vec3> kept;
        for (int i = 0; i < 3; ++i) {
            Vec3 a = view_.seen(triangle.corners[i] - eye_), b = view_.seen(triangle.corners[(i + 1) % 3] - eye_);
            const bool leaves = beyond_near(b) < 0;
            if (!clip_segment(a, b, beyond_near(a), beyond_near(b)))
                continue;
            kept.push_back(view_.to_screen(a));
            if (leaves)
                kept.push_back(view_.to_screen(b));
        }
        for (std::size_t i = 2; i < kept.size(); ++i)
            for (const Vec3& corner : {kept[0], kept[i - 1], kept[i]})
                vertices_.push_back({corner, {0, 0}, {1, 1, 1, 0}, triangle.colour});
    }

private:
    double beyond_near(const Vec3& seen) const { return -seen.z - view_.near - 0.1 * std::abs(view_.near); }

    Vec3 lifted_on_screen(const Vec3& seen) const {
        const Vec3 screen = view_.to_screen(seen);
        return {screen.x, screen.y, view_.to_screen(seen + Vec3{0, 0, lift * view_.pixel_at(-seen.z)}).z};
    }

    void add_hull(const Vec3& a, const Vec3& b, double radius_a, double radius_b, bool square, Rgba colour) {
        const double span = distance(Pixel(a), Pixel(b)), margin = std::max(radius_a, radius_b) + 1;
        const Pixel along = span > 1e-6 ? Pixel(b - a) / span : Pixel{1, 0}, across{-along.y, along.x};
        const glm::vec4 shape(std::max(span, 1e-6), radius_a, radius_b, square);
        for (const int corner : {0, 1, 2, 2, 1, 3}) {
            const bool far_end = (corner & 1) != 0;
            const Pixel local{far_end ? span + margin : -margin, corner & 2 ? margin : -margin};
            const Vec3 screen{Pixel(a) + local.x * along + local.y * across, far_end ? b.z : a.z};
            vertices_.push_back({screen, local, shape, colour});
        }
    }

    std::vector<Vertex>& vertices_;
    const Projection& view_;
    Vec3 eye_;
    double magnification_;
};

StrokePainter::StrokePainter() {
    glBindVertexArray(layout_.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    set_gl_attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, screen));
    set_gl_attribute(1, 2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, local));
    set_gl_attribute(2, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, shape));
    set_gl_attribute(3, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, colour));
}

void StrokePainter::draw(Shading& shading, const DrawList& list, const Camera& camera, bool on_top) {
    vertices_.clear();
    Builder builder(vertices_, shading.view(), camera);
    for (const DrawTriangle& triangle : list.triangles)
        if (triangle.on_top == on_top)
            builder.add_triangle(triangle);
    for (const auto* lines : {&list.lines, &list.arrows})
        for (const DrawLine& line : *lines)
            if (line.stroke.on_top == on_top)
                builder.add_line(line, lines == &list.arrows);
    for (const auto& [position, stroke] : list.points)
        if (stroke.on_top == on_top)
            builder.add_line({position, position, stroke}, false);
    if (vertices_.empty())
        return;
    shading.use("stroke.vert", "stroke.frag");
    glBindVertexArray(layout_.name());
    fill_gl_buffer(GL_ARRAY_BUFFER, buffer_.name(), vertices_);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices_.size()));
}

} // namespace carom::inline render
