#include "collision/solid/meshing/creases.h"

#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <unordered_map>

namespace carom::solids {
namespace {

// Angles, as distances between unit normals.
constexpr double least_crease = 0.025;
constexpr double most_bend = 0.5; ///< Along one edge of a smooth part.
constexpr int rounds = 4;

using Indices = std::array<std::uint32_t, 3>;

/// The point of both tangent planes that is nearest to `near`.
Vec3 meet(const std::array<SurfacePoint, 2>& sides, const Vec3& near) {
    const auto& [a, b] = sides;
    const double cosine = dot(a.normal, b.normal);
    const double to_a = dot(a.position - near, a.normal), to_b = dot(b.position - near, b.normal);
    return near + ((to_a - cosine * to_b) * a.normal + (to_b - cosine * to_a) * b.normal) / (1 - cosine * cosine);
}

Vec3 meet(const std::array<SurfacePoint, 3>& sides, const Vec3& near) {
    Vec3 sum{0};
    for (std::size_t k = 0; k < 3; ++k)
        sum += dot(sides[k].position - near, sides[k].normal) *
               cross(sides[(k + 1) % 3].normal, sides[(k + 2) % 3].normal);
    return near + sum / dot(sides[0].normal, cross(sides[1].normal, sides[2].normal));
}

/// Moves one of the points towards `goal` along its own face.
template <std::size_t count>
bool close_in(const Implicit& implicit, std::array<SurfacePoint, count>& sides, SurfacePoint& side, const Vec3& goal) {
    const Vec3 away = side.position - goal;
    for (const double share : {0.1, 0.5, 0.85}) {
        const auto found = implicit.project(goal + share * away, side.normal, length(away));
        if (found && std::ranges::all_of(sides, [&](const SurfacePoint& other) {
                return dot(found->normal, side.normal - other.normal) >= 0;
            })) {
            side = *found;
            return true;
        }
    }
    return false;
}

enum class Meeting { sharp, smooth, lost };

/// Walks points of different faces up to where their tangent planes meet, and leaves them there. If their normals
/// stay apart all the way, the faces meet sharply. This asks nothing of how the formula is written.
template <std::size_t count>
Meeting converge(const Implicit& implicit, std::array<SurfacePoint, count>& sides, const Vec3& near, double reach) {
    const double close = 1e-6 * implicit.size();
    for (int round = 0; round < 24; ++round) {
        for (std::size_t k = 0; k < count; ++k)
            if (length(sides[k].normal - sides[(k + 1) % count].normal) < least_crease)
                return Meeting::smooth;
        const Vec3 goal = meet(sides, near);
        if (!(length(goal - near) < reach))
            break;
        bool arrived = true, moved = false;
        for (SurfacePoint& side : sides)
            if (length(side.position - goal) > close) {
                arrived = false;
                moved = close_in(implicit, sides, side, goal) || moved;
            }
        if (arrived) {
            for (SurfacePoint& side : sides)
                side.position = goal;
            return Meeting::sharp;
        }
        if (!moved)
            break;
    }
    return Meeting::lost;
}

/// How far two points are from agreeing with one smooth surface, as an angle.
double mismatch(const SurfacePoint& a, const SurfacePoint& b) {
    const Vec3 edge = b.position - a.position, mean = 0.5 * (a.normal + b.normal);
    const Vec3 turn = b.normal - a.normal, expected = 0.5 * (a.curvature * edge + b.curvature * edge);
    const double step = std::abs(dot(mean, edge)) / (length(edge) + 1e-300);
    return std::max(std::min(length(turn - expected), length(turn)), step - 0.05);
}

class Creaser {
public:
    Creaser(const Implicit& implicit, Contour contour, double cell)
        : implicit_(implicit), cell_(cell), points_(std::move(contour.points)),
          triangles_(std::move(contour.triangles)) {}

    /// Returns whether anything was split.
    bool refine(Progress& progress) {
        const std::size_t old_count = points_.size();
        splits_.clear();
        has_split_.assign(old_count, false);
        for (const Indices& triangle : triangles_) {
            progress.report(0);
            for (std::size_t k = 0; k < 3; ++k)
                if (const auto a = triangle[k], b = triangle[(k + 1) % 3]; a < b && b >= first_untried_)
                    try_edge(a, b, triangle);
        }
        for (std::size_t k = 0, count = triangles_.size(); k < count; ++k)
            split(k);
        first_untried_ = old_count;
        return !splits_.empty();
    }

    CreasedMesh finish() {
        CreasedMesh result{.corners = std::move(corners_)};
        for (std::uint32_t k = 0; k < points_.size(); ++k) {
            result.fitted.mesh.vertices.push_back(points_[k].position);
            result.fitted.normals.push_back({{points_[k].normal, side(k, 1).normal}, is_crease(k) ? 2 : 1});
        }
        result.fitted.mesh.triangles = std::move(triangles_);
        return result;
    }

private:
    static std::uint64_t key(std::uint64_t a, std::uint64_t b) { return std::min(a, b) << 32U | std::max(a, b); }

    bool is_crease(std::uint32_t vertex) const { return vertex < far_sides_.size() && far_sides_[vertex]; }
    const SurfacePoint& side(std::uint32_t vertex, int which) const {
        return which == 1 && is_crease(vertex) ? *far_sides_[vertex] : points_[vertex];
    }

