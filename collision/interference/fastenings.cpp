#include "collision/interference/fastenings.h"

#include "collision/interference/directions.h"
#include "collision/interference/overlap.h"
#include "collision/interference/swept_part.h"

#include <algorithm>

namespace carom {
namespace {

/// No thread or press fit is deeper than this share of the width of the narrower part.
constexpr double deepest_fit = 0.2;
/// A bolt that is modelled plain, in a hole of the tapping size, overlaps it by more than this share of its radius.
constexpr double shallowest_thread = 0.1;

/// Two parts, ready for tests along one line.
struct AxialPair {
    SweptPart first, second;
    double tolerance;

    AxialPair(const PreparedPart& a, const PreparedPart& b, const Vec3& axis, double tolerance_used)
        : first(a, frame_along(axis), tolerance_used), second(b, frame_along(axis), tolerance_used),
          tolerance(tolerance_used) {}

    bool blocks_both_ways(double depth) const {
        return collides(first, second, depth) && collides(second, first, depth);
    }

    /// The least tolerance, to within a tenth, at which the first part passes; infinite if that is no mere fit.
    double obstruction(bool forwards) const {
        const auto blocked = [&](double depth) {
            return forwards ? collides(first, second, depth) : collides(second, first, depth);
        };
        const Vec3 width = glm::min(first.box.size(), second.box.size());
        double low = tolerance, high = std::max(tolerance, deepest_fit * std::min(width.x, width.y));
        if (blocked(high))
            return infinity;
        if (!blocked(low))
            return low;
        while (high > 1.1 * low) {
            const double middle = std::sqrt(low * high);
            (blocked(middle) ? low : high) = middle;
        }
        return high;
    }
};

bool is_smaller(const PreparedPart& a, const PreparedPart& b) {
    return length(a.tree.bounds().size()) < length(b.tree.bounds().size());
}

std::vector<Vec3> likely_axes(const PreparedPart& part, std::size_t count) {
    std::vector<Vec3> axes;
    for (const Heading& heading : headings_of(*part.mesh))
        if (axes.size() < count)
            axes.push_back(heading.direction);
    return axes;
}

/// It lies on the axis of a part that has one, however the part is tilted.
Vec3 centre_of_surface(const PreparedPart& part) {
    Vec3 sum{0};
    double total = 0;
    for (std::size_t index = 0; index < part.mesh->triangles.size(); ++index) {
        const Triangle t = part.mesh->corners(index);
        sum += length(area_normal(t)) * (t[0] + t[1] + t[2]);
        total += length(area_normal(t));
    }
    return sum / (3 * total);
}

/// The radius of the overlap, if it goes round the axis of one of the parts.
std::optional<double> ring_radius(const PreparedPart& a, const PreparedPart& b, const Overlap& overlap,
                                  const Vec3& axis) {
    for (const Vec3& centre : {centre_of_surface(a), centre_of_surface(b)}) {
        const double radius = length(cross(axis, overlap.point - centre));
        // Facets and keyways interrupt the ring, so each quarter is sampled at steps that match no regular polygon.
        const auto overlaps_in_quarter = [&](int quarter) {
            for (int step = -4; step <= 4; ++step) {
                const Quat turn = from_rotation_vector((0.5 * pi * quarter + 0.17 * step) * axis);
                const Vec3 point = centre + turn * (overlap.point - centre);
                const double in_a = depth_in(a, point), in_b = depth_in(b, point);
                if (std::min(in_a, in_b) > -overlap.depth && in_a + in_b > 0.25 * overlap.depth)
                    return true;
            }
            return false;
        };
        if (radius > overlap.depth && overlaps_in_quarter(1) && overlaps_in_quarter(2) && overlaps_in_quarter(3))
            return radius;
    }
    return std::nullopt;
}

/// On the flanks of a thread, normals lean round the axis as they lean along it, and always with the same hand.
bool is_helical(const PreparedPart& part, const Vec3& axis) {
    const Vec3 centre = centre_of_surface(part);
    double handed = 0, either_hand = 0, total = 0;
    for (std::size_t index = 0; index < part.mesh->triangles.size(); ++index) {
        const Triangle t = part.mesh->corners(index);
        const Vec3 normal = area_normal(t), round = cross(axis, (t[0] + t[1] + t[2]) / 3.0 - centre);
        if (const double scale = length(normal) * length(round); scale > 0) {
            const double twist = dot(normal, axis) * dot(normal, round) / scale;
            handed += twist;
            either_hand += std::abs(twist);
            total += length(normal);
        }
    }
    return std::abs(handed) > 0.5 * either_hand && either_hand > 1e-3 * total;
}

/// Whether the parts hold each other on every side of the axis, as a shaft and its bore do.
bool is_surrounded(const PreparedPart& a, const PreparedPart& b, const Vec3& axis, double depth, double tolerance) {
    const Vec3 across = perpendicular(axis);
    return AxialPair{a, b, across, tolerance}.blocks_both_ways(depth) &&
           AxialPair{a, b, cross(axis, across), tolerance}.blocks_both_ways(depth);
}

} // namespace

Vec3 find_fastening_axis(const PreparedPart& first, const PreparedPart& second, double tolerance) {
    const bool first_is_smaller = is_smaller(first, second);
    std::vector<Vec3> axes = likely_axes(first_is_smaller ? first : second, 4);
    for (const Vec3& axis : likely_axes(first_is_smaller ? second : first, 3))
        axes.push_back(axis);

    Vec3 best = axes.empty() ? Vec3{0, 0, 1} : axes.front();
    double least = infinity;
    for (const Vec3& axis : axes) {
        const AxialPair pair{first, second, axis, tolerance};
        if (const double depth = std::min(pair.obstruction(true), pair.obstruction(false)); depth < 0.8 * least) {
            least = depth;
            best = axis;
        }
    }
    return best;
}

std::array<bool, 2> ways_out(const PreparedPart& first, const PreparedPart& second, const Vec3& axis,
                             double tolerance) {
    const AxialPair pair{first, second, axis, tolerance};
    const double forwards = pair.obstruction(true), backwards = pair.obstruction(false);
    return {forwards <= 1.3 * backwards, backwards <= 1.3 * forwards};
}

std::optional<Fastening> suggest_fastening(std::span<const PreparedPart> parts, int first, int second,
                                           const std::optional<Overlap>& overlap, double tolerance) {
    const PreparedPart &a = parts[first], &b = parts[second], &smaller = is_smaller(a, b) ? a : b;
    for (const Vec3& axis : likely_axes(smaller, 3)) {
        const bool helical = is_helical(smaller, axis);
        const std::optional<double> radius = overlap && !helical ? ring_radius(a, b, *overlap, axis) : std::nullopt;
        if (!helical && !radius)
            continue;
        const AxialPair pair{a, b, axis, tolerance};
        const double depth = std::min(pair.obstruction(true), pair.obstruction(false));
        if (depth == infinity || (!helical && depth > 1.5 * overlap->depth + tolerance) ||
            !is_surrounded(a, b, axis, 1.5 * depth, tolerance))
            continue;
        const bool threaded = helical || overlap->depth > shallowest_thread * *radius;
        return Fastening{first, second, threaded ? FasteningKind::thread : FasteningKind::press, axis};
    }
    return std::nullopt;
}

} // namespace carom
