#pragma once

#include <carom/math.h>

#include <cstdint>
#include <span>
#include <vector>

namespace carom::inline fit {

/// The principal axes of the covariance of some points.
struct PointSpread {
    Vec3 centre{0};
    Vec3 variances{0}; ///< Largest first.
    Mat3 axes{1};      ///< A column for each variance; right-handed.
};

PointSpread spread_of(std::span<const Vec3> points);

/// The points that remain when, in order, each one nearer than `spacing` to one already kept is dropped.
std::vector<Vec3> thinned(std::span<const Vec3> points, double spacing);

/// Finds nearest neighbours. A TriangleTree of the points takes a third longer over the 24 nearest of each of 50,000.
class PointTree {
public:
    struct Neighbour {
        double distance_squared;
        std::uint32_t index;

        auto operator<=>(const Neighbour&) const = default;
    };

    explicit PointTree(std::span<const Vec3> points);

    /// The `count` points nearest to `point`, nearest first.
    std::vector<Neighbour> nearest(const Vec3& point, std::size_t count) const;

private:
    /// A k-d tree held in place: the middle entry of each range parts the rest along its axis.
    struct Entry {
        Vec3 point;
        std::uint32_t index;
        int axis;
    };
    struct Search;

    static void arrange(std::span<Entry> range);

    std::vector<Entry> entries_;
};

} // namespace carom::inline fit
