#include "scenes/parts/formats/polygon.h"

#include <algorithm>

namespace carom {
namespace {

/// A simple polygon needs only a few tries for each corner; this bounds the work on one that crosses itself.
constexpr std::size_t tries_per_corner = 16;

/// Triangulates by cutting off ears (Meisters 1975) in the coordinate plane that the polygon most nearly faces.
class EarCutter {
public:
    EarCutter(TriangleMesh& mesh, std::span<const std::uint32_t> corners) : mesh_{mesh} {
        const std::size_t count = corners.size();
        const Vec3 origin = mesh.vertices[corners[0]];
        Vec3 normal{0};
        for (std::size_t i = 2; i < count; ++i)
            normal += cross(mesh.vertices[corners[i - 1]] - origin, mesh.vertices[corners[i]] - origin);
        const Vec3 size = abs(normal);
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3 point = mesh.vertices[corners[i]] - origin;
            ring_.push_back({point[(axis + 1) % 3], normal[axis] < 0 ? -point[(axis + 2) % 3] : point[(axis + 2) % 3],
                             corners[i], (i + count - 1) % count, (i + 1) % count});
        }
        for (std::size_t i = 0; i < count; ++i)
            if (turn_at(i) <= 0)
                dents_.push_back(i);
    }

    void run() {
        std::size_t left = ring_.size(), at = 1, misses = 0;
        for (std::size_t tries = tries_per_corner * left; left > 3 && tries > 0 && misses < 2 * left; --tries) {
            // Only after a whole lap with no ear may a corner of no area go.
            if (is_ear(at) || (misses >= left && turn_at(at) == 0)) {
                at = cut(at);
                --left;
                misses = 0;
            } else {
                at = ring_[at].next;
                ++misses;
            }
        }
        for (; left >= 3; --left)
            at = cut(at);
    }

private:
    struct Corner {
        double x, y;
        std::uint32_t vertex;
        std::size_t previous, next;
        bool cut = false;
    };

    static double turn(const Corner& a, const Corner& b, const Corner& c) {
        return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    }
    double turn_at(std::size_t i) const { return turn(ring_[ring_[i].previous], ring_[i], ring_[ring_[i].next]); }

    bool is_ear(std::size_t i) const {
        const Corner &a = ring_[ring_[i].previous], &b = ring_[i], &c = ring_[b.next];
        return turn(a, b, c) > 0 && std::none_of(dents_.begin(), dents_.end(), [&](std::size_t dent) {
                   const Corner& p = ring_[dent];
                   const auto is_at = [&](const Corner& q) { return p.x == q.x && p.y == q.y; };
                   return !p.cut && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !is_at(a) &&
                          !is_at(b) && !is_at(c);
               });
    }

    /// Gives the corner before, which may have become an ear.
    std::size_t cut(std::size_t i) {
        Corner& corner = ring_[i];
        mesh_.triangles.push_back({ring_[corner.previous].vertex, corner.vertex, ring_[corner.next].vertex});
        ring_[corner.previous].next = corner.next;
        ring_[corner.next].previous = corner.previous;
        corner.cut = true;
        return corner.previous;
    }

    TriangleMesh& mesh_;
    std::vector<Corner> ring_;
    std::vector<std::size_t> dents_; ///< The corners that are not convex: only they can spoil an ear.
};

} // namespace

void add_polygon(TriangleMesh& mesh, std::span<const std::uint32_t> corners) {
    if (corners.size() == 3)
        mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    else
        EarCutter{mesh, corners}.run();
}

} // namespace carom
