#include "collision/interference/deep_point.h"

#include "collision/interference/margins.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

/// A polygon has no deep point if some shift no longer than the tolerance takes all of it out of the shadow. Each point
/// that is tested either proves deep or suggests such a shift; a polygon that no shift clears is cut in two.
class DeepSearch {
public:
    DeepSearch(const Shadow& shadow, double tolerance)
        : shadow_(shadow), depth_(margin::rounding * tolerance), reach_(margin::slack * tolerance) {}

    std::optional<Vec3> in_skin(const Skin& skin, const Mirror& mirror) {
        for (std::uint32_t index = 0; index < skin.nodes.size();) {
            const Skin::Node& node = skin.nodes[index];
            if (!shadow_.meets(core_of(mirror(node.box)))) {
                index = node.next;
            } else if (node.next == ++index) {
                for (std::uint32_t facet = node.first; facet < node.end; ++facet)
                    if (const std::optional<Vec3> point = in_polygon(ConvexPolygon{mirror(skin.corners(facet))}))
                        return point;
            }
        }
        return std::nullopt;
    }

    std::optional<Vec3> in_polygon(const ConvexPolygon& polygon) {
        // Neighbouring polygons usually leave the same way.
        if (near_last_exit(polygon) || (last_shift_ && !shadow_.meets(polygon.moved(*last_shift_))))
            return std::nullopt;
        const Vec3 drop{0, 0, -reach_};
        const std::optional<Vec3> sunk = shadow_.meets(polygon.moved(drop));
        if (!sunk)
            return std::nullopt;

        const Vec3 size = polygon.bounds().size();
        const double width = std::max(size.x, size.y);
        const Vec3 point = width < reach_ ? top_of(polygon) : *sunk - drop;
        const std::optional<Shadow::Exit> exit = shadow_.exit_near(point, depth_);
        if (!exit)
            return point;
        last_exit_ = exit->point;
        if (width < 0.5 * (reach_ - depth_) || near_last_exit(polygon))
            return std::nullopt;
        if (const Vec3 shift = reach_ * exit->direction; !shadow_.meets(polygon.moved(shift))) {
            last_shift_ = shift;
            return std::nullopt;
        }
        for (const ConvexPolygon& half : polygon.halves(size.x > size.y ? 0 : 1))
            if (const std::optional<Vec3> deep = half.empty() ? std::nullopt : in_polygon(half))
                return deep;
        return std::nullopt;
    }

private:
    /// A level rectangle such that every point of the box can be shifted onto it, or below it.
    ConvexPolygon core_of(const Aabb& box) const {
        const Vec3 centre = box.centre(), half = glm::max(0.5 * (box.size() - reach_), 0.0);
        const Vec3 low = centre - half, high = centre + half;
        const double z = box.max.z - 0.7 * reach_;
        return {{low.x, low.y, z}, {high.x, low.y, z}, {high.x, high.y, z}, {low.x, high.y, z}};
    }

    static Vec3 top_of(const ConvexPolygon& polygon) {
        return *std::max_element(polygon.corners().begin(), polygon.corners().end(),
                                 [](const Vec3& a, const Vec3& b) { return a.z < b.z; });
    }

    /// All that lies below a point outside an endless shadow is outside too.
    bool near_last_exit(const ConvexPolygon& polygon) const {
        return last_exit_ && std::all_of(polygon.corners().begin(), polygon.corners().end(), [&](const Vec3& corner) {
                   const Vec3 outside{last_exit_->x, last_exit_->y,
                                      shadow_.is_endless() ? std::min(last_exit_->z, corner.z) : last_exit_->z};
                   return length_squared(corner - outside) <= reach_ * reach_;
               });
    }

    const Shadow& shadow_;
    double depth_;
    double reach_;
    std::optional<Vec3> last_shift_, last_exit_;
};

} // namespace

std::optional<Vec3> find_deep_point(const Skin& skin, const Mirror& mirror, const Shadow& shadow, double tolerance) {
    return DeepSearch{shadow, tolerance}.in_skin(skin, mirror);
}

std::optional<Vec3> find_deep_point(const ConvexPolygon& polygon, const Shadow& shadow, double tolerance) {
    return DeepSearch{shadow, tolerance}.in_polygon(polygon);
}

} // namespace carom::inline interference
