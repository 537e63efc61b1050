#pragma once

#include "render/draw/shaded_mesh.h"
#include "render/gl/objects.h"
#include "render/picture/colour.h"

#include <map>
#include <memory>

namespace carom::inline render {

using VertexColours = std::shared_ptr<const std::vector<Rgba>>;

/// A mesh's buffers, at each level of detail that has been asked for. Positions are from the middle of its bounds.
class GpuMesh {
public:
    explicit GpuMesh(const TriangleMesh& mesh);

    const Aabb& bounds() const { return bounds_; }
    std::size_t triangles() const { return full_.indices.size() / 3; }
    bool closed() const { return closed_; }
    /// Draws it, to within `error`, a length in the mesh's own frame.
    void draw(double error, const VertexColours& colours);
    /// The typical side of the triangles that draw() would use, without colours.
    double side(double error) { return level_for(error, false).side; }

private:
    struct Level {
        explicit Level(const ShadedMesh& mesh);
        void paint(const VertexColours& new_colours);

        GlVertexArray layout;
        GlBuffer vertices, indices, colour_buffer;
        int index_count;
        float side;
        std::vector<std::uint32_t> sources;
        VertexColours colours;
    };

    Level& level_for(double error, bool painted);

    Aabb bounds_;
    bool closed_;
    ShadedMesh full_;
    /// By the mesh's size over the error, with zero for the mesh itself, and by whether it is for vertex colours.
    std::map<std::pair<int, bool>, Level> levels_;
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

} // namespace carom::inline render
