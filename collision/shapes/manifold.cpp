// A manifold is the nearest point, and the corners of the region where the two cores face each other along its normal.

#include "collision/shapes/manifold.h"

#include "collision/mesh/triangle.h"
#include "collision/shapes/separation.h"
#include "collision/shapes/thinning.h"

#include <algorithm>

namespace carom::convex {
namespace {

/// Points whose gaps differ by less than this share of the size are equally near.
constexpr double level = 2e-7;
/// A rim that rises by less than this share keeps its four points where they are on the body, and its lowest is a
/// fifth.
constexpr double lying_flat = 1e-4;
/// A face within this cosine of the normal bears on whatever is over it...
constexpr double bearing_cosine = 0.98;
/// ...and one within this may come down on such a face.
constexpr double incident_cosine = 0.7;
/// The sine of the angle within which two edges lie side by side.
constexpr double side_by_side = 0.15;

/// Gathers the points of a manifold, as points on the first core with their gaps.
class Builder {
public:
    Builder(const Vec3& normal, double rounding_a, double rounding_b, double margin, double size,
            std::vector<Contact>& out)
        : normal_(normal), rounding_a_(rounding_a), rounding_(rounding_a + rounding_b), margin_(margin), size_(size),
          out_(out), first_(out.size()) {}

    void add(const Vec3& point, double gap) {
        const double separation = gap - rounding_;
        if (separation > margin_)
            return;
        const Contact contact{point + normal_ * (rounding_a_ + 0.5 * separation), normal_, separation};
        for (Contact& other : points())
            if (length_squared(other.point - contact.point) < 1e-6 * size_ * size_) {
                other = separation < other.separation ? contact : other;
                return;
            }
        out_.push_back(contact);
    }

    /// `base` is a face of the first core, or else of the second. No point is nearer than `least`.
    void add_overlap(const Footprint& base, bool of_first, const Core& other, const Corner& corner, double least) {
        const Footprint incident =
            corner.face_cosine > incident_cosine ? Footprint::of_face(other, corner) : Footprint::of_edge(corner);
        Overlap overlap(base, incident, of_first ? normal_ : -normal_, lying_flat * size_);
        for (const Overlap::Point& point : overlap.points())
            add(of_first ? point.on_base : point.on_base - point.gap * normal_, std::max(point.gap, least));
    }

    /// The ends of the stretch along which two edges lie side by side.
    void add_edge_ends(const Facing& facing) {
        const Corner &a = facing.a, &b = facing.b;
        const Vec3 along = a.edge_end - a.point;
        for (const Vec3& end : {b.point, b.edge_end}) {
            const Vec3 on_a = a.point + along * closest_on_segment(a.point, a.edge_end, end);
            const Vec3 offset = glm::mix(b.point, b.edge_end, closest_on_segment(b.point, b.edge_end, on_a)) - on_a;
            // Round sides fall away from each other where the edges are not in line.
            const double gap = dot(offset, normal_), aside = length(offset - gap * normal_);
            const double radius = std::max(a.radius + b.radius + gap, 0.0);
            if (aside <= 0.3 * radius + level * size_)
                add(on_a, std::max(gap + std::sqrt(radius * radius + aside * aside) - radius, facing.gap));
        }
    }

    /// Thins the points out, and adds the nearest unless one of them is as near.
    void finish(const Vec3& point, double gap) {
        out_.resize(first_ + thin_out(points(), size_, level));
        if (std::ranges::none_of(
                points(), [&](const Contact& other) { return other.separation <= gap - rounding_ + level * size_; }))
            add(point, gap);
    }

private:
    std::span<Contact> points() { return std::span{out_}.subspan(first_); }

    Vec3 normal_;
    double rounding_a_, rounding_, margin_, size_;
    std::vector<Contact>& out_;
    std::size_t first_;
};

/// Whether two cores meet along edges that lie side by side, as a cylinder that rolls over a table's edge does.
bool meet_along_edges(const Facing& facing) {
    const Corner &a = facing.a, &b = facing.b;
    if (std::max(a.edge_tilt, b.edge_tilt) > side_by_side || std::max(a.face_cosine, b.face_cosine) > 1 - 1e-12 ||
        std::min(a.face_cosine, b.face_cosine) > bearing_cosine)
        return false;
    const Vec3 p = a.edge_end - a.point, q = b.edge_end - b.point;
    return length_squared(cross(p, q)) < side_by_side * side_by_side * length_squared(p) * length_squared(q);
}

} // namespace

void contacts_between(const Core& a, const Core& b, double margin, double size, const Vec3& hint,
                      std::vector<Contact>& out) {
    Facing facing;
    if (!find_separation(a, b, margin + a.rounding + b.rounding, size, hint, facing))
        return;
    Builder builder(facing.normal, a.rounding, b.rounding, margin, size, out);
    if (meet_along_edges(facing))
        builder.add_edge_ends(facing);
    else if (facing.a.face_cosine >= std::max(facing.b.face_cosine, bearing_cosine))
        builder.add_overlap(Footprint::of_face(a, facing.a), true, b, facing.b, facing.gap);
    else if (facing.b.face_cosine >= bearing_cosine)
        builder.add_overlap(Footprint::of_face(b, facing.b), false, a, facing.a, facing.gap);
    builder.finish(facing.point, facing.gap);
}

std::optional<Contact> nearest_between(const Core& a, const Core& b, double limit, double size) {
    Facing facing;
    if (!find_separation(a, b, limit + a.rounding + b.rounding, size, Vec3{0}, facing))
        return std::nullopt;
    const double separation = facing.gap - a.rounding - b.rounding;
    return Contact{facing.point + facing.normal * (a.rounding + 0.5 * separation), facing.normal, separation};
}

void contacts_between(const Core& a, const HalfSpace& b, double margin, double size, std::vector<Contact>& out) {
    const Corner corner(a, -b.normal);
    const double gap = dot(corner.point - b.point, b.normal);
    if (gap - a.rounding > margin)
        return;
    Builder builder(-b.normal, a.rounding, 0, margin, size, out);
    builder.add_overlap(Footprint::of_plane(b.point, b.normal), false, a, corner, gap);
    builder.finish(corner.point, gap);
}

std::optional<Contact> nearest_between(const Core& a, const HalfSpace& b, double limit) {
    const Vec3 lowest = a.support(-b.normal) - a.rounding * b.normal;
    const double separation = dot(lowest - b.point, b.normal);
    if (separation > limit)
        return std::nullopt;
    return Contact{lowest - 0.5 * separation * b.normal, -b.normal, separation};
}

} // namespace carom::convex
