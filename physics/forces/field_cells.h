#pragma once

#include "physics/forces/field_kernel.h"
#include "physics/forces/mutual.h"

namespace carom::physics {

/// Sources sorted into a tree, in which a cell has up to eight children and a leaf as many points. Lengths and weights
/// are in the tree's own units, in which none is over one.
struct FieldCells {
    struct Point {
        Vec3 position;
        float weight, core;
        float mobility; ///< Times a weight over a distance cubed, it gives the square of a rate in the world's units.
        std::uint32_t source;
    };

    explicit FieldCells(std::span<const Source> sources);
    FieldCells(const FieldCells&) = delete;
    FieldCells& operator=(const FieldCells&) = delete;

    double length = 0, weight = 0; ///< The units.
    std::vector<Point> points;
    std::vector<FieldPoint> in_leaves; ///< The same, as their leaves hold them.
    std::vector<FieldCell> cells;      ///< Level by level, from the leaves to the root.
    std::vector<std::uint32_t> level_starts;
};

} // namespace carom::physics
