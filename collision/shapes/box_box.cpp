// Two boxes: the separating-axis test picks a normal, and clipping one face against the other gives the points.

#include "collision/shapes/primitive_pairs.h"

#include "collision/base/branchless.h"

#include <algorithm>
#include <bit>

namespace carom {
namespace {

/// Of the first among the greatest. It needs no branch.
template <std::size_t count>
int place_of_greatest(const std::array<double, count>& values) {
    double greatest = values[0];
    for (const double value : values)
        greatest = std::max(greatest, value);
    unsigned places = 1U << (count - 1);
    for (std::size_t k = 0; k < count; ++k)
        places |= static_cast<unsigned>(values[k] >= greatest) << k;
    return std::countr_zero(places);
}

constexpr std::array after{1, 2, 0}, before{2, 0, 1}; ///< Each axis's neighbours.

/// A box in a frame that has the world's axes and its origin at the first box, which keeps the numbers small.
struct Frame {
    Vec3 centre;
    Mat3 axes;
    Vec3 half;

    Frame(const Placed& box, const Vec3& origin)
        : centre(box.pose.position - origin), axes(mat3_cast(box.pose.orientation)),
          half(static_cast<const Box&>(box.shape).half_size()) {}

    Vec3 support(const Vec3& direction) const {
        const Vec3 along = direction * axes;
        return centre + axes * Vec3{std::copysign(half.x, along.x), std::copysign(half.y, along.y),
                                    std::copysign(half.z, along.z)};
    }
    Vec3 closest(const Vec3& point) const { return centre + axes * clamp((point - centre) * axes, -half, half); }
};

double least_half(const Frame& a, const Frame& b) {
    const Vec3 half = min(a.half, b.half);
    return std::min({half.x, half.y, half.z});
}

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

struct BestAxes {
    Axis face_a, face_b, edges;
};

/// Nothing if some axis parts the boxes by more than `limit`.
[[gnu::always_inline]] inline std::optional<BestAxes> best_axes(const Frame& a, const Frame& b, double limit) {
    const Mat3 r = transpose(a.axes) * b.axes; // r[j][i] is the cosine between b's axis j and a's axis i.
    const Mat3 size{magnitudes(r[0]), magnitudes(r[1]), magnitudes(r[2])};
    const Vec3 in_a = b.centre * a.axes, in_b = b.centre * b.axes;
    const Vec3 past_a = magnitudes(in_a) - a.half - size * b.half, past_b = magnitudes(in_b) - b.half - a.half * size;
    const Vec3 past = max(past_a, past_b);
    if (std::max({past.x, past.y, past.z}) > limit)
        return std::nullopt;

    // Separations are compared by their signed squares, so that only the best needs a root.
    std::array<double, 9> squares;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
#pragma GCC unroll 3
        for (int j = 0; j < 3; ++j) {
            const int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            const double sine_squared = r[j][i1] * r[j][i1] + r[j][i2] * r[j][i2];
            const double along = in_a[i2] * r[j][i1] - in_a[i1] * r[j][i2];
            const double width = a.half[i1] * size[j][i2] + a.half[i2] * size[j][i1] + b.half[j1] * size[j2][i] +
                                 b.half[j2] * size[j1][i];
            const double gap = std::abs(along) - width;
            squares[3 * i + j] = sine_squared < 1e-10 ? -infinity : gap * std::abs(gap) / sine_squared;
        }
    }
    const int pair = place_of_greatest(squares);
    const double most = squares[pair], separation = std::copysign(std::sqrt(std::abs(most)), most);
    if (separation > limit)
        return std::nullopt;

