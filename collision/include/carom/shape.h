#pragma once

#include <carom/math.h>

#include <cstdint>
#include <memory>

namespace carom {

/// The key of the table of exact tests. Shapes defined outside the library take `first_custom` and those after it.
enum class ShapeKind : std::uint8_t { sphere, box, plane, solid, obb_model, first_custom = 8, count = 16 };

/// Of a shape at unit density, in its own frame.
struct VolumeProperties {
    double volume = 0; ///< m^3; zero for a shape that encloses nothing, which cannot be dynamic.
    Vec3 centre{0};    ///< The centre of mass.
    Mat3 inertia{0};   ///< m^5, about the centre of mass.
};

/// Immutable geometry in a frame of its own. Bodies share shapes, and any thread may read one.
class CAROM_API Shape {
public:
    virtual ~Shape() = default;

    ShapeKind kind() const { return kind_; }
    /// A box that holds the shape at `pose`.
    virtual Aabb bounds(const Pose& pose) const = 0;
    virtual VolumeProperties volume_properties() const = 0;
    /// The distance from the centre of mass to the farthest point, or a little more.
    virtual double reach() const = 0;
    /// Half the width of the shape's thin parts. Contact tolerances scale with it.
    virtual double half_thickness() const = 0;

protected:
    explicit Shape(ShapeKind kind) : kind_(kind) {}

private:
    ShapeKind kind_;
};

using ShapePtr = std::shared_ptr<const Shape>;

class CAROM_API Sphere final : public Shape {
public:
    /// Throws Error unless the radius is positive and finite.
    explicit Sphere(double radius);

    double radius() const { return radius_; }
    Aabb bounds(const Pose& pose) const override { return {pose.position - radius_, pose.position + radius_}; }
    VolumeProperties volume_properties() const override;
    double reach() const override { return radius_; }
    double half_thickness() const override { return radius_; }

private:
    double radius_;
};

class CAROM_API Box final : public Shape {
public:
    /// `size` holds the full edges. Throws Error unless they are positive and finite.
    explicit Box(const Vec3& size);

    const Vec3& half_size() const { return half_size_; }
    Aabb bounds(const Pose& pose) const override { return transformed({-half_size_, half_size_}, pose); }
    VolumeProperties volume_properties() const override;
    double reach() const override { return length(half_size_); }
    double half_thickness() const override;

private:
    Vec3 half_size_;
};

/// The half-space behind a plane through the frame's origin.
class CAROM_API Plane final : public Shape {
public:
    /// `normal` points out of the solid side. Throws Error if it has no direction.
    explicit Plane(const Vec3& normal);

    const Vec3& normal() const { return normal_; }
    Aabb bounds(const Pose& pose) const override;
    VolumeProperties volume_properties() const override { return {}; }
    double reach() const override { return infinity; }
    double half_thickness() const override { return infinity; }

private:
    Vec3 normal_;
};

} // namespace carom
