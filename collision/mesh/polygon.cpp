#include "collision/mesh/polygon.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

namespace carom {
namespace {

using Point = glm::dvec2;
using Loop = std::vector<std::uint32_t>;

double turn(const Point& a, const Point& b, const Point& c) {
    return cross2(b - a, c - a);
}

/// Appends the points and returns their indices, running the way asked for.
Loop add_loop(std::vector<Point>& points, std::span<const Point> polygon, bool anticlockwise) {
    Loop loop(polygon.size());
    std::iota(loop.begin(), loop.end(), static_cast<std::uint32_t>(points.size()));
    points.insert(points.end(), polygon.begin(), polygon.end());
    if ((signed_area(polygon) >= 0) != anticlockwise)
        std::reverse(loop.begin(), loop.end());
    return loop;
}

/// Whether the segment meets any edge of the loop, other than those that share one of its ends.
bool crosses(const std::vector<Point>& points, const Loop& loop, const Point& from, const Point& to) {
    for (std::size_t k = 0; k < loop.size(); ++k) {
        const Point &a = points[loop[k]], &b = points[loop[(k + 1) % loop.size()]];
        if (a == from || a == to || b == from || b == to)
            continue;
        if (turn(from, to, a) * turn(from, to, b) <= 0 && turn(a, b, from) * turn(a, b, to) < 0)
            return true;
    }
    return false;
}

/// Whether `target` lies within the angle that the region fills at the loop's corner.
bool opens_towards(const std::vector<Point>& points, const Loop& loop, std::size_t corner, const Point& target) {
    const Point &before = points[loop[(corner + loop.size() - 1) % loop.size()]], &at = points[loop[corner]],
                &after = points[loop[(corner + 1) % loop.size()]];
    const bool left_of_first = turn(before, at, target) > 0, left_of_second = turn(at, after, target) > 0;
    return turn(before, at, after) >= 0 ? left_of_first && left_of_second : left_of_first || left_of_second;
}

/// Splices the first of `holes` into the outline, along a slit from its first corner to the nearest one in sight.
void bridge(const std::vector<Point>& points, Loop& outline, std::span<const Loop> holes) {
    const Loop& hole = holes.front();
    const Point& start = points[hole.front()];
    std::size_t best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t corner = 0; corner < outline.size(); ++corner) {
        const Point& end = points[outline[corner]];
        const auto blocks = [&](const Loop& loop) { return crosses(points, loop, start, end); };
        if (distance(start, end) < least && opens_towards(points, outline, corner, start) &&
            opens_towards(points, hole, 0, end) && !blocks(outline) &&
            std::none_of(holes.begin(), holes.end(), blocks)) {
            least = distance(start, end);
            best = corner;
        }
    }
    Loop detour = hole;
    detour.insert(detour.end(), {hole.front(), outline[best]});
    outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(best) + 1, detour.begin(), detour.end());
}

bool is_ear(const std::vector<Point>& points, const Loop& loop, const std::array<std::uint32_t, 3>& ear) {
    const Point &a = points[ear[0]], &b = points[ear[1]], &c = points[ear[2]];
    // Corners that are in line but for rounding count as in line, so that no sliver is cut between them.
    const double rounding = 1e-12 * dot(c - a, c - a);
    return turn(a, b, c) > rounding && std::none_of(loop.begin(), loop.end(), [&](std::uint32_t index) {
               const Point& p = points[index];
               return turn(c, a, p) >= -rounding && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b &&
                      p != c;
           });
}

std::vector<std::array<std::uint32_t, 3>> clip_ears(const std::vector<Point>& points, Loop loop) {
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t corner = 0, refused = 0; loop.size() >= 3; ++corner) {
        const std::size_t size = loop.size();
        corner %= size;
        const std::array ear{loop[(corner + size - 1) % size], loop[corner], loop[(corner + 1) % size]};
        // A whole round without an ear means that the polygon is not simple: the rest is cut as it comes.
        if (refused <= size && !is_ear(points, loop, ear)) {
            ++refused;
            continue;
        }
        refused = refused > size ? refused : 0;
        triangles.push_back(ear);
        loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(corner));
    }
    return triangles;
}

} // namespace

double signed_area(std::span<const Point> polygon) {
    double sum = 0;
    for (std::size_t k = 2; k < polygon.size(); ++k)
        sum += turn(polygon[0], polygon[k - 1], polygon[k]);
    return sum / 2;
}

std::vector<std::array<std::uint32_t, 3>> triangulate(std::span<const Point> outline,
                                                      std::span<const std::vector<Point>> holes) {
    std::vector<Point> points;
    Loop loop = add_loop(points, outline, true);
    const auto further_right = [&](std::uint32_t a, std::uint32_t b) { return points[a].x > points[b].x; };
    std::vector<Loop> inner;
    for (const std::vector<Point>& hole : holes) {
        Loop& added = inner.emplace_back(add_loop(points, hole, false));
        std::rotate(added.begin(), std::min_element(added.begin(), added.end(), further_right), added.end());
    }
    // The rightmost corner of the rightmost hole always has a corner of the outline in sight.
    std::stable_sort(inner.begin(), inner.end(),
                     [&](const Loop& a, const Loop& b) { return further_right(a.front(), b.front()); });
    for (std::size_t done = 0; done < inner.size(); ++done)
        bridge(points, loop, std::span{inner}.subspan(done));

    auto triangles = clip_ears(points, std::move(loop));
    if (signed_area(outline) < 0)
        for (auto& triangle : triangles)
            std::swap(triangle[0], triangle[2]);
    return triangles;
}

} // namespace carom
