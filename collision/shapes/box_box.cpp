// Two boxes: the separating-axis test picks a normal, and clipping one face against the other gives the points.

#include "collision/shapes/box_box.h"

#include "collision/base/branchless.h"
#include "collision/shapes/thinning.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace carom {
namespace {

/// A box in a frame that has the world's axes and its origin at the first box, which keeps the numbers small.
struct Frame {
    Vec3 centre;
    Mat3 axes;
    Vec3 half;

    Frame(const Vec3& at, const std::array<boxes::Vectors, 3>& own, const boxes::Boxes& box, int lane)
        : centre(at), axes(own[0][lane], own[1][lane], own[2][lane]), half(box.half[lane]) {}

    Vec3 support(const Vec3& direction) const {
        const Vec3 along = direction * axes;
        return centre + axes * Vec3{std::copysign(half.x, along.x), std::copysign(half.y, along.y),
                                    std::copysign(half.z, along.z)};
    }
    Vec3 closest(const Vec3& point) const { return centre + axes * clamp((point - centre) * axes, -half, half); }
};

struct Frames {
    Frame a, b;

    Frames(const boxes::Pairs& pairs, int lane)
        : a(Vec3{0}, pairs.axes_a, pairs.a, lane), b(pairs.offset[lane], pairs.axes_b, pairs.b, lane) {}
};

struct Segment {
    Vec3 centre, direction;
    double half;
};

/// A candidate normal: a face of a (edge_b < 0), a face of b (edge_a < 0), or the cross product of two edges.
struct Axis {
    double separation = -infinity;
    int edge_a = -1, edge_b = -1;
    Vec3 normal{0};
};

Axis edge_axis(const boxes::Pairs& pairs, int lane) {
    const auto index = static_cast<int>(pairs.edges.index[lane]);
    const Vec3 across = normalize(cross(pairs.axes_a[index / 3][lane], pairs.axes_b[index % 3][lane]));
    return {pairs.edges.separation[lane], index / 3, index % 3,
            across * std::copysign(1.0, dot(across, pairs.offset[lane]))};
}

Axis face_axis(const boxes::Pairs& pairs, int lane) {
    const bool of_b = pairs.face_b.separation[lane] > pairs.face_a.separation[lane];
    const boxes::BestAxis& face = of_b ? pairs.face_b : pairs.face_a;
    const auto index = static_cast<int>(face.index[lane]);
    const Vec3 axis = (of_b ? pairs.axes_b : pairs.axes_a)[index][lane];
    return {face.separation[lane], of_b ? -1 : index, of_b ? index : -1,
            axis * std::copysign(1.0, dot(axis, pairs.offset[lane]))};
}

std::array<Vec3, 2> closest_points(const Segment& p, const Segment& q) {
    const Vec3 offset = q.centre - p.centre;
    const double cosine = dot(p.direction, q.direction), sine_squared = 1 - cosine * cosine;
    const double along_p = dot(offset, p.direction), along_q = dot(offset, q.direction);
    double s = std::clamp(sine_squared > 1e-14 ? (along_p - cosine * along_q) / sine_squared : 0, -p.half, p.half);
    const double t = std::clamp(s * cosine - along_q, -q.half, q.half);
    s = std::clamp(t * cosine + along_p, -p.half, p.half);
    return {p.centre + s * p.direction, q.centre + t * q.direction};
}

Segment supporting_edge(const Frame& box, int axis, const Vec3& direction) {
    const Vec3 corner = box.support(direction), &along = box.axes[axis];
    return {corner - along * dot(corner - box.centre, along), along, entry(box.half, axis)};
}

std::array<Vec3, 2> edge_points(const Frame& a, const Frame& b, const Axis& axis) {
    return closest_points(supporting_edge(a, axis.edge_a, axis.normal), supporting_edge(b, axis.edge_b, -axis.normal));
}

void face_contacts(const boxes::Pairs& pairs, int lane, const Vec3& origin, double margin, std::vector<Contact>& out) {
    const boxes::FaceOverlap& overlap = pairs.overlap;
    const std::size_t first = out.size();
    unsigned low = 0;
#pragma GCC unroll 12
    for (int k = 0; k < boxes::FaceOverlap::candidates; ++k)
        low |= static_cast<unsigned>(overlap.points[k].z[lane] <= margin) << k;
    const Mat3 basis{overlap.axes[0][lane], overlap.axes[1][lane], overlap.axes[2][lane]};
    const Vec3 middle = overlap.origin[lane], normal = basis[2] * overlap.sign[lane];
    const double slack = overlap.slack[lane];
    std::array<Vec3, boxes::FaceOverlap::candidates> kept;
    for (auto end = kept.begin(); low != 0; low &= low - 1) {
        const Vec3 at = overlap.points[std::countr_zero(low)][lane];
        if (std::any_of(kept.begin(), end,
                        [&](const Vec3& other) { return length_squared(other - at) <= slack * slack; }))
            continue;
        *end++ = at;
        out.emplace_back() = {middle + basis * Vec3{at.x, at.y, 0.5 * at.z}, normal, at.z};
    }
    if (out.size() > first + 4)
        out.resize(first + thin_out(std::span{out}.subspan(first), pairs.size[lane], 1e-7));
    for (Contact& contact : std::span{out}.subspan(first))
        contact.point += origin;
}

/// The closest points of boxes that are apart, given some pair of points on them and a separating normal.
std::array<Vec3, 2> closest_features(const Frame& a, const Frame& b, const Vec3& normal, std::array<Vec3, 2> best) {
    double distance = length(best[1] - best[0]);
    const auto consider = [&](const std::array<Vec3, 2>& points) {
        if (length_squared(points[1] - points[0]) < distance * distance)
            distance = length((best = points)[1] - points[0]);
    };
    // Only edges that come within `distance` of the other box's supporting plane can do better.
    const auto near_edges = [&](const Frame& box, const Frame& other, const Vec3& toward,
                                std::array<Segment, 12>& edges) {
        const double level = dot(other.support(-toward), toward) - distance;
        int count = 0;
        for (int edge = 0; edge < 12; ++edge) {
            const int k = edge / 4;
            Vec3 at{0};
            at[(k + 1) % 3] = edge % 2 == 0 ? 1 : -1;
            at[(k + 2) % 3] = edge % 4 < 2 ? 1 : -1;
            const Segment segment{box.centre + box.axes * (at * box.half), box.axes[k], box.half[k]};
            if (dot(segment.centre, toward) + std::abs(dot(segment.direction, toward)) * segment.half >= level)
                edges[count++] = segment;
        }
        return count;
    };
    std::array<Segment, 12> edges_a, edges_b;
    const int count_a = near_edges(a, b, normal, edges_a), count_b = near_edges(b, a, -normal, edges_b);
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 at{corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1, corner < 4 ? -1 : 1};
        const Vec3 on_a = a.centre + a.axes * (at * a.half), on_b = b.centre + b.axes * (at * b.half);
        consider({on_a, b.closest(on_a)});
        consider({a.closest(on_b), on_b});
    }
    for (int i = 0; i < count_a; ++i)
        for (int j = 0; j < count_b; ++j)
            consider(closest_points(edges_a[i], edges_b[j]));
    return best;
}

