#include "render/draw/mesh_cache.h"

#include "render/draw/coarse_mesh.h"
#include "render/gl/switches.h"

namespace carom::inline render {
namespace {

constexpr std::size_t min_triangles_to_simplify = 400;
constexpr int min_steps = 12, max_steps = 4096;

} // namespace

GpuMesh::GpuMesh(const TriangleMesh& mesh)
    : bounds_(mesh.bounds()), closed_(hides_its_back_faces(mesh)), full_(shade_mesh(mesh, bounds_.centre())) {}

GpuMesh::Level::Level(const ShadedMesh& mesh)
    : index_count(static_cast<int>(mesh.indices.size())), side(typical_side(mesh)), sources(mesh.sources) {
    using Vertex = ShadedMesh::Vertex;
    glBindVertexArray(layout.name());
    fill_gl_buffer(GL_ARRAY_BUFFER, vertices.name(), mesh.vertices, GL_STATIC_DRAW);
    fill_gl_buffer(GL_ELEMENT_ARRAY_BUFFER, indices.name(), mesh.indices, GL_STATIC_DRAW);
    set_gl_attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
    set_gl_attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal));
}

void GpuMesh::Level::paint(const VertexColours& new_colours) {
    colours = new_colours;
    std::vector<Rgba> spread;
    spread.reserve(sources.size());
    for (const std::uint32_t source : sources)
        spread.push_back(source < colours->size() ? (*colours)[source] : rgb(0, 0));
    fill_gl_buffer(GL_ARRAY_BUFFER, colour_buffer.name(), spread);
    set_gl_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Rgba), 0);
}

GpuMesh::Level& GpuMesh::level_for(double error, bool painted) {
    const double span = length(bounds_.size());
    int steps = min_steps;
    while (steps <= max_steps && steps * error < span)
        steps += steps / 2;
    if (steps > max_steps || triangles() < min_triangles_to_simplify)
        return levels_.try_emplace({0, false}, full_).first->second;
    if (const auto found = levels_.find({steps, painted}); found != levels_.end())
        return found->second;
    const auto coarse = (painted ? thinned : simplified)(full_, static_cast<float>(span / steps));
    return levels_.try_emplace({steps, painted}, coarse).first->second;
}

void GpuMesh::draw(double error, const VertexColours& colours) {
    Level& level = level_for(error, colours != nullptr);
    glBindVertexArray(level.layout.name());
    if (colours && colours != level.colours)
        level.paint(colours);
    glDrawElements(GL_TRIANGLES, level.index_count, GL_UNSIGNED_INT, nullptr);
}

GpuMesh& MeshCache::get(const std::shared_ptr<const TriangleMesh>& mesh) {
    auto found = entries_.find(mesh.get());
    if (found == entries_.end())
        found = entries_.emplace(mesh.get(), Entry{mesh, GpuMesh(*mesh)}).first;
    return found->second.buffers;
}

void MeshCache::forget_dead() {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.owner.expired(); });
}

} // namespace carom::inline render
