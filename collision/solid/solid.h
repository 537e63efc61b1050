#pragma once

#include "collision/formula/tape.h"
#include "collision/mesh/triangle_mesh.h"

#include <carom/solid.h>

#include <mutex>

namespace carom {

namespace convex {
struct Convex;
}

class Progress;
class Solid;
struct Bake;

using SolidPtr = std::shared_ptr<const Solid>;

/// A formula or a mesh as a shape: a shared bake, and a uniform scale about the frame's origin.
/// Shape's own functions include the scale. The mesh, tape, clip and spheres are the bake's, before scaling.
class Solid final : public Shape {
public:
    struct BoundingSphere {
        Vec3 centre{0};
        double radius = 0;
    };

    /// Bakes the points within `bounds` where the tape gives zero or less. Throws Error if there are none, if they
    /// are too thin to resolve or if the bounds are no box, and Cancelled if `progress` is cancelled.
    static SolidPtr from_tape(const Tape& tape, const Aabb& bounds, Progress* progress = nullptr);
    /// Welds and orients the mesh itself. Throws Error if it has no triangle with an area.
    static SolidPtr from_mesh(TriangleMesh mesh);

    Solid(std::shared_ptr<const Bake> bake, double scale);

    /// A copy that is `factor` times as large and shares the bake. Throws Error unless that is positive and finite.
    SolidPtr scaled(double factor) const;
    double scale() const { return scale_; }
    /// The same for all scaled copies, so its address can key what is derived from the mesh or the tape.
    const std::shared_ptr<const Bake>& bake() const { return bake_; }

    /// Welded. A formula's mesh is closed, and has edges along the sharp edges: shade it with a crease angle.
    const TriangleMesh& mesh() const;
    /// Whether it encloses a volume. If not, it cannot be dynamic; but see with_holes_filled().
    bool closed() const;
    /// The formula, without the clipping; null for a mesh.
    const Tape* tape() const;
    /// The box that the formula is clipped to. For a mesh, its bounds.
    const Aabb& clip() const;
    /// What the user should know of the bake, such as that some part was too thin to resolve. Usually empty.
    const std::string& warning() const;

    /// The ball, capsule, cylinder, cone or hull that it is, at its scale; else null.
    const convex::Convex* convex() const { return convex_.get(); }

    /// The depth of the sphere tree.
    int sphere_levels() const;
    /// The spheres that cover the surface at one level of the tree. Level 0 is the root.
    std::vector<BoundingSphere> spheres(int level) const;

    Aabb bounds(const Pose& pose) const override;
    VolumeProperties volume_properties() const override;
    double reach() const override { return reach_; }
    double half_thickness() const override { return half_thickness_; }

private:
    std::shared_ptr<const Bake> bake_;
    double scale_;
    std::shared_ptr<const convex::Convex> convex_;
    double reach_ = 0, half_thickness_ = 0;
};

/// The shape that a dynamic body gets: for a mesh with a few small holes, a copy that has them filled and whose
/// warning says so, and otherwise the shape itself. Each piece of a compound is treated so.
ShapePtr with_holes_filled(const ShapePtr& shape);

/// Lets equal formulas share one bake, however they are spelt. Any thread may use it.
/// It holds the solids that are in use elsewhere, and a few of the latest that are not.
class SolidCache {
public:
    /// Throws what compile_formula and Solid::from_tape throw.
    SolidPtr formula(std::string_view text, const Aabb& bounds, const ParameterValues& values = {},
                     Progress* progress = nullptr);

private:
    SolidPtr find(const Tape& tape, const Aabb& bounds);

    std::mutex mutex_;
    std::vector<SolidPtr> solids_; ///< The latest used is last.
};

} // namespace carom
