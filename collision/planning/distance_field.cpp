#include "collision/planning/distance_field.h"

#include <algorithm>

namespace carom::planning {
namespace {

constexpr double padding_cells = 5, coarse_cells = 3;

double cell_for(const Aabb& box, double most_nodes) {
    double cell = length(box.size()) / 600;
    for (int pass = 0; pass < 4; ++pass) {
        const Vec3 size = box.size() + 2 * padding_cells * cell;
        cell = std::max(cell, std::cbrt(size.x * size.y * size.z / most_nodes));
    }
    return cell;
}

} // namespace

DistanceField::Grid::Grid(const Aabb& box, double spacing)
    : origin(box.min), cell(spacing), cells_per_length(1 / spacing), size(box.size() / spacing + 2.0),
      values(static_cast<std::size_t>(size.x) * size.y * size.z) {}

DistanceField::DistanceField(const Piece& piece, double most_nodes)
    : piece_(piece), bounds_(piece.tree().bounds()),
      fine_(bounds_.grown(padding_cells * cell_for(bounds_, most_nodes)), cell_for(bounds_, most_nodes)),
      coarse_(bounds_, coarse_cells * fine_.cell) {}

float DistanceField::fill(const Grid& grid, int index) const {
    const Vec3 at{index % grid.size.x, index / grid.size.x % grid.size.y, index / grid.size.x / grid.size.y};
    const auto exact = static_cast<float>(piece_.distance(grid.origin + grid.cell * at).value / fine_.cell);
    const float value = exact == 0 ? 1e-20F : exact;
    grid.values[index].store(value, std::memory_order_relaxed);
    return value;
}

bool DistanceField::may_be_within(const Vec3& point, double reach) const {
    const Vec3 inside = clamp(point, bounds_.min, bounds_.max);
    const double beyond = length_squared(point - inside);
    if (beyond > reach * reach)
        return false;
    const Vec3 place = (inside - coarse_.origin) * coarse_.cells_per_length;
    const glm::ivec3 near{place + 0.5};
    const double coarse = fine_.cell * node(coarse_, (near.z * coarse_.size.y + near.y) * coarse_.size.x + near.x);
    const double offset = coarse_.cell * glm::distance(place, Vec3{near});
    if (const double least = coarse - offset; least > 0 && least * least + beyond > reach * reach)
        return false;
    if (reach > 3 * coarse_.cell || beyond > 0 || coarse + offset < reach)
        return true;
    return at(point).value <= reach + 0.25 * fine_.cell;
}

Piece::Distance DistanceField::at(const Vec3& point) const {
    const Vec3 place = (point - fine_.origin) * fine_.cells_per_length;
    const glm::ivec3& size = fine_.size;
    if (!(std::min({place.x, place.y, place.z}) >= 0 && place.x < size.x - 1 && place.y < size.y - 1 &&
          place.z < size.z - 1))
        return {infinity};
    const glm::ivec3 low{place};
    const Vec3 share = place - Vec3{low};
    const int first = (low.z * size.y + low.y) * size.x + low.x;
    double slope = 0;
    const auto along_x = [&](int index) {
        const double from = node(fine_, index), rise = node(fine_, index + 1) - from;
        slope += rise;
        return from + share.x * rise;
    };
    const double a = along_x(first), b = along_x(first + size.x);
    const double c = along_x(first + size.x * size.y), d = along_x(first + size.x * size.y + size.x);
    const double below = a + share.y * (b - a), above = c + share.y * (d - c);
    return {fine_.cell * (below + share.z * (above - below)), {slope / 4, (b - a + d - c) / 2, above - below}};
}

} // namespace carom::planning
