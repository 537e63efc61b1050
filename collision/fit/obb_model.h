#pragma once

#include "collision/fit/obb_tree.h"
#include "collision/mesh/signed_surface.h"

#include <carom/shape_table.h>

namespace carom::inline fit {

/// A mesh or point cloud under a tree of oriented boxes: the collision model of a fit check's components.
class ObbModel {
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
    /// A point deep inside a closed model, and how deep.
    const Vec3& core() const { return core_; }
    double core_radius() const { return core_radius_; }

    Aabb bounds(const Pose& pose) const;
    /// From the centre to the farthest point.
    double reach() const { return tree_.nodes()[0].radius; }
    /// The first triangle that a ray in the world meets, with the model at `pose`.
    std::optional<TriangleTree::Hit> cast_ray(const Pose& pose, const Ray& ray, double limit) const {
        return surface_.tree().cast_ray({pose.to_local(ray.origin), conjugate(pose.orientation) * ray.direction},
                                        limit);
    }

private:
    void find_core();

    SignedSurface surface_;
    TriangleMesh samples_;
    std::size_t vertex_count_ = 0;
    ObbTree tree_;
    bool closed_ = false;
    Vec3 core_{0};
    double core_radius_ = 0;
};

struct PlacedModel {
    const ObbModel& model;
    Pose pose;
};

/// The points at which two models come within `margin`, with normals from the first to the second.
std::vector<Contact> contacts_between(const PlacedModel& a, const PlacedModel& b, double margin);

} // namespace carom::inline fit
