#pragma once

#include "render/draw/shaded_mesh.h"
#include "render/gl/objects.h"
#include "render/picture/colour.h"

#include <map>
#include <memory>

namespace carom {

using VertexColours = std::shared_ptr<const std::vector<Rgba>>;

/// A mesh's buffers, at each level of detail that has been asked for. Positions are from the middle of its bounds.
class GpuMesh {
public:
    explicit GpuMesh(const TriangleMesh& mesh);

    const Aabb& bounds() const { return bounds_; }
    std::size_t triangles() const { return full_.indices.size() / 3; }
    bool closed() const { return closed_; }
    /// Draws it, leaving out details smaller than `detail`, a length in the mesh's own frame.
    void draw(double detail, const VertexColours& colours);

private:
    struct Level {
        explicit Level(const ShadedMesh& mesh);
        void paint(const VertexColours& new_colours);

        GlVertexArray layout;
        GlBuffer vertices, indices, colour_buffer;
        int index_count;
        std::vector<std::uint32_t> sources;
        VertexColours colours;
    };

    Level& level_for(double detail);

    Aabb bounds_;
    bool closed_;
    ShadedMesh full_;
    std::map<int, Level> levels_; ///< By how many cells span the mesh; zero is the mesh itself.
};

/// Keeps a GpuMesh for each mesh for as long as that lives.
class MeshCache {
public:
    GpuMesh& get(const std::shared_ptr<const TriangleMesh>& mesh);
    /// Call before each frame's get(): a new mesh may have the address of a dead one.
    void forget_dead();

private:
    struct Entry {
        std::weak_ptr<const TriangleMesh> owner;
        GpuMesh buffers;
    };
    std::map<const TriangleMesh*, Entry> entries_;
};

} // namespace carom
