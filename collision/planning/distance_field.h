#pragma once

#include "collision/planning/piece.h"

#include <glm/ext/vector_int3.hpp>

#include <atomic>

namespace carom::planning {

/// A piece's signed distance on a grid, worked out where it is first asked for. Any thread may ask.
class DistanceField {
public:
    DistanceField(const Piece& piece, double most_nodes);

    /// False only if the surface is further than `reach` from the point, as far as the grid can tell.
    bool may_be_within(const Vec3& point, double reach) const;
    /// Interpolated, with a gradient of any length. Infinite beyond the grid, which reaches a few cells past the piece.
    Piece::Distance at(const Vec3& point) const;

private:
    struct Grid {
        Grid(const Aabb& box, double spacing);

        Vec3 origin;
        double cell, cells_per_length;
        glm::ivec3 size;
        mutable std::vector<std::atomic<float>> values; ///< Zero where not yet known.
    };

    /// In cells of the fine grid.
    float node(const Grid& grid, int index) const {
        const float value = grid.values[index].load(std::memory_order_relaxed);
        return value != 0 ? value : fill(grid, index);
    }
    float fill(const Grid& grid, int index) const;

    const Piece& piece_;
    Aabb bounds_;
    Grid fine_, coarse_;
};

} // namespace carom::planning
