#include "collision/planning/screw_check.h"

#include "collision/base/parallel.h"
#include "collision/interference/skin.h"

#include <algorithm>
#include <bit>

// Under a screwing every point keeps to one helix, which is named by its radius and by the height at which it passes
// the angle zero. Each piece is drawn into a grid of those two, where a cell records the heights between which its
// helices meet the piece. A cell of one piece is clear if some cell within the limit of it is free of the other.

namespace carom::planning {
namespace {

constexpr double most_helix_cells = 4e6;
constexpr std::size_t ring_count = 256;

struct Heights {
    float low = std::numeric_limits<float>::infinity(), high = -std::numeric_limits<float>::infinity();

    void include(double from, double to) {
        low = std::min(low, static_cast<float>(from));
        high = std::max(high, static_cast<float>(to));
    }
    /// Whether these heights, moved by anything from `least` to `most`, meet the others.
    bool meet(const Heights& other, double least, double most) const {
        return low + least <= other.high && other.low <= high + most;
    }
};

/// A piece's triangles in a frame where the leg is a right-handed screwing up the z axis.
std::vector<Triangle> upright(const Placed& placed, const PathLeg& leg, const Vec3& origin) {
    const Mat3 frame = frame_along(normalize(leg.shift));
    const Vec3 mirror{1, leg.turn * dot(leg.shift, leg.axis) > 0 ? 1 : -1, 1};
    std::vector<Triangle> triangles;
    for (std::size_t index = 0; index < placed.piece.mesh.triangles.size(); ++index)
        for (Vec3& corner : triangles.emplace_back(placed.piece.mesh.corners(index)))
            corner = mirror * (frame * (placed.pose.to_world(corner) - origin));
    return triangles;
}

std::pair<double, double> radii_of(const Triangle& t) {
    const Vec3 flat{1, 1, 0};
    const Triangle shadow{flat * t[0], flat * t[1], flat * t[2]};
    return {length(closest_on_triangle(shadow, Vec3{0}).point),
            std::sqrt(std::max({length_squared(shadow[0]), length_squared(shadow[1]), length_squared(shadow[2])}))};
}

/// The radii between which the pieces pass each other's heights by more than the limit. Elsewhere a shift along the
/// axis frees any point.
std::pair<double, double> radii_in_conflict(const std::array<std::vector<Triangle>, 2>& pieces, double widest,
                                            double rise, double limit) {
    const double width = widest / ring_count;
    std::array<std::array<Heights, ring_count>, 2> rings;
    for (std::size_t side = 0; side < 2; ++side) {
        for (const Triangle& t : pieces[side]) {
            const auto [inner, outer] = radii_of(t);
            const Aabb box = bounds_of(t);
            const auto end = std::min(ring_count, static_cast<std::size_t>(outer / width) + 1);
            for (auto ring = static_cast<std::size_t>(inner / width); ring < end; ++ring)
                rings[side][ring].include(box.min.z, box.max.z);
        }
    }
    std::pair<double, double> radii{infinity, 0};
    for (std::size_t ring = 0; ring < ring_count; ++ring)
        if (rings[0][ring].meet(rings[1][ring], 0.9 * limit, rise - 0.9 * limit))
            radii = {std::min(radii.first, width * static_cast<double>(ring)), width * static_cast<double>(ring + 1)};
    return radii;
}

class HelixGrid {
public:
    /// `lead` is the rise of one turn.
    HelixGrid(double inner, double outer, double lead, double wanted_cell)
        : rows(static_cast<int>(std::ceil(lead / wanted_cell))), cell(lead / rows),
          columns(static_cast<int>((outer - inner) / cell) + 1), inner_(inner), slope_(lead / (2 * pi)),
          cells_(static_cast<std::size_t>(rows) * columns) {}

    int rows;
    double cell;
    int columns;
    double work = 0;

    const Heights& at(int column, int row) const { return cells_[index(column, row)]; }

    /// Cuts the triangle until it is straight enough in the grid's coordinates.
    void draw(Triangle t) {
        const auto [least, most] = radii_of(t);
        work += 0.1;
        if (most < inner_ || least > inner_ + cell * columns)
            return;
        const auto side = [&](std::size_t k) { return length_squared(Vec3{1, 1, 0} * (t[(k + 1) % 3] - t[k])); };
        while (side(0) < std::max(side(1), side(2)))
            t = {t[1], t[2], t[0]};
        // Linear interpolation over a triangle errs by at most a sixth of its longest side squared, times the second
        // derivative: 1 / r for the radius, and 1 / r^2 for the angle.
        if (side(0) < least * least && side(0) * std::max(least, slope_) <= 6 * error() * least * least) {
            draw_straight(t);
        } else if (side(0) < cell * cell / 4) {
            const Aabb box = bounds_of(t);
            for (int column = std::max(column_of(least), 0); column <= std::min(column_of(most), columns - 1); ++column)
                for (int row = 0; row < rows; ++row)
                    cells_[index(column, row)].include(box.min.z, box.max.z);
        } else {
            const Vec3 half = (t[0] + t[1]) / 2.0;
            draw({t[0], half, t[2]});
            draw({half, t[1], t[2]});
        }
    }

private:
    double error() const { return 0.4 * cell; }
    int column_of(double radius) const { return static_cast<int>(std::floor((radius - inner_) / cell)); }
    std::size_t index(int column, int row) const {
        return static_cast<std::size_t>(column) * rows + (row % rows + rows) % rows;
    }

