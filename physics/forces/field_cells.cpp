#include "physics/forces/field_cells.h"

#include "collision/base/parallel.h"
#include "physics/state/halving.h"

namespace carom::physics {
namespace {

constexpr std::size_t points_at_a_time = 1024;

/// Sorts so that every aligned run of 8, 64, 512... lies close together.
void sort_into_cells(std::span<SpaceItem> items) {
    if (items.size() <= field_lanes)
        return;
    std::size_t unit = field_lanes;
    while (unit * field_lanes < items.size())
        unit *= field_lanes;
    const std::size_t middle = (items.size() + unit - 1) / unit / 2 * unit;
    halve_in_space(items, middle);
    const auto half = [&](std::size_t second) {
        sort_into_cells(second != 0 ? items.subspan(middle) : items.first(middle));
    };
    if (items.size() > 2 * points_at_a_time)
        return parallel_for(2, half);
    half(0);
    half(1);
}

FieldCell measure_cell(std::span<const FieldCells::Point> points) {
    FieldCell cell;
    double sizes = 0;
    for (const FieldCells::Point& point : points) {
        cell.centre += (point.position - points[0].position) * double{std::abs(point.weight)};
        sizes += std::abs(point.weight);
        cell.heaviest = std::max(cell.heaviest, std::abs(point.weight));
        cell.mobility = std::max(cell.mobility, point.mobility);
    }
    cell.centre = points[0].position + (sizes > 0 ? cell.centre / sizes : Vec3{0});
    double weight = 0, radius = 0;
    Vec3 dipole{0}, diagonal{0}, skew{0};
    for (const FieldCells::Point& point : points) {
        const Vec3 s = point.position - cell.centre, moment = s * double{point.weight};
        weight += point.weight;
        dipole += moment;
        diagonal += moment * s;
        skew += Vec3{moment.y * s.z, moment.z * s.x, moment.x * s.y};
        radius = std::max(radius, length(s) + point.core);
    }
    diagonal = 1.5 * diagonal - 0.5 * (diagonal.x + diagonal.y + diagonal.z);
    skew *= 1.5;
    cell.radius = static_cast<float>(radius);
    cell.moments = {static_cast<float>(weight), dipole, diagonal, skew};
    cell.strength = static_cast<float>(std::max({std::abs(weight), double{cell.heaviest}, length(dipole) / radius,
                                                 (length(diagonal) + length(skew)) / (2 * radius * radius)}));
    return cell;
}

} // namespace

FieldCells::FieldCells(std::span<const Source> sources) : points(sources.size()), in_leaves(sources.size()) {
    Aabb box;
    for (const Source& source : sources) {
        box.include(source.position);
        weight = std::max(weight, std::abs(source.weight));
    }
    length = std::max(glm::length(box.size()), sources[0].core);
    const Vec3 origin = box.centre();
    const double scale = 1 / length, per_mobility = weight * scale * scale * scale;
    std::vector<SpaceItem> items(sources.size());
    for (std::uint32_t k = 0; k < items.size(); ++k)
        items[k] = {(sources[k].position - origin) * scale, k, 0};
    sort_into_cells(items);
    parallel_ranges(items.size(), points_at_a_time, [&](std::size_t begin, std::size_t end) {
        for (std::size_t k = begin; k < end; ++k) {
            const Source& source = sources[items[k].index];
            points[k] = {(source.position - origin) * scale, static_cast<float>(source.weight / weight),
                         std::max(static_cast<float>(source.core * scale), 1e-9F),
                         static_cast<float>(source.mobility * per_mobility), items[k].index};
        }
    });

    level_starts.push_back(0);
    auto children = static_cast<std::uint32_t>(points.size());
    for (std::size_t run = field_lanes, first_child = 0; children > 1; run *= field_lanes) {
        const std::uint32_t start = level_starts.back(), count = (children + field_lanes - 1) / field_lanes;
        cells.resize(start + count);
        parallel_ranges(count, 1 + points_at_a_time / run, [&](std::size_t begin, std::size_t end) {
            for (std::size_t k = begin; k < end; ++k) {
                const auto own = std::span{points}.subspan(k * run, std::min(run, points.size() - k * run));
                FieldCell& cell = cells[start + k] = measure_cell(own);
                cell.first = static_cast<std::uint32_t>(first_child + k * field_lanes);
                cell.count = std::min(field_lanes, children - static_cast<std::uint32_t>(k) * field_lanes);
                cell.points = start == 0 ? &in_leaves[cell.first] : nullptr;
                for (std::size_t n = 0; n < own.size() && start == 0; ++n)
                    in_leaves[cell.first + n] = {own[n].position - cell.centre, own[n].weight, own[n].core};
            }
        });
        level_starts.push_back(start + count);
        first_child = start;
        children = count;
    }
}

} // namespace carom::physics
