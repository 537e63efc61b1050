// Each windward element of area A and normal n that moves at u is pushed back by (n . u) u A / 2. When the body does
// not turn these add up to the textbook's drag on the frontal area. When it does they slow it, together with skin
// friction.

#include "physics/forces/wetted_shape.h"

#include "collision/solid/surface.h"

#include <algorithm>
#include <map>

namespace carom::physics {
namespace {

constexpr double ball_coefficient = 0.47, box_coefficient = 1.05, most_coefficient = 1.2;
constexpr double cube_roundness = 0.806; ///< A ball's area over that of a cube of its volume.
/// Skin friction's coefficient, as a share of the drag's. It gives a spinning ball a moment coefficient of 0.1.
constexpr double skin_share = 0.03;
/// Facets that enclose a volume this near the shape's own are taken to stand for a curved surface.
constexpr double faceting = 0.01;

/// The share of what lies evenly from `low` to `high` that is between two levels.
double share_between(double low, double high, double bottom, double top) {
    return std::max(std::min(high, top) - std::max(low, bottom), 0.0) / (high - low);
}

} // namespace

WettedShape::WettedShape(const Shape& shape, bool convex) : reach_(shape.reach()), coefficient_(ball_coefficient) {
    if (shape.kind() == ShapeKind::sphere) {
        radius_ = static_cast<const Sphere&>(shape).radius();
        return;
    }
    const VolumeProperties properties = shape.volume_properties();
    TriangleMesh surface = surface_mesh(shape);
    if (surface.triangles.empty()) { // A shape of the user's own counts as a ball.
        radius_ = std::cbrt(0.75 * properties.volume / pi);
        return;
    }
    for (Vec3& vertex : surface.vertices)
        vertex -= properties.centre;
    immersion_ = Immersion(surface, convex);
    // Facets move the centre of the volume a hair from that of the mass, which would turn a body over in the end.
    if (const Vec3 offset = immersion_.whole().moment / immersion_.whole().volume;
        length(offset) > 1e-12 * reach_ && length(offset) < 0.1 * faceting * reach_) {
        for (Vec3& vertex : surface.vertices)
            vertex -= offset;
        immersion_ = Immersion(surface, convex);
    }
    if (const double ratio = properties.volume / immersion_.material(); std::abs(ratio - 1) < faceting)
        fullness_ = ratio;
    if (!convex)
        shelter_ = Shelter(surface);
    if (const auto* compound = dynamic_cast<const Compound*>(&shape))
        hollows_ = Hollows(*compound, properties.centre);
    divide(surface);

    double area = 0;
    for (const Element& element : elements_)
        area += element.area;
    const double volume = immersion_.whole().volume, roundness = std::cbrt(36 * pi * volume * volume) / area;
    coefficient_ = shape.kind() == ShapeKind::box
                       ? box_coefficient
                       : std::clamp(glm::mix(ball_coefficient, box_coefficient, (1 - roundness) / (1 - cube_roundness)),
                                    ball_coefficient, most_coefficient);
}

/// Cuts the triangles small, and gathers those that share a cell of a grid and roughly a normal.
void WettedShape::divide(const TriangleMesh& surface) {
    constexpr int cells = 4, normal_steps = 4;
    const Aabb box = surface.bounds();
    const Vec3 cell = box.size() / double{cells};
    std::map<std::array<int, 6>, Element> gathered;
    for (std::size_t k = 0; k < surface.triangles.size(); ++k) {
        const std::array corners = surface.corners(k);
        const Vec3 &a = corners[0], &b = corners[1], &c = corners[2];
        const Vec3 twice_area = cross(b - a, c - a);
        if (twice_area == Vec3{0})
            continue;
        const Vec3 span = (max(a, max(b, c)) - min(a, min(b, c))) / cell;
        const glm::ivec3 facing{round(normalize(twice_area) * double{normal_steps})};
        const int cuts = std::max(1, static_cast<int>(std::ceil(std::max({span.x, span.y, span.z}) - 1e-6)));
        const double share = 0.5 / (cuts * cuts);
        const auto gather = [&](double along_b, double along_c) {
            const Vec3 centre = a + ((b - a) * along_b + (c - a) * along_c) / static_cast<double>(cuts);
            const glm::ivec3 at{clamp((centre - box.min) / cell, 0.0, cells - 0.5)};
            Element& element = gathered[{at.x, at.y, at.z, facing.x, facing.y, facing.z}];
            element.centre += centre * (length(twice_area) * share);
            element.normal += twice_area * share;
            element.area += length(twice_area) * share;
        };
        for (int i = 0; i < cuts; ++i)
            for (int j = 0; i + j < cuts; ++j) {
                gather(i + 1.0 / 3, j + 1.0 / 3);
                if (i + j + 1 < cuts)
                    gather(i + 2.0 / 3, j + 2.0 / 3);
            }
    }
    for (const auto& [key, sum] : gathered) {
        const double area = length(sum.normal);
        elements_.push_back({sum.centre / sum.area, sum.normal / area, area, 0.5 * std::sqrt(area)});
    }
}

Displacement WettedShape::below(const Vec3& up, double level) const {
    if (radius_ > 0)
        return ball_below(radius_, up, level);
    if (level <= -reach_)
        return {};
    const Displacement faceted = level >= reach_ ? immersion_.whole() : immersion_.below(up, level);
    Displacement displaced = hollows_.below(up, level);
    displaced.add({faceted.volume * fullness_, faceted.moment * fullness_});
    return displaced;
}

Load WettedShape::drag(const Passage& passage) const {
    const auto& [up, velocity, spin, top, bottom] = passage;
    const double speed = length(velocity);
    if (radius_ > 0) {
        const double area = pi * radius_ * radius_ * share_between(-radius_, radius_, bottom, top);
        return {velocity * (-0.5 * area * speed),
                spin * (-0.375 * pi * skin_share * area * radius_ * radius_ * radius_ * length(spin))};
    }
    const bool whole = top >= reach_ && bottom <= -reach_;
    Load pressure;
    Vec3 rubbing{0};
    for (const Element& element : elements_) {
        double area = element.area;
        if (!whole) {
            // Even a level element is wetted by degrees, so that the force has no jump.
            const double height = dot(element.centre, up), tilt = dot(element.normal, up);
            const double extent = element.radius * std::sqrt(1.0001 - tilt * tilt);
            area *= share_between(height - extent, height + extent, bottom, top);
        }
        if (area == 0)
            continue;
        const Vec3 turning = cross(spin, element.centre), flow = velocity + turning;
        const Vec3 force = flow * (-0.5 * area * std::max(dot(flow, element.normal), 0.0));
        const Vec3 slip = turning - element.normal * dot(turning, element.normal);
        pressure.force += force;
        pressure.torque += cross(element.centre, force);
        rubbing -= cross(element.centre, slip) * (0.5 * skin_share * area * length(slip));
    }
    // Shelter counts as far as the flow past the body is a straight one.
    const double exposed =
        speed > 0 ? glm::mix(1.0, shelter_.exposed(velocity), speed / (speed + length(spin) * reach_)) : 1;
    return {pressure.force * exposed, pressure.torque * exposed + rubbing};
}

} // namespace carom::physics
