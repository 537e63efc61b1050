#pragma once

#include <carom/math.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace carom {

/// The key of the table of exact tests. The order of the library's own kinds means nothing. Shapes defined outside it
/// take `first_custom` and those after it.
enum class ShapeKind : std::uint8_t {
    sphere,
    box,
    plane,
    solid,
    cylinder,
    cone,
    capsule,
    hull,
    compound,
    first_custom = 16,
    count = 24
};

/// Of a shape at unit density, in its own frame.
struct VolumeProperties {
    double volume = 0; ///< m^3; zero for a shape that encloses nothing, which cannot be dynamic.
    Vec3 centre{0};    ///< The centre of mass.
    Mat3 inertia{0};   ///< m^5, about the centre of mass.
    /// The mean density, as a multiple of the body's. It is 1 but for a compound whose pieces have their own. The mass
    /// and the inertia are both multiplied by it.
    double density = 1;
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

/// What cylinders, cones, capsules and hulls have in common: one set of exact tests serves them all.
class CAROM_API ConvexShape : public Shape {
public:
    struct Geometry; ///< Internal.

    const Geometry& geometry() const { return *geometry_; }
    Aabb bounds(const Pose& pose) const override;
    VolumeProperties volume_properties() const override;
    double reach() const override { return reach_; }
    double half_thickness() const override { return half_thickness_; }

protected:
    ConvexShape(ShapeKind kind, std::shared_ptr<const Geometry> geometry);

private:
    std::shared_ptr<const Geometry> geometry_;
    double reach_, half_thickness_;
};

/// About the y axis, from -height / 2 to height / 2.
class CAROM_API Cylinder final : public ConvexShape {
public:
    /// Throws Error unless both are positive and finite.
    Cylinder(double radius, double height);

    double radius() const;
    double height() const;
};

/// About the y axis, with its base at -height / 2 and its tip at height / 2.
class CAROM_API Cone final : public ConvexShape {
public:
    /// Throws Error unless both are positive and finite.
    Cone(double radius, double height);

    double radius() const;
    double height() const;
};

/// A cylinder of that height about the y axis, with a half ball on each end.
class CAROM_API Capsule final : public ConvexShape {
public:
    /// Throws Error unless both are positive and finite.
    Capsule(double radius, double height);

    double radius() const;
    double height() const;
};

/// The smallest convex solid that holds some points.
class CAROM_API Hull final : public ConvexShape {
public:
    /// Throws Error if a point is not finite, or if they all lie in one plane.
    explicit Hull(std::span<const Vec3> points);
    /// A copy that is `factor` times as large. Throws Error unless that is positive and finite.
    Hull(const Hull& other, double factor);

    /// Those of the points that are corners.
    std::vector<Vec3> vertices() const;
};

/// Several shapes as one rigid body. Its mass is the sum of theirs, so where pieces overlap each counts.
class CAROM_API Compound final : public Shape {
public:
    struct Piece {
        ShapePtr shape;
        Pose pose;
        double density = 1; ///< As a multiple of the body's.
    };
    struct Tree; ///< Internal.

    /// Throws Error if there are no pieces, or for one that is endless or has no shape, pose or density.
    explicit Compound(std::vector<Piece> pieces);

    const std::vector<Piece>& pieces() const { return pieces_; }
    const Tree& tree() const { return *tree_; }
    Aabb bounds(const Pose& pose) const override;
    VolumeProperties volume_properties() const override { return volume_; }
    double reach() const override { return reach_; }
    double half_thickness() const override { return half_thickness_; }

private:
    std::vector<Piece> pieces_;
    std::shared_ptr<const Tree> tree_;
    VolumeProperties volume_;
    double reach_ = 0, half_thickness_ = infinity;
};

} // namespace carom
