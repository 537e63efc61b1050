#include "collision/interference/shared_wall.h"

#include "collision/interference/convex_polygon.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

class WallSearch {
public:
    WallSearch(const PreparedPart& a, const PreparedPart& b, double least)
        : a_(a), b_(b), least_(least), hair_(1e-3 * least) {}

    /// Looks behind the middle of the area over which the two triangles lie on each other.
    std::optional<DeepestPoint> behind(const Triangle& of_a, const Triangle& of_b) const {
        constexpr double least_cosine = 0.9;
        const Vec3 normal = unit_or_zero(area_normal(of_a));
        if (dot(normal, unit_or_zero(area_normal(of_b))) < least_cosine)
            return std::nullopt;
        ConvexPolygon common{of_b};
        for (std::size_t k = 0; k < 3; ++k)
            if (!common.clip(cross(normal, of_a[(k + 1) % 3] - of_a[k]), of_a[k]))
                return std::nullopt;
        const double height = dot(common.centre() - of_a[0], normal);
        const Ray inward{common.centre() - (std::max(height, 0.0) + hair_) * normal, -normal};
        const double thickness = std::min(room(a_, inward), room(b_, inward));
        if (thickness == infinity)
            return std::nullopt;
        const Vec3 point = inward.at((thickness - hair_) / 2);
        DeepestPoint wall{shared_length(point, normal), point};
        if (wall.depth == 0 || depth_in(a_, point) < hair_ || depth_in(b_, point) < hair_)
            return std::nullopt;
        narrow_by_faces(a_, wall);
        narrow_by_faces(b_, wall);
        return wall.depth > 0 ? std::optional{wall} : std::nullopt;
    }

private:
    static double room(const PreparedPart& part, const Ray& ray) {
        const auto hit = part.tree.cast_ray(ray);
        return hit ? hit->distance : infinity;
    }

    /// How much of a line through the point lies in both parts; zero if they only reach a little into each other there.
    double shared_length(const Vec3& point, const Vec3& direction) const {
        double shared = 0, either = 0;
        for (const double way : {1, -1}) {
            const double in_a = room(a_, {point, way * direction}), in_b = room(b_, {point, way * direction});
            shared += std::min(in_a, in_b);
            either += std::max(in_a, in_b);
        }
        return shared < infinity && (shared > least_ || shared > 0.9 * either) ? shared : 0;
    }

    /// The material is thinnest square to one of the faces round it.
    void narrow_by_faces(const PreparedPart& part, DeepestPoint& wall) const {
        const double reach = std::max(least_, margin_of_nearest * part.tree.nearest(wall.point)->distance);
        part.tree.traverse(
            [&](const Aabb& box) { return wall.depth > 0 && distance_squared(box, wall.point) <= reach * reach; },
            [&](std::uint32_t index) {
                const Triangle face = part.tree.corners(index);
                if (const Vec3 normal = unit_or_zero(area_normal(face));
                    normal != Vec3{0} && distance(closest_on_triangle(face, wall.point).point, wall.point) <= reach)
                    wall.depth = std::min(wall.depth, shared_length(wall.point, normal));
            });
    }

    static constexpr double margin_of_nearest = 1.001;

    const PreparedPart &a_, &b_;
    double least_;
    double hair_; ///< Keeps a point off the surface.
};

} // namespace

std::optional<DeepestPoint> find_shared_wall(const PreparedPart& a, const PreparedPart& b, double least) {
    const WallSearch search{a, b, least};
    std::optional<DeepestPoint> found;
    a.tree.any_pair(
        b.tree, [&](const Aabb& box, const Aabb& other) { return box.grown(least / 2).overlaps(other); },
        [&](const Triangle& first, const Triangle& second) {
            found = search.behind(first, second);
            return found.has_value();
        });
    return found;
}

} // namespace carom::inline interference