void set(boxes::Boxes& to, int lane, const Placed& box) {
    const Quat& turn = box.pose.orientation;
    to.half.set(lane, static_cast<const Box&>(box.shape).half_size());
    to.turn.set(lane, {turn.x, turn.y, turn.z});
    to.rest[lane] = turn.w;
}

} // namespace

void BoxPairs::clear() {
    lanes_.a = lanes_.b = {};
    lanes_.offset = {};
    count_ = 0;
    has_axes_ = has_overlap_ = false;
}

void BoxPairs::add(const Placed& a, const Placed& b) {
    set(lanes_.a, count_, a);
    set(lanes_.b, count_, b);
    lanes_.offset.set(count_, b.pose.position - a.pose.position);
    origins_[count_++] = a.pose.position;
}

bool BoxPairs::within(int pair, double limit) {
    if (!std::exchange(has_axes_, true))
        find_axes(lanes_, count_);
    return !(std::max({lanes_.face_a.separation[pair], lanes_.face_b.separation[pair], lanes_.edges.separation[pair]}) >
             limit);
}

void BoxPairs::contacts(int pair, double margin, std::vector<Contact>& out) {
    if (!within(pair, margin))
        return;
    if (!std::exchange(has_overlap_, true))
        find_overlap(lanes_, count_);
    const boxes::FaceOverlap& overlap = lanes_.overlap;
    const double doubt = boxes::doubt * lanes_.size[pair], sign = overlap.sign[pair];
    if (!(lanes_.edges.separation[pair] > (sign > 0 ? lanes_.face_a : lanes_.face_b).separation[pair] + doubt))
        return face_contacts(lanes_, pair, origins_[pair], margin, out);
    const Axis edges = edge_axis(lanes_, pair);
    const std::size_t start = out.size();
    if (sign * dot(edges.normal, overlap.axes[2][pair]) > 0.995)
        face_contacts(lanes_, pair, origins_[pair], margin, out);
    if (out.size() > start)
        return;
    const auto [a, b] = Frames(lanes_, pair);
    const auto [on_a, on_b] = edge_points(a, b, edges);
    if (edges.separation <= 0 || length(on_b - on_a) <= margin + doubt)
        out.emplace_back() = {origins_[pair] + 0.5 * (on_a + on_b), edges.normal, edges.separation};
}

std::optional<Contact> BoxPairs::nearest(int pair, double limit) {
    if (!within(pair, limit))
        return std::nullopt;
    const auto [a, b] = Frames(lanes_, pair);
    const double noise = 1e-9 * lanes_.size[pair];
    Axis axis = face_axis(lanes_, pair);
    if (lanes_.edges.separation[pair] > axis.separation + noise)
        axis = edge_axis(lanes_, pair);

    std::array<Vec3, 2> points{};
    if (axis.edge_a >= 0 && axis.edge_b >= 0) {
        points = edge_points(a, b, axis);
    } else {
        // Projecting back and forth moves a corner that overhangs the face to where the boxes really meet.
        points[1] = axis.edge_a >= 0 ? b.support(-axis.normal) : b.closest(a.support(axis.normal));
        points[0] = a.closest(points[1]);
        points[1] = b.closest(points[0]);
    }
    // The axis gives the depth of an overlap, but of a gap only a lower bound, unless those points attain it.
    if (axis.separation > noise && length(points[1] - points[0]) > axis.separation + noise) {
        points = closest_features(a, b, axis.normal, points);
        axis.separation = length(points[1] - points[0]);
        axis.normal = (points[1] - points[0]) / axis.separation;
    }
    if (axis.separation > limit)
        return std::nullopt;
    return Contact{origins_[pair] + 0.5 * (points[0] + points[1]), axis.normal, axis.separation};
}

void box_box_contacts(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) {
    BoxPairs pairs;
    pairs.add(a, b);
    pairs.contacts(0, margin, out);
}

std::optional<Contact> box_box_nearest(const Placed& a, const Placed& b, double limit) {
    BoxPairs pairs;
    pairs.add(a, b);
    return pairs.nearest(0, limit);
}

} // namespace carom
