#include "collision/shapes/footprint.h"

#include <algorithm>

namespace carom::convex {
namespace {

using Kind = Footprint::Kind;

/// A hair of slack, as a share of an edge or a radius, keeps faces that line up exactly from being cut into slivers.
constexpr double hair = 1e-9;

/// Where the line through `point` along `direction` meets a face's plane, from the face's origin.
Vec3 projected(const Footprint& face, const Vec3& point, const Vec3& direction) {
    const Vec3 offset = point - face.origin;
    return offset - direction * (dot(offset, face.normal) / dot(direction, face.normal));
}

/// A part of an edge, in shares of it, with the way that the boundary runs at each end that was cut.
struct Stretch {
    std::array<double, 2> ends{0, 1};
    std::array<Vec3, 2> boundaries{Vec3{0}, Vec3{0}};

    bool empty() const { return ends[0] > ends[1]; }
    void cut(std::size_t end, double share, const Vec3& boundary) {
        if (end == 0 ? share > ends[0] : share < ends[1]) {
            ends[end] = share;
            boundaries[end] = boundary;
        }
    }
};

Stretch within_disc(const Footprint& disc, const Vec3& from, const Vec3& to, const Vec3& direction) {
    const Vec3 start = projected(disc, from, direction), along = projected(disc, to, direction) - start;
    const double square = length_squared(along), middle = square > 0 ? -dot(start, along) / square : 0;
    const double room = disc.radius * disc.radius * (1 + hair) - length_squared(start + middle * along);
    if (room < 0)
        return {{1, 0}};
    Stretch part;
    const double half = std::sqrt(room / square);
    if (half < infinity) {
        part.cut(0, middle - half, cross(disc.normal, start + (middle - half) * along));
        part.cut(1, middle + half, cross(disc.normal, start + (middle + half) * along));
    }
    return part;
}

/// The sides of a polygon, as seen along a direction.
class Fence {
public:
    Fence(const Footprint& face, const Vec3& direction) : face_(face) {
        const Vec3 outward = dot(direction, face.normal) > 0 ? direction : -direction;
        for (std::size_t k = 0, previous = face.count - 1; k < face.count; previous = k++) {
            const Vec3 side = face.corners[k] - face.corners[previous];
            inward_[k] = cross(outward, side);
            levels_[k] = dot(inward_[k], face.corners[k]) - hair * length_squared(side);
        }
    }

    bool holds(const Vec3& point) const {
        for (std::size_t k = 0; k < face_.count; ++k)
            if (dot(inward_[k], point) < levels_[k])
                return false;
        return true;
    }

