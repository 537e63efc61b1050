#pragma once

#include "collision/solid/meshing/implicit.h"

#include <carom/progress.h>

#include <string>

namespace carom::solids {

/// A formula's values on the part of a regular grid that its surface passes through.
struct Sampling {
    static constexpr int block_cells = 4, block_nodes = block_cells + 1;

    /// A cube of cells with nodes both inside and outside.
    struct Block {
        glm::ivec3 first; ///< The grid index of its lowest node.
        std::array<double, block_nodes * block_nodes * block_nodes> values;

        static std::size_t index(const glm::ivec3& node) {
            return static_cast<std::size_t>((node.z * block_nodes + node.y) * block_nodes + node.x);
        }
        static glm::ivec3 node(std::size_t index) {
            const auto k = static_cast<int>(index);
            return {k % block_nodes, k / block_nodes % block_nodes, k / block_nodes / block_nodes};
        }
        bool inside(const glm::ivec3& node) const { return values[index(node)] <= 0; }
    };

    Vec3 origin{0};
    Vec3 cell{0}; ///< The edges of a cell.
    std::vector<Block> blocks;
    std::string warning;

    Vec3 position(const glm::ivec3& node) const { return origin + cell * Vec3{node}; }
};

/// Samples on a grid that is fine enough for the solid's thin parts. Throws Error if there is no solid, or if much
/// of it is too thin for the finest grid allowed.
Sampling sample_surface(const Implicit& implicit, Progress& progress);

} // namespace carom::solids
