#pragma once

#include "collision/fit/obb_tree.h"
#include "collision/mesh/signed_surface.h"

#include <carom/shape_table.h>

namespace carom {

/// A mesh or point cloud under a tree of oriented boxes: the collision model of a fit check's components. It is meant
/// for questions about poses, and has no mass to give a dynamic body.
class ObbModel final : public Shape {
public:
    /// Faces are divided until their edges are no longer than `face_spacing`, so that points within them are tested as
    /// well as their corners. Throws Error for a mesh with no vertices.
    ObbModel(TriangleMesh mesh, double face_spacing);

    /// The divided mesh. The vertices that were given come first, and the samples of faces after them.
    const TriangleMesh& samples() const { return samples_; }
    std::size_t vertex_count() const { return vertex_count_; }
    /// Over samples().
    const ObbTree& tree() const { return tree_; }
    /// The mesh as it was given, mended. A point cloud's has no triangles.
    const SignedSurface& surface() const { return surface_; }
    /// Whether the surface bounds a volume, so that a point can be inside it.
    bool closed() const { return closed_; }
    /// The centre of the outermost box, which rotations are best made about.
    const Vec3& centre() const { return tree_.nodes()[0].box.centre; }
    /// A point deep inside a closed model.
    const Vec3& core() const { return core_; }

    Aabb bounds(const Pose& pose) const override;
    VolumeProperties volume_properties() const override { return {.centre = centre()}; }
    double reach() const override { return tree_.nodes()[0].radius; }
    double half_thickness() const override { return half_thickness_; }

private:
    void find_core();

    SignedSurface surface_;
    TriangleMesh samples_;
    std::size_t vertex_count_ = 0;
    ObbTree tree_;
    bool closed_ = false;
    Vec3 core_{0};
    double half_thickness_ = 0;
};

/// Registers the tests of these models against each other, spheres, planes and rays.
void add_obb_model_tests(ShapeTable& table);

/// The shortest move of `b` that takes it out of `a`, for two triangles that cut through each other. Nothing for those
/// that are apart or only touch.
std::optional<Vec3> triangle_penetration(const Triangle& a, const Triangle& b);

} // namespace carom
