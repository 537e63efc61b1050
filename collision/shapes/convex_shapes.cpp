#include "collision/shapes/convex.h"

#include <carom/error.h>

#include <string>

namespace carom {
namespace {

using convex::Convex;
using GeometryPtr = std::shared_ptr<const ConvexShape::Geometry>;

GeometryPtr geometry_from(Convex convex) {
    return std::make_shared<const ConvexShape::Geometry>(std::move(convex));
}

/// `bottom`, `top` and `rounding` are shares of the radius.
GeometryPtr turned(const char* name, double radius, double height, double bottom, double top, double rounding) {
    if (!(radius > 0 && radius < infinity && height > 0 && height < infinity))
        throw Error(std::string{"a "} + name + "'s radius and height must be positive and finite");
    return geometry_from({.frustum = {0.5 * height, {bottom * radius, top * radius}}, .rounding = rounding * radius});
}

GeometryPtr enlarged(const Hull& hull, double factor) {
    if (!(factor > 0 && factor < infinity))
        throw Error("a hull's scale must be positive and finite");
    return geometry_from(hull.geometry().convex.scaled(factor));
}

} // namespace

ConvexShape::ConvexShape(ShapeKind kind, std::shared_ptr<const Geometry> geometry)
    : Shape(kind), geometry_(std::move(geometry)), reach_(geometry_->convex.reach()),
      half_thickness_(geometry_->convex.half_thickness()) {}

Aabb ConvexShape::bounds(const Pose& pose) const {
    return convex::Core(geometry_->convex, pose, Vec3{0}).bounds();
}

VolumeProperties ConvexShape::volume_properties() const {
    return geometry_->convex.volume_properties();
}

Cylinder::Cylinder(double radius, double height)
    : ConvexShape(ShapeKind::cylinder, turned("cylinder", radius, height, 1, 1, 0)) {}

double Cylinder::radius() const {
    return geometry().convex.frustum.radii[0];
}

double Cylinder::height() const {
    return 2 * geometry().convex.frustum.half_height;
}

Cone::Cone(double radius, double height) : ConvexShape(ShapeKind::cone, turned("cone", radius, height, 1, 0, 0)) {}

double Cone::radius() const {
    return geometry().convex.frustum.radii[0];
}

double Cone::height() const {
    return 2 * geometry().convex.frustum.half_height;
}

Capsule::Capsule(double radius, double height)
    : ConvexShape(ShapeKind::capsule, turned("capsule", radius, height, 0, 0, 1)) {}

double Capsule::radius() const {
    return geometry().convex.rounding;
}

double Capsule::height() const {
    return 2 * geometry().convex.frustum.half_height;
}

Hull::Hull(std::span<const Vec3> points)
    : ConvexShape(ShapeKind::hull, geometry_from({std::make_shared<const convex::Polytope>(points)})) {}

Hull::Hull(const Hull& other, double factor) : ConvexShape(ShapeKind::hull, enlarged(other, factor)) {}

std::vector<Vec3> Hull::vertices() const {
    return geometry().convex.mesh().vertices;
}

} // namespace carom
