#include "collision/solid/meshing/marching.h"

#include "collision/base/disjoint_sets.h"

#include <glm/ext/vector_uint3_sized.hpp>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

namespace carom::solids {
namespace {

using Block = Sampling::Block;

// A corner of a cell has a bit for each axis. An edge is 3 * (its lower corner) + its axis.
constexpr std::size_t edge_numbers = 24;
constexpr std::uint32_t none = ~std::uint32_t{0};

/// The corners of each face, anticlockwise when seen from outside the cell.
constexpr unsigned faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

glm::ivec3 offset_of(unsigned corner) {
    return {corner & 1U, corner >> 1U & 1U, corner >> 2U};
}

unsigned edge_between(unsigned a, unsigned b) {
    return 3 * (a & b) + ((a ^ b) >> 1U);
}

bool share_a_face(unsigned a, unsigned b) {
    const unsigned free_axes = 1U << a % 3 | 1U << b % 3 | (a / 3 ^ b / 3);
    return free_axes != 7;
}

class Marcher {
public:
    Marcher(const Implicit& implicit, const Sampling& sampling) : implicit_(implicit), sampling_(sampling) {
        shared_vertices_.reserve(16 * sampling.blocks.size());
    }

    void add(const Block& block) {
        block_ = &block;
        block_vertices_.fill(none);
        for (std::size_t k = 0; k < block.values.size(); ++k) {
            cell_ = Block::node(k);
            if (std::max({cell_.x, cell_.y, cell_.z}) == Sampling::block_cells)
                continue;
            unsigned inside = 0;
            for (unsigned corner = 0; corner < 8; ++corner)
                inside |= static_cast<unsigned>(block.inside(cell_ + offset_of(corner))) << corner;
            if (inside != 0 && inside != 255)
                add_cell(inside);
        }
    }

    Contour contour;

private:
    std::uint32_t vertex_on(unsigned edge) {
        const glm::ivec3 low = cell_ + offset_of(edge / 3);
        std::uint32_t& vertex = block_vertices_[3 * Block::index(low) + edge % 3];
        if (vertex != none)
            return vertex;
        const glm::u64vec3 node{block_->first + low};
        const std::uint64_t key = node.x << 42U | node.y << 22U | node.z << 2U | edge % 3;
        const auto [entry, is_new] = shared_vertices_.try_emplace(key, contour.points.size());
        if (is_new)
            add_crossing(low, low + offset_of(1U << edge % 3));
        return vertex = entry->second;
    }

    void add_crossing(glm::ivec3 in, glm::ivec3 out) {
        if (block_->inside(out))
            std::swap(in, out);
        const double below = block_->values[Block::index(in)], above = block_->values[Block::index(out)];
        const double guess = std::isfinite(below - above) ? below / (below - above) : 0.5;
        contour.points.push_back(
            implicit_.crossing(sampling_.position(block_->first + in), sampling_.position(block_->first + out), guess));
    }

    /// Whether the two inside corners of a face, which are diagonally opposite, are joined across it.
    bool joined_across(const std::array<unsigned, 4>& edges) {
        std::array<std::uint32_t, 4> vertices{};
        std::ranges::transform(edges, vertices.begin(), [&](unsigned edge) { return vertex_on(edge); });
        std::ranges::sort(vertices); // Both cells must round alike.
        Vec3 middle{0};
        for (const std::uint32_t vertex : vertices)
            middle += 0.25 * contour.points[vertex].position;
        return implicit_.inside(middle);
    }

    void add_cell(unsigned inside) {
        // On each face the contour runs from an edge that enters the solid to one that leaves it.
        std::array<unsigned, edge_numbers> next{};
        next.fill(none);
        for (const auto& face : faces) {
            const auto in = [&](unsigned k) { return (inside >> face[k % 4] & 1U) != 0; };
            std::array<unsigned, 4> edges{};
            for (unsigned k = 0; k < 4; ++k)
                edges[k] = edge_between(face[k], face[(k + 1) % 4]);
            const bool joined = in(0) == in(2) && in(1) == in(3) && in(0) != in(1) && joined_across(edges);
            for (unsigned k = 0; k < 4; ++k) {
                if (in(k) || !in(k + 1))
                    continue;
                unsigned leaving = joined ? k + 3 : k + 1;
                while (in(leaving + 1))
                    ++leaving;
                next[edges[k]] = edges[leaving % 4];
            }
        }
        for (unsigned start = 0; start < edge_numbers; ++start) {
            std::array<unsigned, 12> loop{};
            std::size_t count = 0;
            for (unsigned edge = start; next[edge] != none; edge = std::exchange(next[edge], none))
                loop[count++] = edge;
            if (count > 0)
                add_loop(std::span{loop}.first(count));
        }
    }

    void add_loop(std::span<const unsigned> loop) {
        const std::size_t count = loop.size();
        const auto vertex = [&](std::size_t k) { return vertex_on(loop[k % count]); };
        for (std::size_t apex = 0; apex < count; ++apex) {
            // A diagonal that lies in a face might be chosen by the cell beyond it too.
            bool clear = true;
            for (std::size_t k = 2; k + 1 < count; ++k)
                clear = clear && !share_a_face(loop[apex], loop[(apex + k) % count]);
            if (!clear)
                continue;
            for (std::size_t k = 1; k + 1 < count; ++k)
                contour.triangles.push_back({vertex(apex), vertex(apex + k), vertex(apex + k + 1)});
            return;
        }
        Vec3 middle{0}, normal{1e-9, 0, 0};
        for (std::size_t k = 0; k < count; ++k) {
            const std::uint32_t index = vertex(k);
            middle += contour.points[index].position / static_cast<double>(count);
            normal += contour.points[index].normal;
        }
        const SurfacePoint hub = implicit_.project(middle, normalize(normal), length(sampling_.cell))
                                     .value_or(SurfacePoint{middle, normalize(normal)});
        for (std::size_t k = 0; k < count; ++k)
            contour.triangles.push_back({static_cast<std::uint32_t>(contour.points.size()), vertex(k), vertex(k + 1)});
        contour.points.push_back(hub);
    }

    const Implicit& implicit_;
    const Sampling& sampling_;
    const Block* block_ = nullptr;
    glm::ivec3 cell_{0};
    std::array<std::uint32_t, 3 * std::tuple_size_v<decltype(Block::values)>> block_vertices_{};
    std::unordered_map<std::uint64_t, std::uint32_t> shared_vertices_;
};

/// Removes the pieces round a node or two, which a sharp tip or edge leaves beyond its resolved part.
void drop_specks(Contour& contour) {
    constexpr std::uint32_t least_points = 15;
    DisjointSets pieces(contour.points.size());
    for (const auto& [a, b, c] : contour.triangles) {
        pieces.join(a, b);
        pieces.join(a, c);
    }
    std::vector<std::uint32_t> sizes(contour.points.size());
    for (std::uint32_t point = 0; point < sizes.size(); ++point)
        ++sizes[pieces.find(point)];
    std::erase_if(contour.triangles,
                  [&](const auto& corners) { return sizes[pieces.find(corners[0])] < least_points; });
}

} // namespace

Contour march(const Implicit& implicit, const Sampling& sampling, Progress& progress) {
    Marcher marcher(implicit, sampling);
    for (std::size_t k = 0; k < sampling.blocks.size(); ++k) {
        progress.report(static_cast<double>(k) / static_cast<double>(sampling.blocks.size()));
        marcher.add(sampling.blocks[k]);
    }
    drop_specks(marcher.contour);
    return std::move(marcher.contour);
}

} // namespace carom::solids
