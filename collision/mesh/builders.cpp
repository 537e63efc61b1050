#include "collision/mesh/builders.h"

#include "collision/mesh/polygon.h"
#include "collision/mesh/topology.h"

#include <algorithm>

namespace carom::build {
namespace {

Point on_circle(double angle) {
    return {std::cos(angle), std::sin(angle)};
}

Outline wound(Outline outline, bool anticlockwise) {
    if ((signed_area(outline) > 0) != anticlockwise)
        std::reverse(outline.begin(), outline.end());
    return outline;
}

/// Corners may repeat, which leaves a triangle or nothing.
void add_quad(TriangleMesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    if (a != b && b != c)
        mesh.triangles.push_back({a, b, c});
    if (c != d && d != a)
        mesh.triangles.push_back({a, c, d});
}

TriangleMesh facing_out(TriangleMesh mesh) {
    if (signed_volume(mesh) < 0)
        for (auto& triangle : mesh.triangles)
            std::swap(triangle[1], triangle[2]);
    return mesh;
}

std::uint32_t next_vertex(const TriangleMesh& mesh) {
    return static_cast<std::uint32_t>(mesh.vertices.size());
}

} // namespace

Outline circle(double radius, int segments, Point centre) {
    Outline outline;
    for (int k = 0; k < segments; ++k)
        outline.push_back(centre + radius * on_circle(2 * pi * k / segments));
    return outline;
}

Outline rectangle(Point min, Point max) {
    return {min, {max.x, min.y}, max, {min.x, max.y}};
}

Outline rounded_rectangle(Point min, Point max, double radius, int segments_per_corner) {
    Outline outline;
    double start = pi;
    for (const Point& centre : rectangle(min + radius, max - radius)) {
        for (int k = 0; k <= segments_per_corner; ++k) {
            const Point point = centre + radius * on_circle(start + 0.5 * pi * k / segments_per_corner);
            // Where the radius is half a side, one corner ends where the next begins.
            const auto repeats = [&](const Point& other) { return distance(point, other) < 1e-9 * radius; };
            if (outline.empty() || !(repeats(outline.back()) || repeats(outline.front())))
                outline.push_back(point);
        }
        start += 0.5 * pi;
    }
    return outline;
}

TriangleMesh extrude(const Outline& outline, std::span<const Outline> holes, double bottom, double top) {
    std::vector<Outline> loops{wound(outline, true)};
    for (const Outline& hole : holes)
        loops.push_back(wound(hole, false));

    // Point k of the loops becomes vertex 2k at the bottom and 2k + 1 at the top.
    TriangleMesh mesh;
    for (const Outline& loop : loops) {
        const std::uint32_t first = next_vertex(mesh);
        for (std::size_t k = 0; k < loop.size(); ++k) {
            const std::uint32_t here = next_vertex(mesh), next = k + 1 < loop.size() ? here + 2 : first;
            mesh.vertices.insert(mesh.vertices.end(), {Vec3{loop[k], bottom}, Vec3{loop[k], top}});
            add_quad(mesh, here, next, next + 1, here + 1);
        }
    }
    for (const auto& [a, b, c] : triangulate(loops.front(), std::span{loops}.subspan(1))) {
        mesh.triangles.push_back({2 * a, 2 * c, 2 * b});
        mesh.triangles.push_back({2 * a + 1, 2 * b + 1, 2 * c + 1});
    }
    return facing_out(std::move(mesh));
}

TriangleMesh extrude(const Outline& outline, double bottom, double top) {
    return extrude(outline, {}, bottom, top);
}

TriangleMesh revolve(const Outline& profile, int segments) {
    TriangleMesh mesh;
    const Outline round = circle(1, segments);
    std::vector<std::uint32_t> first;
    for (const Point& point : profile) {
        first.push_back(next_vertex(mesh));
        for (int k = 0; k < (point.x == 0 ? 1 : segments); ++k)
            mesh.vertices.emplace_back(point.x * round[k], point.y);
    }
    const auto vertex = [&](std::size_t ring, int k) {
        ring %= profile.size();
        return first[ring] + static_cast<std::uint32_t>(profile[ring].x == 0 ? 0 : k % segments);
    };
    for (std::size_t ring = 0; ring < profile.size(); ++ring)
        for (int k = 0; k < segments; ++k)
            add_quad(mesh, vertex(ring, k), vertex(ring, k + 1), vertex(ring + 1, k + 1), vertex(ring + 1, k));
    return facing_out(std::move(mesh));
}

TriangleMesh loft(int rings, int segments, const std::function<Vec3(int, int)>& point, bool looped) {
    TriangleMesh mesh;
    for (int ring = 0; ring < rings; ++ring)
        for (int k = 0; k < segments; ++k)
            mesh.vertices.push_back(point(ring, k));
    const auto vertex = [&](int ring, int k) {
        return static_cast<std::uint32_t>(ring % rings * segments + k % segments);
    };
    for (int ring = 0; ring < (looped ? rings : rings - 1); ++ring)
        for (int k = 0; k < segments; ++k)
            add_quad(mesh, vertex(ring, k), vertex(ring, k + 1), vertex(ring + 1, k + 1), vertex(ring + 1, k));

    const auto cap = [&](int ring, int turn) {
        Vec3 sum{0};
        for (int k = 0; k < segments; ++k) {
            sum += mesh.vertices[vertex(ring, k)];
            mesh.triangles.push_back({next_vertex(mesh), vertex(ring, k + 1 - turn), vertex(ring, k + turn)});
        }
        mesh.vertices.push_back(sum / static_cast<double>(segments));
    };
    if (!looped) {
        cap(0, 0);
        cap(rings - 1, 1);
    }
    return facing_out(std::move(mesh));
}

TriangleMesh box(const Vec3& min, const Vec3& max) {
    return extrude(rectangle({min.x, min.y}, {max.x, max.y}), min.z, max.z);
}

TriangleMesh cylinder(double radius, double bottom, double top, int segments) {
    return revolve({{0, bottom}, {radius, bottom}, {radius, top}, {0, top}}, segments);
}

TriangleMesh tube(double inner_radius, double outer_radius, double bottom, double top, int segments) {
    return revolve(rectangle({inner_radius, bottom}, {outer_radius, top}), segments);
}

TriangleMesh sphere(double radius, int segments) {
    const int rings = std::max(2, segments / 2);
    Outline profile{{0, -radius}};
    for (int ring = 1; ring < rings; ++ring)
        profile.push_back(radius * on_circle(pi * ring / rings - 0.5 * pi));
    profile.emplace_back(0, radius);
    return revolve(profile, segments);
}

TriangleMesh placed(TriangleMesh mesh, const Pose& pose) {
    for (Vec3& vertex : mesh.vertices)
        vertex = pose.to_world(vertex);
    return mesh;
}

TriangleMesh moved(TriangleMesh mesh, const Vec3& offset) {
    return placed(std::move(mesh), {.position = offset});
}

TriangleMesh joined(std::span<const TriangleMesh> meshes) {
    TriangleMesh whole;
    for (const TriangleMesh& mesh : meshes) {
        const std::uint32_t first = next_vertex(whole);
        whole.vertices.insert(whole.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
        for (const auto& [a, b, c] : mesh.triangles)
            whole.triangles.push_back({first + a, first + b, first + c});
    }
    return whole;
}

TriangleMesh joined(std::initializer_list<TriangleMesh> meshes) {
    return joined(std::span{meshes.begin(), meshes.size()});
}

} // namespace carom::build
