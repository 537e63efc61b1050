#pragma once

#include "collision/shapes/polytope.h"

#include <carom/shape_table.h>

#include <mutex>

namespace carom::convex {

/// What a turned core is: the part of a cone between two circles about the y axis. Either may be a point, and so may
/// the whole.
struct Frustum {
    double half_height = 0;
    std::array<double, 2> radii{}; ///< At the bottom and the top.
};

/// A convex solid as a core, which is a polytope or else a frustum, grown all round by `rounding`. A ball's core is a
/// point and a capsule's is a line. No other solid has both a core with a width and a rounding, but a ring's hull does.
struct Convex {
    std::shared_ptr<const Polytope> polytope;
    double scale = 1; ///< Of the polytope.
    Frustum frustum;
    double rounding = 0;
    Pose pose; ///< Of the core in the shape's frame.

    Convex scaled(double factor) const;
    VolumeProperties volume_properties() const;
    /// From the centre of mass.
    double reach() const;
    double half_thickness() const;
    /// Closed and facing out. A round surface has its vertices on the true one.
    TriangleMesh mesh() const;

    struct Depth {
        double distance = 0;
        Vec3 outward{0, 1, 0};
    };
    /// How far a point is out of the surface, or negative if it is in. Beyond a polytope's edge it gives less.
    Depth depth(const Vec3& point) const;
    std::optional<RayHit> cast_ray(const Ray& ray, double limit) const;
};

/// A core in the frame that a test works in, as a support function.
struct Core {
    /// That frame has the world's axes and its zero at `origin`.
    Core(const Convex& convex, const Pose& pose, const Vec3& origin);
    Core(const Box& box, const Pose& pose, const Vec3& origin);
    Core(const Sphere& sphere, const Pose& pose, const Vec3& origin);

    Vec3 place(const Vec3& own) const { return centre + axes * own; }
    Vec3 vertex(std::uint32_t index) const { return place(stretch * polytope->mesh.vertices[index]); }
    /// Whether it is a point or a line.
    bool is_thin() const { return !polytope && frustum.radii[0] + frustum.radii[1] == 0; }
    bool is_box() const { return polytope == &Polytope::cube(); }

    /// The point that is farthest along a direction.
    Vec3 support(const Vec3& direction) const {
        const Vec3 own = direction * axes;
        if (polytope)
            return vertex(polytope->farthest(own * stretch));
        const auto& [half, radii] = frustum;
        const double aside = std::sqrt(own.x * own.x + own.z * own.z);
        const bool top = 2 * half * own.y + (radii[1] - radii[0]) * aside > 0;
        const double spread = aside > 0 ? radii[top ? 1 : 0] / aside : 0;
        return place({spread * own.x, top ? half : -half, spread * own.z});
    }
    /// With the rounding.
    Aabb bounds() const;

    Vec3 centre;
    Mat3 axes;
    const Polytope* polytope = nullptr;
    Vec3 stretch{1}; ///< Of the polytope. It is uneven only for a box, whose normals and edges it does not turn.
    Frustum frustum;
    double rounding = 0;
};

} // namespace carom::convex

struct carom::ConvexShape::Geometry {
    explicit Geometry(convex::Convex own) : convex(std::move(own)) {}

    convex::Convex convex;
    /// The same shape as a solid, for meeting concave ones. It is baked when it is first needed.
    mutable ShapePtr solid;
    mutable std::once_flag baked;
};
