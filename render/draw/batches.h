#pragma once

#include "render/draw/mesh_cache.h"
#include "render/draw/projection.h"

namespace carom::inline render {

/// A ball or a box as the shaders read it, relative to the eye.
///
/// Floats cannot tell how high the eye is above a planet. So a ball's `nearness` is (distance / radius)^2 - 1, taken
/// from doubles, where the eye is close above it, and otherwise zero.
struct Instance {
    glm::vec3 centre;
    glm::vec3 size;     ///< A box's half size. For a ball: its radius, 1 if it is patterned, and `nearness`.
    glm::vec4 rotation; ///< A quaternion as x, y, z, w.
    Rgba colour;

    Quat orientation() const { return {rotation.w, rotation.x, rotation.y, rotation.z}; }
};

struct MeshInstance : Instance { // The box is the mesh's bounds.
    const DrawMesh* item;
    GpuMesh* buffers;
};

/// Bodies that are drawn in one go.
struct Batch {
    std::vector<Instance> balls;
    /// Balls of a large crowd, drawn as discs through their centres. That lets the depth test come before the
    /// shading, and gives the same picture unless they sink into something. They are in no order.
    std::vector<Instance> crowd;
    std::vector<Instance> boxes;
    std::vector<MeshInstance> meshes;

    bool empty() const { return balls.empty() && crowd.empty() && boxes.empty() && meshes.empty(); }
    /// Their bounds along the columns of `axes`.
    Aabb bounds(const Mat3& axes = Mat3{1}) const;
};

/// A list's bodies, sorted by how they are drawn.
struct Batches {
    Batch opaque;      ///< The nearest first.
    Batch see_through; ///< The farthest first.
    Batch hovered, selected;
    /// Meshes may be simplified to within this many pixels, and large ones a little further.
    double mesh_error = 0;
};

/// The items' indices, with those farthest along `direction` last.
std::vector<std::uint32_t> order_along(const std::vector<Instance>& items, const glm::vec3& direction);

Batches sort_into_batches(const DrawList& list, const Camera& camera, bool fine, MeshCache& meshes);

} // namespace carom::inline render
