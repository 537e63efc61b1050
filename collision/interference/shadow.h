#pragma once

#include "collision/interference/convex_polygon.h"
#include "collision/interference/skin.h"

namespace carom::inline interference {

/// The height of a triangle that is anticlockwise from above, on the vertical line through `point`, if it meets it.
/// A line through an edge that two triangles share meets at least one of them.
std::optional<double> height_at(const Triangle& triangle, const Vec3& point);

/// The volume that a skin sweeps as it moves up by `length`: a prism on each facet.
class Shadow {
public:
    /// A way out of the shadow from a point inside it.
    struct Exit {
        Vec3 point{0};     ///< Outside.
        Vec3 direction{0}; ///< Of unit length, and never upwards.
    };

    explicit Shadow(const Skin& skin, double length = infinity) : skin_(skin), length_(length) {}

    bool is_endless() const { return length_ == infinity; }
    bool holds(const Vec3& point) const;

    /// The height of the lowest facet whose prism holds `point`; infinite if there is none.
    double floor_below(const Vec3& point) const;

    /// Some point of the polygon that lies in the shadow.
    std::optional<Vec3> meets(const ConvexPolygon& polygon) const;

    /// Appends the parts of the polygon that lie in the shadow, one for each prism.
    void cut(const ConvexPolygon& polygon, std::vector<ConvexPolygon>& parts) const;

    /// A way out within `radius`, the nearest as a rule. None means that the point lies deeper than that.
    std::optional<Exit> exit_near(const Vec3& point, double radius) const;

private:
    /// Where the facets lie whose prisms can reach into `box`.
    Aabb below(const Aabb& box) const { return {{box.min.x, box.min.y, box.min.z - length_}, box.max}; }
    bool clip_to_prism(ConvexPolygon& polygon, const Triangle& facet) const;

    const Skin& skin_;
    double length_;
};

} // namespace carom::inline interference