    // Among equals, y is the face that boxes usually lie on.
    constexpr std::array order{1, 0, 2};
    const int i = order[place_of_greatest<3>({past_a.y, past_a.x, past_a.z})],
              j = order[place_of_greatest<3>({past_b.y, past_b.x, past_b.z})];
    BestAxes best{{entry(past_a, i), i, -1, a.axes[i] * std::copysign(1.0, entry(in_a, i))},
                  {entry(past_b, j), -1, j, b.axes[j] * std::copysign(1.0, entry(in_b, j))}};
    if (most > -infinity) {
        const Vec3 across = normalize(cross(a.axes[pair / 3], b.axes[pair % 3]));
        best.edges = {separation, pair / 3, pair % 3, across * std::copysign(1.0, dot(across, b.centre))};
    }
    return best;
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

/// Points as (across, along, height) over the reference face.
struct Polygon {
    std::array<Vec3, 10>
        points; ///< Eight at most, and room for the candidates that are written before they are judged.
    int count = 0;
};

/// Keeps the part of `polygon` where sign * coordinate <= limit.
void clip(Polygon& polygon, int coordinate, double sign, double limit) {
    const Polygon whole = polygon;
    int count = 0;
    for (int k = 0, previous = whole.count - 1; k < whole.count; previous = k++) {
        const Vec3 &p = whole.points[previous], &q = whole.points[k];
        const double from = sign * entry(p, coordinate) - limit, to = sign * entry(q, coordinate) - limit;
        polygon.points[count] = p + (q - p) * (from / (from - to));
        count += static_cast<int>(from * to < 0);
        polygon.points[count] = q;
        count = std::min(count + static_cast<int>(to <= 0), 8);
    }
    polygon.count = count;
}

/// Leaves the lowest point, the one farthest from it, and those that widen that line most on either side.
void keep_four(Polygon& polygon, double level_tolerance) {
    const auto best = [&](const auto& score) {
        return *std::max_element(polygon.points.begin(), polygon.points.begin() + polygon.count,
                                 [&](const Vec3& p, const Vec3& q) { return score(p) < score(q); });
    };
    // Among level points the choice falls on an extreme one, and so does not flicker.
    const Vec3 first = best([&](const Vec3& p) { return level_tolerance * (p.x + 0.37 * p.y) - p.z; });
    const Vec3 second = best([&](const Vec3& p) { return length_squared(p - first); });
    const auto width = [&](const Vec3& p) { return cross(second - first, p - first).z; };
    polygon = {{first, second, best(width), best([&](const Vec3& p) { return -width(p); })}, 4};
}

/// `outward` is the normal of `reference`'s face across axis `face`. The contacts get `outward * sign` as theirs.
void face_contacts(const Frame& reference, const Frame& incident, int face, const Vec3& outward, double sign,
                   double margin, std::vector<Contact>& out) {
    const int u = after[face], v = before[face];
    const Mat3 basis{reference.axes[u], reference.axes[v], outward};
    const Vec3 origin = reference.centre + outward * entry(reference.half, face);
    const Mat3 axes = transpose(basis) * incident.axes;
    const int k = place_of_greatest<3>({std::abs(axes[0].z), std::abs(axes[1].z), std::abs(axes[2].z)});
    const Vec3 middle =
        (incident.centre - origin) * basis - axes[k] * std::copysign(entry(incident.half, k), axes[k].z);
    const Vec3 p = axes[after[k]] * entry(incident.half, after[k]),
               q = axes[before[k]] * entry(incident.half, before[k]);

    Polygon polygon;
    polygon.count = 4;
    std::ranges::copy(std::array{middle + p + q, middle + p - q, middle - p - q, middle - p + q},
                      polygon.points.begin());
    // A hair of slack keeps the corners of faces that line up exactly from being cut into slivers.
    const double slack = 1e-9 * std::min(entry(reference.half, u), entry(reference.half, v));
    const std::array limits{entry(reference.half, u) + slack, entry(reference.half, v) + slack};
    const Vec3 extent = magnitudes(p) + magnitudes(q), high = middle + extent, low = extent - middle;
    for (unsigned sides = static_cast<unsigned>(high.x > limits[0]) | static_cast<unsigned>(high.y > limits[1]) << 1U |
                          static_cast<unsigned>(low.x > limits[0]) << 2U |
                          static_cast<unsigned>(low.y > limits[1]) << 3U;
         sides != 0; sides &= sides - 1) {
        const int side = std::countr_zero(sides);
        clip(polygon, side & 1, 1 - (side & 2), limits[side & 1]);
    }
    int low_enough = 0;
    for (int n = 0; n < polygon.count; ++n) {
        const Vec3 at = polygon.points[low_enough] = polygon.points[n];
        low_enough += static_cast<int>(at.z <= margin);
    }
    polygon.count = low_enough;
    const auto first = polygon.points.begin();
    if (polygon.count > 4)
        keep_four(polygon, 1e-7);
    for (int n = 0; n < polygon.count; ++n) {
        const Vec3& at = polygon.points[n];
        if (std::none_of(first, first + n,
                         [&](const Vec3& other) { return length_squared(other - at) <= slack * slack; }))
            out.emplace_back() = {origin + basis * Vec3{at.x, at.y, 0.5 * at.z}, outward * sign, at.z};
    }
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

} // namespace

void box_box_contacts(const Placed& first, const Placed& second, double margin, std::vector<Contact>& out) {
    const Vec3& origin = first.pose.position;
    const Frame a(first, origin), b(second, origin);
    const auto best = best_axes(a, b, margin);
    if (!best)
        return;
    // A face gives several points and a steady normal, so it wins every close call.
    const double doubt = 1e-5 * least_half(a, b);
    const bool of_b = best->face_b.separation > best->face_a.separation + doubt;
    const Axis &face = of_b ? best->face_b : best->face_a, &edges = best->edges;
    const bool crossing = edges.separation > face.separation + doubt;
    const std::size_t start = out.size();
    if (!crossing || dot(edges.normal, face.normal) > 0.995) {
        const std::array boxes{&a, &b, &a};
        const double sign = 1 - 2 * static_cast<int>(of_b);
        face_contacts(*boxes[of_b], *boxes[1 + of_b], std::max(face.edge_a, face.edge_b), face.normal * sign, sign,
                      margin, out);
    }
    if (crossing && out.size() == start) {
        const auto [on_a, on_b] = edge_points(a, b, edges);
        if (edges.separation <= 0 || length(on_b - on_a) <= margin + doubt)
            out.emplace_back() = {0.5 * (on_a + on_b), edges.normal, edges.separation};
    }
    for (std::size_t k = start; k < out.size(); ++k)
        out[k].point += origin;
}

std::optional<Contact> box_box_nearest(const Placed& first, const Placed& second, double limit) {
    const Vec3& origin = first.pose.position;
    const Frame a(first, origin), b(second, origin);
    const auto best = best_axes(a, b, limit);
    if (!best)
        return std::nullopt;
    const double noise = 1e-9 * least_half(a, b);
    Axis axis = best->face_b.separation > best->face_a.separation ? best->face_b : best->face_a;
    if (best->edges.separation > axis.separation + noise)
        axis = best->edges;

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
    return Contact{origin + 0.5 * (points[0] + points[1]), axis.normal, axis.separation};
}

} // namespace carom