    void draw_straight(const Triangle& t) {
        // Each corner becomes its radius, its helix's height at the angle zero, and the rise from there.
        Triangle drawn;
        const double first = std::atan2(t[0].y, t[0].x);
        for (std::size_t k = 0; k < 3; ++k) {
            const double rise = slope_ * (first + std::remainder(std::atan2(t[k].y, t[k].x) - first, 2 * pi));
            drawn[k] = {std::hypot(t[k].x, t[k].y), t[k].z - rise, rise};
        }
        const Aabb box = bounds_of(drawn), real = bounds_of(t);
        const int last = std::min(column_of(box.max.x), columns - 1);
        for (int column = std::max(column_of(box.min.x - error()), 0); column <= last; ++column) {
            const Heights span = span_between(drawn, inner_ + cell * column, inner_ + cell * (column + 1) + error());
            if (span.low > span.high)
                continue;
            const auto top = static_cast<int>(std::floor((span.high + error()) / cell));
            for (auto row = static_cast<int>(std::floor((span.low - error()) / cell)); row <= top; ++row) {
                cells_[index(column, row)].include(std::clamp(cell * row + box.min.z, real.min.z, real.max.z),
                                                   std::clamp(cell * (row + 1) + box.max.z, real.min.z, real.max.z));
                work += 0.01;
            }
        }
    }

    /// The range of y over the part of a triangle that lies between two values of x.
    static Heights span_between(const Triangle& t, double left, double right) {
        Heights span;
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 &a = t[k], &b = t[(k + 1) % 3];
            if (left <= a.x && a.x <= right)
                span.include(a.y, a.y);
            for (const double x : {left, right})
                if ((a.x < x) != (b.x < x)) {
                    const double y = a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
                    span.include(y, y);
                }
        }
        return span;
    }

    double inner_, slope_;
    std::vector<Heights> cells_;
};

/// Whether each cell of the guest, moved by any height from `least` to `most`, has a free cell of the host nearby.
bool finds_room(const HelixGrid& guest, const HelixGrid& host, double least, double most, double limit,
                Effort& effort) {
    const auto reach = static_cast<int>(limit / guest.cell);
    const auto is_near = [&](const std::pair<int, int>& offset) {
        return offset.first * offset.first + offset.second * offset.second <= limit * limit / (guest.cell * guest.cell);
    };
    std::vector<std::pair<int, int>> offsets;
    for (int column = -reach; column <= reach; ++column)
        for (int row = -reach; row <= reach; ++row)
            if (is_near({column, row}))
                offsets.emplace_back(column, row);
    // Coarse to fine, since a deep overlap has very many, and free cells lie together.
    std::ranges::stable_sort(offsets, std::greater{}, [](const std::pair<int, int>& offset) {
        return std::countr_zero(static_cast<unsigned>(offset.first | offset.second));
    });
    std::vector beside(guest.rows, std::pair{0, 0}); // What served in the column before.
    std::pair latest{0, 0};
    for (int column = 0; column < guest.columns; ++column) {
        for (int row = 0; row < guest.rows; ++row) {
            const auto is_free = [&](const std::pair<int, int>& offset) {
                const int other = column + offset.first;
                const double lift = guest.cell * offset.second;
                return other >= 0 && other < host.columns &&
                       !guest.at(column, row).meet(host.at(other, row + offset.second), least + lift, most + lift);
            };
            if (is_free({0, 0}) || is_free(latest))
                continue;
            const std::array likely{beside[row], std::pair{latest.first, latest.second - 1},
                                    std::pair{beside[row].first - 1, beside[row].second}};
            if (const auto near = std::ranges::find_if(
                    likely, [&](const std::pair<int, int>& offset) { return is_near(offset) && is_free(offset); });
                near != likely.end()) {
                latest = beside[row] = *near;
                continue;
            }
            const auto found = std::ranges::find_if(offsets, is_free);
            effort.spend(0.005 * static_cast<double>(found - offsets.begin()));
            if (found == offsets.end())
                return false;
            latest = beside[row] = *found;
        }
    }
    return true;
}

} // namespace

bool screws_clear(const Placed& moving, const Placed& fixed, const PathLeg& leg, const Allowance& allowance,
                  Effort& effort) {
    const double rise = length(leg.shift), turns = std::abs(leg.turn) / (2 * pi);
    if (turns < 0.99 || rise < allowance.tolerance * turns || length(across(leg.shift, leg.axis)) > 1e-9 * rise)
        return false;
    const Vec3 origin = leg.through + dot(fixed.pose.position - leg.through, leg.axis) * leg.axis;
    const std::array pieces{upright(moving, leg, origin), upright(fixed, leg, origin)};
    const double widest = glm::distance(origin, fixed.pose.position) + fixed.piece.radius;
    auto [inner, outer] = radii_in_conflict(pieces, widest, rise, allowance.limit);
    if (inner > outer)
        return true;
    inner = std::max(inner - 1.5 * allowance.limit, 0.0);
    outer += 1.5 * allowance.limit;
    const double lead = rise / turns;
    // A grid takes up a few cells of the room that there is, so only tight threads need a fine one.
    const double finest = std::sqrt((outer - inner) * lead / most_helix_cells);
    for (double cell = allowance.tolerance / 3; cell > std::max(finest, allowance.tolerance / 30); cell /= 2) {
        std::array grids{HelixGrid{inner, outer, lead, cell}, HelixGrid{inner, outer, lead, cell}};
        parallel_for(2, [&](std::size_t side) {
            for (const Triangle& triangle : pieces[side])
                if (!effort.cancelled())
                    grids[side].draw(triangle);
        });
        effort.spend(grids[0].work + grids[1].work + 0.05 * grids[0].rows * grids[0].columns);
        if (finds_room(grids[0], grids[1], 0, rise, allowance.limit, effort) &&
            finds_room(grids[1], grids[0], -rise, 0, allowance.limit, effort))
            return true;
    }
    return false;
}

} // namespace carom::planning
