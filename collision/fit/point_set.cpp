#include "collision/fit/point_set.h"

#include <algorithm>
#include <bit>

namespace carom::inline fit {
namespace {

constexpr std::size_t bucket_size = 12;

/// Points filed by the cube of a grid that they lie in. Cubes may share a chain, which costs only time.
class PointHash {
public:
    PointHash(std::size_t capacity, double spacing) : spacing_(spacing), heads_(std::bit_ceil(2 * capacity), none) {}

    /// Cubes are two spacings wide, so the eight round the nearest corner hold every point within one spacing.
    bool has_point_near(const Vec3& point) const {
        const Vec3 low = floor(point / (2 * spacing_) - 0.5);
        for (int k = 0; k < 8; ++k)
            for (auto i = heads_[slot(low + Vec3(k % 2, (k / 2) & 1, k >> 2))]; i != none; i = next_[i])
                if (length_squared(points[i] - point) < spacing_ * spacing_)
                    return true;
        return false;
    }
    void add(const Vec3& point) {
        std::uint32_t& head = heads_[slot(floor(point / (2 * spacing_)))];
        next_.push_back(head);
        head = static_cast<std::uint32_t>(points.size());
        points.push_back(point);
    }

    std::vector<Vec3> points;

private:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    std::size_t slot(const Vec3& cube) const {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis)
            hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(cube[axis] + 0.5)) * 0x9e3779b97f4a7c15U, 21);
        return ((hash * 0x9e3779b97f4a7c15U) >> 32U) & (heads_.size() - 1);
    }

    double spacing_;
    std::vector<std::uint32_t> heads_, next_;
};

} // namespace

PointSpread spread_of(std::span<const Vec3> points) {
    PointSpread spread;
    const double share = 1.0 / static_cast<double>(std::max<std::size_t>(points.size(), 1));
    for (const Vec3& point : points)
        spread.centre += point * share;
    Mat3 covariance{0};
    for (const Vec3& point : points) {
        const Vec3 offset = point - spread.centre;
        covariance += Mat3{offset * offset.x, offset * offset.y, offset * offset.z};
    }
    const PrincipalAxes principal = principal_axes(covariance * share);
    const Mat3 axes = mat3_cast(principal.axes);
    std::array order{0, 1, 2};
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return principal.values[a] > principal.values[b]; });
    for (int k = 0; k < 3; ++k)
        spread.variances[k] = std::max(principal.values[order[k]], 0.0);
    spread.axes = {axes[order[0]], axes[order[1]], cross(axes[order[0]], axes[order[1]])};
    return spread;
}

std::vector<Vec3> thinned(std::span<const Vec3> points, double spacing) {
    PointHash kept(points.size(), spacing);
    for (const Vec3& point : points)
        if (!kept.has_point_near(point))
            kept.add(point);
    return std::move(kept.points);
}

struct PointTree::Search {
    Vec3 point;
    std::size_t count;
    std::vector<Neighbour> found; ///< Cut back to the nearest `count` whenever it holds twice as many.
    double limit = infinity;

    void trim() {
        std::nth_element(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(count) - 1, found.end());
        found.resize(count);
        limit = found.back().distance_squared;
    }
    void offer(const Entry& entry) {
        const double square = length_squared(entry.point - point);
        if (square >= limit)
            return;
        found.push_back({square, entry.index});
        if (found.size() == (limit == infinity ? count : 2 * count))
            trim();
    }
    void visit(std::span<const Entry> range) {
        if (range.size() <= bucket_size) {
            for (const Entry& entry : range)
                offer(entry);
            return;
        }
        const std::size_t middle = range.size() / 2;
        const double gap = point[range[middle].axis] - range[middle].point[range[middle].axis];
        visit(gap < 0 ? range.first(middle) : range.subspan(middle + 1));
        offer(range[middle]);
        if (gap * gap < limit)
            visit(gap < 0 ? range.subspan(middle + 1) : range.first(middle));
    }
};

PointTree::PointTree(std::span<const Vec3> points) {
    entries_.reserve(points.size());
    for (std::uint32_t index = 0; index < points.size(); ++index)
        entries_.push_back({points[index], index, 0});
    arrange(entries_);
}

void PointTree::arrange(std::span<Entry> range) {
    if (range.size() <= bucket_size)
        return;
    Aabb box;
    for (const Entry& entry : range)
        box.include(entry.point);
    const Vec3 size = box.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t middle = range.size() / 2;
    std::nth_element(range.begin(), range.begin() + static_cast<std::ptrdiff_t>(middle), range.end(),
                     [axis](const Entry& a, const Entry& b) { return a.point[axis] < b.point[axis]; });
    range[middle].axis = axis;
    arrange(range.first(middle));
    arrange(range.subspan(middle + 1));
}

std::vector<PointTree::Neighbour> PointTree::nearest(const Vec3& point, std::size_t count) const {
    Search search{point, count, {}};
    search.found.reserve(2 * count);
    search.visit(entries_);
    if (search.found.size() > count)
        search.trim();
    std::sort(search.found.begin(), search.found.end());
    return std::move(search.found);
}

} // namespace carom::inline fit
