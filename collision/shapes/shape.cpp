#include <carom/error.h>
#include <carom/shape.h>

#include <algorithm>

namespace carom {

Sphere::Sphere(double radius) : Shape(ShapeKind::sphere), radius_(radius) {
    if (!(radius > 0 && radius < infinity))
        throw Error("a sphere's radius must be positive and finite");
}

VolumeProperties Sphere::volume_properties() const {
    const double volume = 4.0 / 3 * pi * radius_ * radius_ * radius_;
    return {volume, Vec3{0}, Mat3{0.4 * volume * radius_ * radius_}};
}

Box::Box(const Vec3& size) : Shape(ShapeKind::box), half_size_(0.5 * size) {
    if (!is_finite(size) || !(half_thickness() > 0))
        throw Error("a box's edges must be positive and finite");
}

VolumeProperties Box::volume_properties() const {
    const double volume = 8 * half_size_.x * half_size_.y * half_size_.z;
    const Vec3 square = half_size_ * half_size_;
    Mat3 inertia{0};
    for (int axis = 0; axis < 3; ++axis)
        inertia[axis][axis] = volume / 3 * (square[(axis + 1) % 3] + square[(axis + 2) % 3]);
    return {volume, Vec3{0}, inertia};
}

double Box::half_thickness() const {
    return std::min({half_size_.x, half_size_.y, half_size_.z});
}

Plane::Plane(const Vec3& normal) : Shape(ShapeKind::plane), normal_(normalize(normal)) {
    if (!is_finite(normal_) || length_squared(normal_) == 0)
        throw Error("a plane's normal must be finite and not zero");
}

Aabb Plane::bounds(const Pose& pose) const {
    // Only a half-space that faces along an axis has a finite side.
    const Vec3 n = pose.orientation * normal_;
    Aabb box{Vec3{-infinity}, Vec3{infinity}};
    for (int axis = 0; axis < 3; ++axis)
        if (n[(axis + 1) % 3] == 0 && n[(axis + 2) % 3] == 0)
            (n[axis] > 0 ? box.max : box.min)[axis] = pose.position[axis];
    return box;
}

} // namespace carom
