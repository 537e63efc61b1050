#include "collision/planning/piece.h"

#include "collision/base/random.h"
#include "collision/interference/overlap.h"
#include "collision/mesh/builders.h"
#include "collision/mesh/edge_table.h"
#include "collision/mesh/signed_surface.h"
#include "collision/mesh/topology.h"

#include <algorithm>

namespace carom::planning {
namespace {

void shuffle(std::vector<SurfacePoint>& points) {
    Random random;
    for (std::size_t count = points.size(); count > 1; --count)
        std::swap(points[count - 1], points[random.bits() % count]);
}

struct Crease {
    std::uint32_t from, to;
    Vec3 normal;
};

/// The convex edges that bend by more than 30 degrees, and the rims of holes.
std::vector<Crease> creases_of(const Piece& piece) {
    std::vector<Crease> creases;
    const std::vector<Vec3>& vertices = piece.mesh.vertices;
    EdgeTable{piece.mesh}.for_each([&](std::span<const EdgeUse> uses) {
        const Vec3 first = piece.normal(uses.front().triangle), second = piece.normal(uses.back().triangle);
        const bool convex = dot(first, vertices[uses.back().apex] - vertices[uses[0].low]) < 0;
        if (uses.size() == 1 || (uses.size() == 2 && convex && dot(first, second) < 0.866))
            creases.push_back({uses[0].low, uses[0].high, unit_or_zero(first + second)});
    });
    return creases;
}

} // namespace

Piece::Piece(std::span<const Part> all, std::vector<int> members) : parts(std::move(members)) {
    std::vector<TriangleMesh> meshes;
    for (const int part : parts)
        meshes.push_back(all[part].mesh);
    mesh = build::joined(meshes);
    choose_frame();
    shape = PreparedPart{mesh};
    // A mesh with a cavity is not taken for solid there, but one ray tells its inside just as well.
    closed = shape.solid = shape.solid || is_closed(mesh);
    measure_walls();
}

void Piece::choose_frame() {
    double area = 0;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const Triangle t = mesh.corners(index);
        area += length(area_normal(t));
        home.position += length(area_normal(t)) / 3 * (t[0] + t[1] + t[2]);
    }
    home.position = area > 0 ? home.position / area : Vec3{0};
    axes = candidate_axes(mesh);
    if (!axes.empty()) {
        const Vec3 z = axes[0].direction;
        const auto square = std::ranges::find_if(
            axes, [&](const CandidateAxis& other) { return std::abs(dot(other.direction, z)) < 0.01; });
        const Vec3 x = square == axes.end() ? perpendicular(z) : normalize(across(square->direction, z));
        home.orientation = normalize(quat_cast(Mat3{x, cross(z, x), z}));
    }
    for (CandidateAxis& axis : axes)
        axis.direction = conjugate(home.orientation) * axis.direction;
    for (Vec3& vertex : mesh.vertices) {
        vertex = home.to_local(vertex);
        radius = std::max(radius, length(vertex));
    }
}

void Piece::measure_walls() {
    std::vector<double> walls;
    for (const SurfacePoint& at : scatter(200)) {
        gyration += length_squared(at.point);
        walls.push_back(wall_at(at));
        const Vec3 middle = at.point - 0.5 * walls.back() * at.normal;
        if (const double depth = tree().nearest(middle)->distance; depth > core_depth) {
            core = middle;
            core_depth = depth;
        }
    }
    if (walls.empty())
        return;
    gyration = std::sqrt(gyration / static_cast<double>(walls.size()));
    // The holes in a mesh that is all but closed do not make it thin.
    if (std::ranges::count(walls, 0.0) < std::ssize(walls) / 2)
        std::erase(walls, 0.0);
    std::ranges::sort(walls);
    thickness = walls[walls.size() / 10];
}

Vec3 Piece::normal(std::uint32_t triangle) const {
    return unit_or_zero(area_normal(mesh.corners(triangle)));
}

bool Piece::holds(const Vec3& point) const {
    return contains(shape, point);
}

Piece::Distance Piece::distance(const Vec3& point) const {
    const TriangleTree::Nearest nearest = *tree().nearest(point);
    const Vec3 offset = point - nearest.point, facing = normal(nearest.triangle);
    if (nearest.distance < 1e-9 * radius)
        return {0, facing};
    const bool face_tells = closed && shape.shells.size() == 1 && nearest.feature.kind == TriangleFeature::face;
    const double value = (face_tells ? dot(offset, facing) < 0 : holds(point)) ? -nearest.distance : nearest.distance;
    return {value, offset / value};
}

double Piece::wall_at(const SurfacePoint& at) const {
    const Ray inwards{at.point - 1e-7 * radius * at.normal, -at.normal};
    const auto hit = tree().cast_ray(inwards);
    return hit && (closed || holds(inwards.at(hit->distance / 2))) ? hit->distance : 0;
}

std::vector<SurfacePoint> Piece::scatter(std::size_t count) const {
    double area = 0;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index)
        area += length(area_normal(mesh.corners(index)));
    std::vector<SurfacePoint> points;
    if (!(area > 0))
        return points;
    // Steps of the plastic number's powers fill a square more evenly than random ones do.
    double due = 0.5, u = 0.5, v = 0.5;
    for (const std::uint32_t index : tree().order()) {
        const Triangle t = mesh.corners(index);
        for (due += length(area_normal(t)) / area * static_cast<double>(count); due >= 1; due -= 1) {
            u = glm::fract(u + 0.7548776662466927);
            v = glm::fract(v + 0.5698402909980532);
            const bool folded = u + v > 1;
            points.push_back(
                {t[0] + (folded ? 1 - u : u) * (t[1] - t[0]) + (folded ? 1 - v : v) * (t[2] - t[0]), normal(index)});
        }
    }
    shuffle(points);
    return points;
}

std::vector<SurfacePoint> Piece::crease_points(std::size_t count) const {
    const std::vector<Crease> creases = creases_of(*this);
    std::vector<std::pair<int, Vec3>> meeting(mesh.vertices.size(), {0, Vec3{0}});
    double total = 0;
    for (const Crease& crease : creases) {
        total += glm::distance(mesh.vertices[crease.from], mesh.vertices[crease.to]);
        for (const std::uint32_t end : {crease.from, crease.to})
            meeting[end] = {meeting[end].first + 1, meeting[end].second + crease.normal};
    }
    std::vector<SurfacePoint> points;
    for (std::size_t vertex = 0; vertex < meeting.size(); ++vertex)
        if (meeting[vertex].first > 2)
            points.push_back({mesh.vertices[vertex], unit_or_zero(meeting[vertex].second)});
    shuffle(points);
    points.resize(std::min(points.size(), count / 2));
    const double spacing = std::max(total / static_cast<double>(count - points.size()), 2e-3 * radius);
    double next = spacing / 2;
    for (const Crease& crease : creases) {
        const Vec3 &from = mesh.vertices[crease.from], &to = mesh.vertices[crease.to];
        const double span = glm::distance(from, to);
        for (; next < span; next += spacing)
            points.push_back({mix(from, to, next / span), crease.normal});
        next -= span;
    }
    shuffle(points);
    return points;
}

} // namespace carom::planning
