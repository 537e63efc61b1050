#include "render/draw/shaded_mesh.h"

#include "collision/base/random.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace carom::inline render {
namespace {

constexpr float crease_cosine = 0.82F; // 35 degrees.
constexpr float same_normal_cosine = 0.9999F;
/// Smoothing compares all the faces round a vertex with each other, so the hub of a larger fan stays flat.
constexpr std::size_t max_smoothed_faces = 96;

/// The corners (3 x triangle + place) at each vertex, as ranges of one array.
struct CornersByVertex {
    std::vector<std::uint32_t> starts, corners;

    explicit CornersByVertex(const TriangleMesh& mesh)
        : starts(mesh.vertices.size() + 2), corners(3 * mesh.triangles.size()) {
        for (const auto& triangle : mesh.triangles)
            for (const std::uint32_t vertex : triangle)
                ++starts[vertex + 2];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::uint32_t corner = 0; corner < corners.size(); ++corner)
            corners[starts[mesh.triangles[corner / 3][corner % 3] + 1]++] = corner;
    }
    std::span<const std::uint32_t> at(std::size_t vertex) const {
        return {corners.data() + starts[vertex], corners.data() + starts[vertex + 1]};
    }
};

struct Face {
    glm::vec3 normal{0};
    double weight = 0;
};

/// Weighted by area, so that a large flat face stays flat beside a fillet, and by angle, so that the way a face was
/// cut into triangles makes no difference.
Face face_at(const TriangleMesh& mesh, std::uint32_t corner) {
    const auto points = mesh.corners(corner / 3);
    const Vec3 u = points[(corner + 1) % 3] - points[corner % 3], v = points[(corner + 2) % 3] - points[corner % 3];
    const Vec3 across = cross(u, v);
    const double area = length(across);
    if (!(area > 0))
        return {};
    return {across / area, area * std::atan2(static_cast<float>(area), static_cast<float>(dot(u, v)))};
}

glm::vec3 smoothed_normal(const Face& own, const std::vector<Face>& around) {
    Vec3 sum{0};
    if (around.size() <= max_smoothed_faces)
        for (const Face& face : around)
            if (dot(face.normal, own.normal) > crease_cosine)
                sum += face.weight * Vec3(face.normal);
    return length_squared(sum) > 0 ? glm::vec3(normalize(sum)) : own.normal;
}

} // namespace

ShadedMesh shade_mesh(const TriangleMesh& mesh, const Vec3& origin) {
    const CornersByVertex corners(mesh);
    ShadedMesh shaded;
    shaded.indices.resize(3 * mesh.triangles.size());
    std::vector<Face> faces;
    for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        const auto around = corners.at(vertex);
        faces.clear();
        for (const std::uint32_t corner : around)
            faces.push_back(face_at(mesh, corner));
        const std::size_t first = shaded.vertices.size();
        for (std::size_t i = 0; i < around.size(); ++i) {
            const glm::vec3 normal = smoothed_normal(faces[i], faces);
            std::size_t match = faces.size() <= max_smoothed_faces ? first : shaded.vertices.size();
            while (match < shaded.vertices.size() && dot(shaded.vertices[match].normal, normal) < same_normal_cosine)
                ++match;
            if (match == shaded.vertices.size()) {
                shaded.vertices.push_back({mesh.vertices[vertex] - origin, normal});
                shaded.sources.push_back(vertex);
            }
            shaded.indices[around[i]] = static_cast<std::uint32_t>(match);
        }
    }
    return shaded;
}

float typical_side(const ShadedMesh& mesh) {
    double sum = 0, total_area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto at = [&](std::size_t corner) { return Vec3(mesh.vertices[mesh.indices[i + corner]].position); };
        const Vec3 u = at(1) - at(0), v = at(2) - at(0);
        const double area = length(cross(u, v));
        sum += area * std::sqrt(std::max({length_squared(u), length_squared(v), length_squared(v - u)}));
        total_area += area;
    }
    return total_area > 0 ? static_cast<float>(sum / total_area) : 0;
}

bool hides_its_back_faces(const TriangleMesh& mesh) {
    // Every edge of a closed, evenly wound mesh is walked once each way, so any hash of the edges cancels out.
    const auto hash = [](std::uint64_t from, std::uint64_t to) { return Random{from << 32U | to}.bits(); };
    std::uint64_t balance = 0;
    double volume = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        balance += hash(a, b) + hash(b, c) + hash(c, a) - hash(b, a) - hash(c, b) - hash(a, c);
        const Vec3& origin = mesh.vertices.front();
        volume += dot(mesh.vertices[a] - origin, cross(mesh.vertices[b] - origin, mesh.vertices[c] - origin));
    }
    return balance == 0 && volume > 0;
}

} // namespace carom::inline render
