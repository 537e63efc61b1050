#include "collision/mesh/polygon.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

namespace carom::inline meshes {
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

/// Triangulates an anticlockwise loop by cutting off ears (Meisters 1975).
class EarCutter {
public:
    EarCutter(const std::vector<Point>& points, const Loop& loop) : left_(loop.size()) {
        for (std::size_t k = 0; k < left_; ++k)
            ring_.push_back({points[loop[k]], loop[k], (k + left_ - 1) % left_, (k + 1) % left_});
        for (std::size_t k = 0; k < left_; ++k)
            if (!is_convex(k))
                dents_.push_back(k);
    }

    std::vector<std::array<std::uint32_t, 3>> run() {
        // A simple polygon is done in one round. One that touches itself may need more, and one that crosses itself
        // is cut as it comes after the last.
        constexpr int rounds = 4;
        for (int round = 0; round < rounds && left_ >= 3; ++round)
            cut_ears(round > 0);
        for (std::size_t k = 0; k < ring_.size() && left_ >= 3; ++k)
            if (!ring_[k].cut)
                cut(k);
        return std::move(triangles_);
    }

private:
    struct Corner {
        Point point;
        std::uint32_t index;
        std::size_t previous, next;
        std::size_t place_in_queue = 0;
        bool cut = false;
    };

    /// Corners that are in line but for rounding count as in line, so that no sliver is cut between them.
    static double rounding(const Point& a, const Point& c) { return 1e-12 * dot(c - a, c - a); }

    std::array<Point, 3> ear_at(std::size_t k) const {
        return {ring_[ring_[k].previous].point, ring_[k].point, ring_[ring_[k].next].point};
    }
    bool is_convex(std::size_t k) const {
        const auto [a, b, c] = ear_at(k);
        return turn(a, b, c) > rounding(a, c);
    }
    bool is_flat(std::size_t k) const {
        const auto [a, b, c] = ear_at(k);
        return std::abs(turn(a, b, c)) <= rounding(a, c);
    }
    bool holds_dent(std::size_t k) const {
        const auto [a, b, c] = ear_at(k);
        for (const std::size_t dent : dents_)
            if (const Point& p = ring_[dent].point; !ring_[dent].cut && turn(c, a, p) >= -rounding(a, c) &&
                                                    turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b &&
                                                    p != c)
                return true;
        return false;
    }

    /// A cut can make ears only of its two neighbours. They go to the back of the queue, which avoids thin fans.
    void cut_ears(bool flat_too) {
        std::vector<std::size_t> queue;
        const auto enqueue = [&](std::size_t k) {
            ring_[k].place_in_queue = queue.size();
            queue.push_back(k);
        };
        for (std::size_t k = 0; k < ring_.size(); ++k)
            enqueue(k);
        for (std::size_t place = 0; place < queue.size() && left_ >= 3; ++place) {
            const std::size_t k = queue[place];
            if (ring_[k].cut || ring_[k].place_in_queue != place)
                continue;
            if (is_convex(k) ? !holds_dent(k) : flat_too && is_flat(k)) {
                cut(k);
                enqueue(ring_[k].previous);
                enqueue(ring_[k].next);
            }
        }
    }

    void cut(std::size_t k) {
        Corner& corner = ring_[k];
        triangles_.push_back({ring_[corner.previous].index, corner.index, ring_[corner.next].index});
        ring_[corner.previous].next = corner.next;
        ring_[corner.next].previous = corner.previous;
        corner.cut = true;
        --left_;
    }

    std::vector<Corner> ring_;
    std::vector<std::size_t> dents_; ///< The corners that are not convex: only they can spoil an ear.
    std::size_t left_;
    std::vector<std::array<std::uint32_t, 3>> triangles_;
};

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

    auto triangles = EarCutter{points, loop}.run();
    if (signed_area(outline) < 0)
        for (auto& triangle : triangles)
            std::swap(triangle[0], triangle[2]);
    return triangles;
}

void add_polygon(TriangleMesh& mesh, std::span<const std::uint32_t> corners) {
    if (corners.size() == 3) {
        mesh.triangles.push_back({corners[0], corners[1], corners[2]});
        return;
    }
    const auto offset = [&](std::size_t k) { return mesh.vertices[corners[k]] - mesh.vertices[corners[0]]; };
    Vec3 normal{0};
    for (std::size_t k = 2; k < corners.size(); ++k)
        normal += cross(offset(k - 1), offset(k));
    // Dropping the coordinate that the polygon most nearly faces adds no rounding.
    const Vec3 size = abs(normal);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::vector<Point> outline;
    for (std::size_t k = 0; k < corners.size(); ++k)
        outline.emplace_back(offset(k)[(axis + 1) % 3], offset(k)[(axis + 2) % 3]);
    for (const auto& [a, b, c] : triangulate(outline, {}))
        mesh.triangles.push_back({corners[a], corners[b], corners[c]});
}

} // namespace carom::inline meshes
