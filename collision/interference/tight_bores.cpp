#include "collision/interference/tight_bores.h"

#include "collision/interference/convex_polygon.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

class BoreGauge {
public:
    BoreGauge(const MeasuredPart& inner, const RoundFace& bore)
        : inner_(inner), bore_(bore), found_{.bore = &bore, .place = {2 * (bore.error + inner.error.rounding)}} {}

    /// Looks at what lies behind one facet of the bore, as far as its error hides it.
    void gauge(const Triangle& facet, double hidden) {
        const Vec3 normal = unit_or_zero(area_normal(facet));
        const Aabb box = bounds_of(facet).grown(hidden);
        inner_.part.tree.traverse([&](const Aabb& other) { return box.overlaps(other); },
                                  [&](std::uint32_t index) {
                                      // Only a hollow facet stands outside its part.
                                      const Triangle t = inner_.part.tree.corners(index);
                                      if (!inner_.error.hollow[index] && beyond_wall(t) &&
                                          dot(unit_or_zero(area_normal(t)), normal) < -0.85)
                                          measure(index, facet, normal, hidden);
                                  });
    }

    std::optional<TightBore> result() && {
        if (triangle_ == TriangleTree::no_triangle)
            return std::nullopt;
        if (const RoundFace* shaft = inner_.round.at(triangle_); shaft != nullptr) {
            const Vec3 centre = shaft->axis.at(dot(found_.place.point - shaft->axis.origin, shaft->axis.direction));
            if (bore_.distance_from_axis(centre) < 0.5 * (shaft->radius - bore_.radius) &&
                length(cross(shaft->axis.direction, bore_.axis.direction)) < 1e-3)
                found_.shaft = shaft;
        }
        return found_;
    }

private:
    bool beyond_wall(const Triangle& t) const {
        return std::ranges::any_of(t, [&](const Vec3& p) { return depth_at(p) > found_.place.depth; });
    }
    double depth_at(const Vec3& point) const { return bore_.distance_from_axis(point) - bore_.radius; }

    void measure(std::uint32_t index, const Triangle& facet, const Vec3& normal, double hidden) {
        ConvexPolygon behind{inner_.part.tree.corners(index)};
        for (std::size_t k = 0; k < 3; ++k) {
            // The bore's ends are faceted too, and what lies against them is no part of this.
            const Vec3 edge = normalize(facet[(k + 1) % 3] - facet[k]), inward = cross(normal, edge);
            const double inset = std::abs(dot(edge, bore_.axis.direction)) < 0.99 ? 2 * bore_.sagitta() : 0;
            if (!behind.clip(inward, facet[k] + inset * inward))
                return;
        }
        if (!behind.clip(normal, facet[0] - hidden * normal) || !behind.clip(-normal, facet[0]))
            return;
        for (const Vec3& corner : behind.corners()) {
            if (depth_at(corner) > found_.place.depth) {
                found_.place = {depth_at(corner), corner};
                triangle_ = index;
            }
        }
    }

    const MeasuredPart& inner_;
    const RoundFace& bore_;
    TightBore found_;
    std::uint32_t triangle_ = TriangleTree::no_triangle; ///< Of the inner part, at the deepest place.
};

} // namespace

double TightBore::ring_volume() const {
    const auto along_bore = [&](double distance) {
        return dot(shaft->axis.at(distance) - bore->axis.origin, bore->axis.direction);
    };
    const auto [low, high] = std::minmax({along_bore(shaft->low), along_bore(shaft->high)});
    return pi * (shaft->radius * shaft->radius - bore->radius * bore->radius) *
           (std::min(high, bore->high) - std::max(low, bore->low));
}

std::vector<TightBore> find_tight_bores(const MeasuredPart& inner, const MeasuredPart& outer) {
    std::vector<TightBore> found;
    for (const RoundFace& bore : outer.round.faces) {
        if (!bore.hollow)
            continue;
        BoreGauge gauge{inner, bore};
        for (const std::uint32_t index : bore.triangles) {
            const Triangle facet = outer.part.tree.corners(index);
            if (!bounds_of(facet).overlaps(inner.part.tree.bounds()))
                continue;
            // No deeper than the wall is thick, or this would find what is beyond it.
            const Vec3 inward = -unit_or_zero(area_normal(facet));
            const double hidden = 4 * bore.sagitta();
            const auto back =
                outer.part.tree.cast_ray({ConvexPolygon{facet}.centre() + 1e-3 * hidden * inward, inward}, 2 * hidden);
            gauge.gauge(facet, back ? back->distance / 2 : hidden);
        }
        if (const std::optional<TightBore> tight = std::move(gauge).result())
            found.push_back(*tight);
    }
    return found;
}

} // namespace carom::inline interference
