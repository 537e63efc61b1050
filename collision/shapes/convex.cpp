#include "collision/shapes/convex.h"

#include "collision/mesh/builders.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace carom::convex {
namespace {

using Flat = glm::dvec2; ///< The distance from the y axis, and y.

constexpr int segments_round = 96;

/// The moments of a solid about the y axis, summed disc by disc.
struct Discs {
    double volume = 0, moment = 0, square_moment = 0, about_axis = 0;

    /// Gauss's three points are exact if the square of the radius is a quadratic in y.
    template <class SquareRadius>
    void add(double from, double to, const SquareRadius& square_radius) {
        for (const double node : {-std::sqrt(0.6), 0.0, std::sqrt(0.6)}) {
            const double y = 0.5 * (from + to + node * (to - from)), square = square_radius(y);
            const double slice = pi * square * (to - from) * (node == 0 ? 8 : 5) / 18;
            volume += slice;
            moment += slice * y;
            square_moment += slice * y * y;
            about_axis += slice * square / 2;
        }
    }
};

VolumeProperties turned_volume(const Frustum& frustum, double rounding) {
    const double half = frustum.half_height, bottom = frustum.radii[0], top = frustum.radii[1];
    Discs discs;
    if (half > 0)
        discs.add(-half, half,
                  [&](double y) { return std::pow(glm::mix(bottom, top, 0.5 + 0.5 * y / half) + rounding, 2); });
    const auto dome = [&](double y) { return rounding * rounding - std::pow(std::abs(y) - half, 2); };
    discs.add(half, half + rounding, dome);
    discs.add(-half - rounding, -half, dome);
    const double height = bottom == top ? 0 : discs.moment / discs.volume;
    Mat3 inertia{discs.about_axis / 2 + discs.square_moment - discs.volume * height * height};
    inertia[1][1] = discs.about_axis;
    return {discs.volume, {0, height, 0}, inertia};
}

/// The signed distance from a frustum's section, and the way that it grows.
std::pair<double, Flat> section_depth(const Frustum& frustum, const Flat& point) {
    const Flat bottom{frustum.radii[0], -frustum.half_height}, top{frustum.radii[1], frustum.half_height};
    const Flat slant = top - bottom, side = slant == Flat{0} ? Flat{1, 0} : normalize(Flat{slant.y, -slant.x});
    const double past_side = dot(point - bottom, side), past_end = std::abs(point.y) - frustum.half_height;
    const Flat end{0, std::copysign(1.0, point.y)};
    if (past_side <= 0 && past_end <= 0)
        return past_side > past_end || bottom.x + top.x == 0 ? std::pair{past_side, side} : std::pair{past_end, end};
    if (past_end > 0 && point.x <= (point.y > 0 ? top : bottom).x)
        return {past_end, end};
    const double share = slant == Flat{0} ? 0 : dot(point - bottom, slant) / dot(slant, slant);
    if (share > 0 && share < 1 && past_side > 0)
        return {past_side, side};
    const Flat offset = point - (share > 0.5 ? top : bottom);
    return {length(offset), normalize(offset)};
}

} // namespace

Convex Convex::scaled(double factor) const {
    return {polytope,
            scale * factor,
            {frustum.half_height * factor, {frustum.radii[0] * factor, frustum.radii[1] * factor}},
            rounding * factor,
            {pose.position * factor, pose.orientation}};
}

VolumeProperties Convex::volume_properties() const {
    const VolumeProperties own = polytope ? polytope->volume : turned_volume(frustum, rounding);
    const double factor = polytope ? scale : 1, cube = factor * factor * factor;
    const Mat3 turn = mat3_cast(pose.orientation);
    return {cube * own.volume, pose.to_world(factor * own.centre),
            cube * factor * factor * (turn * own.inertia * transpose(turn))};
}

double Convex::reach() const {
    if (polytope)
        return scale * polytope->reach;
    const double height = turned_volume(frustum, rounding).centre.y;
    return rounding + std::max(std::hypot(frustum.radii[0], frustum.half_height + height),
                               std::hypot(frustum.radii[1], frustum.half_height - height));
}

double Convex::half_thickness() const {
    if (polytope)
        return scale * polytope->half_thickness;
    return rounding + std::min(frustum.half_height, 0.5 * (frustum.radii[0] + frustum.radii[1]));
}