    void try_edge(std::uint32_t a, std::uint32_t b, const Indices& triangle) {
        int best = 0;
        const auto bend = [&](int choice) { return length(side(a, choice / 2).normal - side(b, choice % 2).normal); };
        if (is_crease(a) || is_crease(b))
            for (int choice = 1; choice < 4; ++choice)
                best = bend(choice) < bend(best) ? choice : best;
        if (is_crease(a) && is_crease(b) && bend(3 - best) < 2 * most_bend)
            return; // The edge runs along a crease.
        const std::array ends{side(a, best / 2), side(b, best % 2)};
        const double doubt = mismatch(ends[0], ends[1]), span = length(ends[1].position - ends[0].position);
        if ((doubt < least_crease && bend(best) < most_bend) || span < 1e-5 * implicit_.size())
            return;

        const bool must_split = bend(best) >= most_bend || doubt > 0.15;
        const Vec3 middle = 0.5 * (ends[0].position + ends[1].position);
        // Next to a corner, the crease may end before it comes level with the middle of the edge.
        for (const Vec3& near : {middle, ends[0].position, ends[1].position}) {
            auto sides = ends;
            const Meeting meeting = converge(implicit_, sides, near, std::min(12 * span, 6 * cell_));
            if (meeting == Meeting::sharp)
                return add_split(a, b, sides[0], sides[1]);
            if (meeting == Meeting::smooth && !must_split)
                return;
            if (meeting == Meeting::smooth &&
                length(sides[0].normal - ends[0].normal) > 0.1 * bend(best) + least_crease)
                return add_split(a, b, sides[0], std::nullopt);
        }
        const Vec3 outward = unit_or_zero(
            area_normal({points_[triangle[0]].position, points_[triangle[1]].position, points_[triangle[2]].position}));
        if (must_split && outward != Vec3{0})
            if (const auto found = implicit_.project(middle, outward, span))
                add_split(a, b, *found, std::nullopt);
    }

    void add_split(std::uint32_t a, std::uint32_t b, const SurfacePoint& point, std::optional<SurfacePoint> far_side) {
        splits_[key(a, b)] = static_cast<std::uint32_t>(points_.size());
        has_split_[a] = has_split_[b] = true;
        points_.push_back(point);
        if (far_side) {
            far_sides_.resize(points_.size());
            far_sides_.back() = far_side;
        }
    }

    void try_corner(const Indices& triangle, std::uint32_t near) {
        std::array sides{points_[triangle[0]], points_[triangle[1]], points_[triangle[2]]};
        const Vec3 start = points_[near].position;
        if (converge(implicit_, sides, start, 12 * cell_) != Meeting::sharp ||
            std::abs(dot(sides[0].normal, cross(sides[1].normal, sides[2].normal))) < 1e-3)
            return;
        const Vec3 found = sides[0].position;
        const auto known = std::ranges::find_if(
            corners_, [&](const Corner& corner) { return length(corner.position - found) < 1e-4 * implicit_.size(); });
        if (known == corners_.end())
            corners_.push_back({found, near});
        else if (length(start - found) < length(points_[known->near].position - found))
            known->near = near;
    }

    /// Cuts a triangle along its split edges, always joining two new vertices, which may share a crease.
    void split(std::size_t index) {
        Indices v = triangles_[index], middle{};
        std::size_t count = 0;
        for (std::size_t k = 0; k < 3; ++k)
            if (has_split_[v[k]] && has_split_[v[(k + 1) % 3]])
                if (const auto found = splits_.find(key(v[k], v[(k + 1) % 3])); found != splits_.end()) {
                    middle[k] = found->second;
                    ++count;
                }
        if (count == 0)
            return;
        while (middle[0] == 0 || (count == 2 && middle[1] == 0)) {
            v = {v[1], v[2], v[0]};
            middle = {middle[1], middle[2], middle[0]};
        }
        if (count > 1)
            try_corner(v, middle[0]);
        const auto span = [&](std::uint32_t a, std::uint32_t b) {
            return length(points_[a].position - points_[b].position);
        };
        triangles_[index] = {middle[0], v[1], count == 1 ? v[2] : middle[1]};
        if (count == 1)
            triangles_.push_back({v[0], middle[0], v[2]});
        else if (count == 3)
            triangles_.insert(triangles_.end(), {{middle[1], v[2], middle[2]}, {middle[2], v[0], middle[0]}, middle});
        else if (span(v[0], middle[1]) < span(v[2], middle[0]))
            triangles_.insert(triangles_.end(), {{v[0], middle[0], middle[1]}, {v[0], middle[1], v[2]}});
        else
            triangles_.insert(triangles_.end(), {{v[0], middle[0], v[2]}, {middle[0], middle[1], v[2]}});
    }

    const Implicit& implicit_;
    double cell_;
    std::vector<SurfacePoint> points_;
    std::vector<std::optional<SurfacePoint>> far_sides_; ///< The second face of each point that is on a crease.
    std::vector<Indices> triangles_;
    std::vector<Corner> corners_;
    std::size_t first_untried_ = 0;
    std::unordered_map<std::uint64_t, std::uint32_t> splits_;
    std::vector<bool> has_split_;
};

} // namespace

CreasedMesh restore_creases(const Implicit& implicit, Contour contour, double cell, Progress& progress) {
    Creaser creaser(implicit, std::move(contour), cell);
    for (int round = 0; round < rounds && creaser.refine(progress); ++round) {
    }
    return creaser.finish();
}

} // namespace carom::solids
