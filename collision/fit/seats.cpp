#include "collision/fit/seats.h"

#include "collision/base/disjoint_sets.h"

#include <algorithm>
#include <map>

namespace carom::inline fit {

bool Seat::carries(const ObbModel& model, const Pose& pose, double gap) const {
    const Vec3 normal = conjugate(pose.orientation) * unit_or_zero(area_normal(triangles[0]));
    return std::ranges::any_of(triangles, [&](const Triangle& t) {
        const auto foot = model.surface().nearest(pose.to_local((t[0] + t[1] + t[2]) / 3.0), gap);
        return foot && std::abs(dot(model.surface().face_normal(foot->triangle), normal)) > 0.999;
    });
}

bool Seat::explains(const Vec3& point, const Vec3& wall, double reach, double gap) const {
    const auto height = [&](const Vec3& p) {
        return dot(triangles[0][0] - p, unit_or_zero(area_normal(triangles[0])));
    };
    return bounds.grown(reach).contains(wall) && height(point) > -gap && height(wall) < gap &&
           std::ranges::any_of(triangles, [&](const Triangle& t) {
               return distance(closest_on_triangle(t, wall).point, wall) <= reach;
           });
}

std::vector<Seat> find_seats(const SignedSurface& shell) {
    const TriangleMesh& mesh = shell.mesh();
    const auto each_edge = [&](const auto& visit) {
        for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
            for (std::size_t edge = 0; edge < 3; ++edge)
                if (const std::uint32_t other = shell.neighbour(triangle, edge); other != TriangleTree::no_triangle)
                    visit(triangle, edge, other);
    };
    DisjointSets patches{mesh.triangles.size()};
    each_edge([&](std::uint32_t triangle, std::size_t, std::uint32_t other) {
        if (dot(shell.face_normal(triangle), shell.face_normal(other)) > 1 - 1e-8)
            patches.join(triangle, other);
    });
    std::vector<double> border(mesh.triangles.size()), raised(border.size());
    each_edge([&](std::uint32_t triangle, std::size_t edge, std::uint32_t other) {
        const std::uint32_t patch = patches.find(triangle);
        if (patch == patches.find(other))
            return;
        const Triangle t = mesh.corners(triangle);
        const Vec3 side = t[(edge + 1) % 3] - t[edge],
                   turn = cross(shell.face_normal(triangle), shell.face_normal(other));
        border[patch] += length(side);
        raised[patch] += dot(turn, side) < -0.5 * length(side) ? length(side) : 0;
    });
    std::map<std::uint32_t, Seat> seats;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        if (const std::uint32_t patch = patches.find(triangle); 4 * raised[patch] > border[patch]) {
            Seat& seat = seats[patch];
            seat.bounds.include(bounds_of(seat.triangles.emplace_back(mesh.corners(triangle))));
        }
    }
    std::vector<Seat> list;
    for (auto& [patch, seat] : seats)
        list.push_back(std::move(seat));
    return list;
}

} // namespace carom::inline fit