    Stretch within(const Vec3& from, const Vec3& to) const {
        Stretch part;
        for (std::size_t k = 0, previous = face_.count - 1; k < face_.count; previous = k++) {
            const double first = dot(inward_[k], from) - levels_[k], last = dot(inward_[k], to) - levels_[k];
            if (first < 0 && last < 0)
                return {{1, 0}};
            if (first < 0 || last < 0)
                part.cut(first < 0 ? 0 : 1, first / (first - last), face_.corners[k] - face_.corners[previous]);
        }
        return part;
    }

private:
    const Footprint& face_;
    std::array<Vec3, Footprint::most_corners> inward_;
    std::array<double, Footprint::most_corners> levels_;
};

} // namespace

Corner::Corner(const Core& core, const Vec3& direction) {
    const Vec3 own = direction * core.axes;
    if (const Polytope* polytope = core.polytope) {
        const std::uint32_t vertex = polytope->farthest(own * core.stretch);
        const std::span<const Polytope::Edge> edges = polytope->edges_from(vertex);
        const Polytope::Edge* edge = edges.data();
        double rise = -infinity;
        for (const Polytope::Edge& other : edges) {
            const double along = dot(other.direction, own);
            edge = along > rise ? &other : edge;
            rise = std::max(rise, along);
        }
        const double left = dot(polytope->faces[edge->faces[0]].normal, own),
                     right = dot(polytope->faces[edge->faces[1]].normal, own);
        hub = point = core.vertex(vertex);
        edge_end = core.vertex(edge->to);
        edge_axis = core.axes * edge->direction;
        edge_cosine = radius = 0;
        edge_tilt = std::abs(rise);
        face = edge->faces[right > left ? 1 : 0];
        face_normal = core.axes * polytope->faces[face].normal;
        face_cosine = std::max(left, right);
        return;
    }
    const auto& [half, radii] = core.frustum;
    const double aside = std::sqrt(own.x * own.x + own.z * own.z), taper = radii[0] - radii[1];
    const double rise = 2 * half * own.y - taper * aside;
    const double slant = taper == 0 ? 2 * half : std::sqrt(4 * half * half + taper * taper);
    const Vec3 outward = aside > 0 ? core.axes[0] * (own.x / aside) + core.axes[2] * (own.z / aside) : core.axes[0];
    face = (half > 0 ? rise : own.y) > 0 ? 1 : 0;
    face_normal = face == 1 ? core.axes[1] : -core.axes[1];
    radius = radii[face];
    hub = core.centre + half * face_normal;
    point = hub + radius * outward;
    edge_end = core.centre - half * face_normal + radii[1 - face] * outward;
    edge_axis = core.axes[1];
    edge_cosine = taper == 0 ? 0 : taper / slant;
    edge_tilt = half > 0 ? std::abs(rise) / slant : 1;
    // The end counts as the face only if it is nearer to level than the side is.
    const double towards_end = face == 1 ? own.y : -own.y;
    face_cosine = radius > 0 && towards_end > 0 && (aside < edge_tilt || half == 0) ? towards_end : -1;
}

Footprint Footprint::of_face(const Core& core, const Corner& corner) {
    Footprint face = of_plane(corner.hub, corner.face_normal);
    if (!core.polytope) {
        face.kind = Kind::disc;
        face.radius = corner.radius;
        face.across = core.axes[0];
        return face;
    }
    const Polytope::Face& whole = core.polytope->faces[corner.face];
    face.kind = Kind::polygon;
    face.count = std::min<std::size_t>(whole.count, most_corners);
    for (std::size_t k = 0; k < face.count; ++k)
        face.corners[k] = core.vertex(
            core.polytope->corners[whole.first + (whole.count > most_corners ? k * whole.count / most_corners : k)]);
    return face;
}

Footprint Footprint::of_edge(const Corner& corner) {
    Footprint edge = of_plane(corner.point, Vec3{0});
    edge.kind = Kind::edge;
    edge.count = 2;
    edge.corners[0] = corner.point;
    edge.corners[1] = corner.edge_end;
    return edge;
}

Footprint Footprint::of_plane(const Vec3& point, const Vec3& normal) {
    Footprint plane;
    plane.kind = Kind::plane;
    plane.origin = point;
    plane.normal = normal;
    plane.radius = 0;
    plane.across = Vec3{0};
    plane.count = 0;
    return plane;
}

bool Footprint::covers(const Vec3& point, const Vec3& direction) const {
    if (kind == Kind::disc)
        return length_squared(projected(*this, point, direction)) <= radius * radius * (1 + hair);
    return Fence(*this, direction).holds(point);
}

Overlap::Overlap(const Footprint& base, const Footprint& other, const Vec3& direction, double level)
    : base_(base), other_(other), direction_(direction), base_rate_(1 / dot(direction, base.normal)),
      other_rate_(other.kind == Kind::edge ? 0 : 1 / dot(direction, other.normal)) {
    if (other.kind == Kind::disc)
        add_rim(other, base, level);
    else
        add_edges(other, base);
    if (other.kind == Kind::edge || base.kind == Kind::plane || (other.kind == Kind::polygon && !cut_))
        return;
    if (base.kind == Kind::disc) {
        // Where a disc lies wholly on another, its own rim bounds the overlap, even if the two are of one size.
        if (other.kind == Kind::disc && count_ == 4 &&
            length(projected(base, other.origin, direction)) + other.radius <= base.radius * (1 + hair))
            return;
        add_rim(base, other, level);
        if (other.kind == Kind::disc)
            add_lens();
    } else if (other.kind == Kind::disc) {
        add_edges(base, other);
    } else {
        const Fence fence(other, direction);
        for (const Vec3& corner : std::span{base.corners}.first(base.count))
            if (fence.holds(corner))
                add(corner, other.normal);
    }
}

/// `point` is anywhere on the line of sight, but on the other footprint if that is an edge.
void Overlap::add(const Vec3& point, const Vec3& normal) {
    const double to_base = dot(base_.origin - point, base_.normal) * base_rate_;
    const double to_other = dot(other_.origin - point, other_.normal) * other_rate_;
    points_[count_++] = {point + to_base * direction_, to_other - to_base, normal};
}

void Overlap::add_edges(const Footprint& outline, const Footprint& region) {
    const Fence fence(region, direction_);
    const bool lone = outline.kind == Kind::edge;
    for (std::size_t k = lone ? 1 : 0, previous = lone ? 0 : outline.count - 1; k < outline.count; previous = k++) {
        const Vec3 &from = outline.corners[previous], &to = outline.corners[k], along = to - from;
        const Stretch part =
            region.kind == Kind::disc ? within_disc(region, from, to, direction_) : fence.within(from, to);
        cut_ = cut_ || part.ends[0] > 0 || part.ends[1] < 1;
        if (part.empty())
            continue;
        add(from + part.ends[0] * along, part.ends[0] > 0 ? cross(along, part.boundaries[0]) : region.normal);
        if (part.ends[1] < 1 || lone)
            add(from + part.ends[1] * along, part.ends[1] < 1 ? cross(along, part.boundaries[1]) : region.normal);
    }
}

// Four points stand for a rim. The first is its lowest, unless it lies flat: then they keep their places on the body.
void Overlap::add_rim(const Footprint& disc, const Footprint& region, double level) {
    const Vec3 sideways = cross(disc.normal, region.normal);
    const double slope = length(sideways);
    const Vec3 u = slope * disc.radius > level ? normalize(cross(disc.normal, sideways)) : disc.across;
    const Vec3 v = cross(disc.normal, u);
    const Fence fence(region, direction_);
    for (const Vec3& way : {u, -u, v, -v})
        if (const Vec3 point = disc.origin + disc.radius * way;
            region.kind == Kind::disc ? region.covers(point, direction_) : fence.holds(point))
            add(point, region.normal);
}

// Two discs that overlap in part: the tips of the lens, and the middle of each of its sides.
void Overlap::add_lens() {
    const Vec3 offset = projected(base_, other_.origin, direction_);
    const double apart = length(offset), own = base_.radius, theirs = other_.radius;
    if (apart >= own + theirs || apart <= std::abs(own - theirs) + hair * own)
        return;
    const Vec3 u = offset / apart, v = cross(base_.normal, u);
    const double along = (apart * apart + own * own - theirs * theirs) / (2 * apart);
    const double aside = std::sqrt(std::max(own * own - along * along, 0.0));
    for (const double side : {-aside, aside}) {
        const Vec3 arm = along * u + side * v;
        add(base_.origin + arm, cross(cross(base_.normal, arm), cross(other_.normal, arm - offset)));
    }
    add(base_.origin + own * u, other_.normal);
    add(base_.origin + (apart - theirs) * u, base_.normal);
}

} // namespace carom::convex
