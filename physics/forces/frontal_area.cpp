#include "physics/forces/frontal_area.h"

#include <glm/ext/vector_double2.hpp>

#include <algorithm>

namespace carom::physics {
namespace {

constexpr int directions = 5; ///< Along each edge of a cube's face.
constexpr int pixels = 64;    ///< Along each side of a silhouette.

using Point2 = glm::dvec2;

double turning(const Point2& a, const Point2& b, const Point2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Counts the pixels that windward triangles cover, once and as often as they do. The grid's error is much the same in
/// both, and none is left where no triangle hides another.
double exposed_share(const TriangleMesh& surface, const Vec3& direction) {
    const Vec3 across = perpendicular(direction), down = cross(direction, across);
    std::vector<Point2> points;
    Point2 low{infinity}, high{-infinity};
    for (const Vec3& vertex : surface.vertices) {
        points.emplace_back(dot(vertex, across), dot(vertex, down));
        low = min(low, points.back());
        high = max(high, points.back());
    }
    // The odd offsets keep pixels off the edges of a regular mesh.
    for (Point2& point : points)
        point = (point - low) / (high - low) * double{pixels} - Point2{0.4871, 0.5137};

    std::vector<bool> covered(std::size_t{pixels} * pixels);
    double once = 0, always = 0;
    for (const auto& [i, j, k] : surface.triangles) {
        const Point2 &a = points[i], &b = points[j], &c = points[k];
        if (!(turning(a, b, c) > 0))
            continue;
        const Point2 first = max(ceil(min(a, min(b, c))), 0.0), last = min(max(a, max(b, c)), pixels - 1.0);
        for (auto y = static_cast<int>(first.y); y <= last.y; ++y)
            for (auto x = static_cast<int>(first.x); x <= last.x; ++x)
                if (const Point2 p{x, y}; turning(a, b, p) >= 0 && turning(b, c, p) >= 0 && turning(c, a, p) >= 0) {
                    always += 1;
                    once += covered[y * pixels + x] ? 0 : 1;
                    covered[y * pixels + x] = true;
                }
    }
    return always > 0 ? once / always : 1;
}

} // namespace

Shelter::Shelter(const TriangleMesh& surface) {
    for (int axis = 0; axis < 3; ++axis)
        for (int row = 0; row < directions; ++row)
            for (int column = 0; column < directions; ++column) {
                Vec3 direction{1};
                direction[(axis + 1) % 3] = 2.0 * row / (directions - 1) - 1;
                direction[(axis + 2) % 3] = 2.0 * column / (directions - 1) - 1;
                shares_.push_back(static_cast<float>(exposed_share(surface, normalize(direction))));
            }
}

double Shelter::exposed(const Vec3& direction) const {
    if (shares_.empty())
        return 1;
    const Vec3 size = abs(direction);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
    const Point2 place = (Point2{direction[(axis + 1) % 3], direction[(axis + 2) % 3]} / direction[axis] + 1.0) *
                         (0.5 * (directions - 1));
    const Point2 cell = min(floor(place), directions - 2.0), part = place - cell;
    const float* corner =
        &shares_[(axis * directions + static_cast<int>(cell.x)) * directions + static_cast<int>(cell.y)];
    return glm::mix(glm::mix<double>(corner[0], corner[1], part.y),
                    glm::mix<double>(corner[directions], corner[directions + 1], part.y), part.x);
}

} // namespace carom::physics
