#include "app/sandbox/core/placing.h"
#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"

#include <carom/error.h>

#include <numeric>

namespace carom::inline sandbox {
namespace {

constexpr double closing_radius = 9; ///< Points.
constexpr std::size_t most_corners = 200;

double turn_of(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool crosses_itself(const std::vector<Vec2>& outline) {
    const std::size_t count = outline.size();
    for (std::size_t i = 0; i < count; ++i)
        for (std::size_t k = i + 2; k < count - (i == 0 ? 1 : 0); ++k) {
            const Vec2 a = outline[i], b = outline[i + 1], c = outline[k], d = outline[(k + 1) % count];
            const bool near = all(lessThanEqual(glm::min(a, b), glm::max(c, d))) &&
                              all(lessThanEqual(glm::min(c, d), glm::max(a, b)));
            if (near && turn_of(a, b, c) * turn_of(a, b, d) <= 0 && turn_of(c, d, a) * turn_of(c, d, b) <= 0)
                return true;
        }
    return false;
}

/// Cuts off one ear after another of an outline that runs anticlockwise.
std::vector<std::array<std::uint32_t, 3>> triangles_of(const std::vector<Vec2>& outline) {
    std::vector<std::uint32_t> left(outline.size());
    std::iota(left.begin(), left.end(), 0);
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t k = 0; left.size() > 2; ++k) {
        if (k == left.size())
            throw Error{"The outline encloses nothing."};
        const std::array ear{left[(k + left.size() - 1) % left.size()], left[k], left[(k + 1) % left.size()]};
        const Vec2 a = outline[ear[0]], b = outline[ear[1]], c = outline[ear[2]];
        const auto is_inside = [&](std::uint32_t other) {
            const Vec2 p = outline[other];
            return std::ranges::count(ear, other) == 0 && turn_of(a, b, p) >= 0 && turn_of(b, c, p) >= 0 &&
                   turn_of(c, a, p) >= 0;
        };
        if (turn_of(a, b, c) > 0 && std::ranges::none_of(left, is_inside)) {
            triangles.push_back(ear);
            left.erase(left.begin() + static_cast<std::ptrdiff_t>(k));
            k = static_cast<std::size_t>(-1);
        }
    }
    return triangles;
}

/// A prism along the line of sight, with its origin at the middle of the outline's box.
SceneBody prism_of(const std::vector<Vec3>& corners, const Quat& axes, double depth) {
    Aabb box;
    for (const Vec3& corner : corners)
        box.include(corner);
    std::vector<Vec2> outline;
    for (const Vec3& corner : corners)
        outline.emplace_back(tidied(conjugate(axes) * (corner - box.centre())));
    if (crosses_itself(outline))
        throw Error{"The outline crosses itself."};
    double area = 0;
    for (std::size_t k = 2; k < outline.size(); ++k)
        area += turn_of(outline[0], outline[k - 1], outline[k]);
    if (area < 0)
        std::ranges::reverse(outline);

    TriangleMesh mesh;
    for (const double z : {depth / 2, -depth / 2})
        for (const Vec2& point : outline)
            mesh.vertices.push_back(tidied(axes * Vec3{point, z}));
    const auto count = static_cast<std::uint32_t>(outline.size());
    for (const auto& [a, b, c] : triangles_of(outline))
        mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {c + count, b + count, a + count}});
    for (std::uint32_t a = 0, b = 1; a < count; b = (++a + 1) % count)
        mesh.triangles.insert(mesh.triangles.end(), {{a, a + count, b + count}, {a, b + count, b}});
    return {.name = "shape", .shape = mesh_shape(std::move(mesh)), .state = {tidied(box.centre())}};
}

class OutlineTool {
public:
    void use(Sandbox& sandbox) {
        const View& view = sandbox.view;
        const Pointer& pointer = view.pointer();
        sandbox.shell.hints = {{"Click", corners_.size() < 3 ? "add a corner" : "add a corner, or close at the first"}};
        if (!corners_.empty() && sandbox.shell.keys.pressed("Escape"))
            leave();
        if (corners_.empty())
            axes_ = view.camera.orientation;
        const Vec3 depth = !corners_.empty() ? corners_[0] : view.fixed_side ? Vec3{0} : view.camera.target;
        const Vec3 point = snapped(sandbox, level_with(view, view.pointer_in_view_plane(depth), depth));
        const bool closes = corners_.size() > 2 && distance(view.project(corners_[0]).value_or(Vec2{infinity}),
                                                            pointer.position) < closing_radius;
        std::vector<Vec3> shown = corners_;
        if (pointer.over)
            shown.push_back(closes ? corners_[0] : point);
        view.path(shown, guide_colour, 2);
        for (const Vec3& corner : shown)
            view.dot(corner, guide_colour);
        if (corners_.size() > 2 && ((closes && pointer.clicked()) || sandbox.shell.keys.pressed("Return")))
            finish(sandbox);
        else if (pointer.clicked() && corners_.size() < most_corners && std::ranges::count(corners_, point) == 0)
            corners_.push_back(point);
    }

    void options() {
        ui::switch_field("Static##outline", fixed_);
        ui::number_field("Thickness", depth_, {"m", 0.005, 1e-4, 1e4});
        ui::note("Click the corners. Click the first again, or press Enter, to make the body.");
    }

    void leave() { corners_.clear(); }

private:
    void finish(Sandbox& sandbox) {
        SceneBody body = prism_of(std::exchange(corners_, {}), axes_, depth_);
        body.motion = fixed_ ? Motion::fixed : Motion::dynamic;
        sandbox.add_bodies({{body}});
    }

    std::vector<Vec3> corners_;
    Quat axes_{1, 0, 0, 0}; ///< The camera's, at the first corner.
    double depth_ = 0.5;
    bool fixed_ = false;
};

} // namespace

void add_outline_tool(Sandbox& sandbox) {
    const auto tool = std::make_shared<OutlineTool>();
    sandbox.features.tools.push_back({.name = "Draw an outline",
                                      .icon = ui::icon::outline,
                                      .shortcut = "O",
                                      .use = [tool](Sandbox& s) { tool->use(s); },
                                      .options = [tool](Sandbox&) { tool->options(); },
                                      .leave = [tool](Sandbox&) { tool->leave(); }});
}

} // namespace carom::inline sandbox