TriangleMesh Convex::mesh() const {
    if (polytope) {
        TriangleMesh whole = polytope->mesh;
        for (Vec3& vertex : whole.vertices)
            vertex = pose.to_world(scale * vertex);
        return whole;
    }
    build::Outline profile;
    const auto add = [&](const Flat& point) {
        if (profile.empty() || profile.back() != point)
            profile.push_back(point);
    };
    constexpr int steps = segments_round / 4;
    add({0, -frustum.half_height - rounding});
    for (int k = 0; k <= 2 * steps + 1; ++k) {
        const bool top = k > steps;
        const double angle = 0.5 * pi * (top ? 2 * steps + 1 - k : k) / steps;
        add({frustum.radii[top ? 1 : 0] + rounding * std::sin(angle),
             (top ? 1 : -1) * (frustum.half_height + (k == steps || k == steps + 1 ? 0 : rounding * std::cos(angle)))});
    }
    add({0, frustum.half_height + rounding});
    TriangleMesh whole = build::revolve(profile, segments_round);
    for (Vec3& vertex : whole.vertices)
        vertex = pose.to_world({vertex.y, vertex.z, vertex.x});
    return whole;
}

Convex::Depth Convex::depth(const Vec3& point) const {
    const Vec3 own = pose.to_local(point);
    Depth result{-infinity};
    if (polytope) {
        for (const Polytope::Face& face : polytope->faces)
            if (const double past = dot(face.normal, own) - scale * face.offset; past > result.distance)
                result = {past, face.normal};
    } else {
        const double aside = std::sqrt(own.x * own.x + own.z * own.z);
        const auto [distance, way] = section_depth(frustum, {aside, own.y});
        const Vec3 outward = aside > 0 ? Vec3{own.x / aside, 0, own.z / aside} : Vec3{1, 0, 0};
        result = {distance - rounding, way.x * outward + Vec3{0, way.y, 0}};
    }
    return {result.distance, pose.orientation * result.outward};
}

// The depth is a convex function along the ray, so Newton's method comes to its first zero from outside.
std::optional<RayHit> Convex::cast_ray(const Ray& ray, double limit) const {
    const double near = 1e-13 * (half_thickness() + length(ray.origin));
    RayHit hit;
    for (int iteration = 0; iteration < 100; ++iteration) {
        const auto [distance, outward] = depth(ray.at(hit.distance));
        const double descent = -dot(outward, ray.direction);
        if (iteration == 0 && distance < 0)
            return std::nullopt;
        if (distance <= near)
            return descent > 0 ? std::optional{RayHit{hit.distance, outward}} : std::nullopt;
        hit.distance += distance / descent;
        if (descent <= 0 || hit.distance > limit)
            return std::nullopt;
    }
    return std::nullopt;
}

Core::Core(const Convex& convex, const Pose& pose, const Vec3& origin)
    : centre(pose.position - origin), axes(mat3_cast(pose.orientation)), polytope(convex.polytope.get()),
      stretch(convex.scale), frustum(convex.frustum), rounding(convex.rounding) {
    centre += axes * convex.pose.position;
    if (convex.pose.orientation != Pose{}.orientation)
        axes = mat3_cast(pose.orientation * convex.pose.orientation);
}

Core::Core(const Box& box, const Pose& pose, const Vec3& origin)
    : centre(pose.position - origin), axes(mat3_cast(pose.orientation)), polytope(&Polytope::cube()),
      stretch(box.half_size()) {}

Core::Core(const Sphere& sphere, const Pose& pose, const Vec3& origin)
    : centre(pose.position - origin), axes(1), rounding(sphere.radius()) {}

Aabb Core::bounds() const {
    Aabb box;
    if (polytope && polytope->mesh.vertices.size() <= Polytope::few_vertices) {
        const Mat3 stretched{axes[0] * stretch.x, axes[1] * stretch.y, axes[2] * stretch.z};
        for (const Vec3& corner : polytope->mesh.vertices)
            box.include(stretched * corner);
        return {centre + box.min, centre + box.max};
    }
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 own{axes[0][axis], axes[1][axis], axes[2][axis]};
        if (polytope) {
            const std::vector<Vec3>& vertices = polytope->mesh.vertices;
            const Vec3 stretched = own * stretch;
            box.min[axis] = dot(stretched, vertices[polytope->farthest(-stretched)]);
            box.max[axis] = dot(stretched, vertices[polytope->farthest(stretched)]);
        } else {
            const double aside = std::sqrt(own.x * own.x + own.z * own.z), rise = frustum.half_height * own.y;
            box.min[axis] = std::min(-rise - frustum.radii[0] * aside, rise - frustum.radii[1] * aside);
            box.max[axis] = std::max(frustum.radii[0] * aside - rise, frustum.radii[1] * aside + rise);
        }
    }
    return {centre + box.min - rounding, centre + box.max + rounding};
}

} // namespace carom::convex
