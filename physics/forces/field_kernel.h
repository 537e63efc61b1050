#pragma once

#include <carom/math.h>

#include <glm/ext/vector_float3.hpp>

#include <array>
#include <cstdint>
#include <span>

// The arithmetic of the field's tree, for eight neighbouring cells or points at a time. The potential of a source is
// its weight over its distance, and the pull is the gradient of that.
namespace carom::physics {

inline constexpr std::uint32_t field_lanes = 8;

struct alignas(32) FieldValues : std::array<float, field_lanes> {};

struct FieldTargets {
    Vec3 origin; ///< A point among them. Positions are measured from it, so floats serve.
    std::array<FieldValues, 3> position;
    FieldValues radius;    ///< With the cores; of a point, its core.
    FieldValues urgency;   ///< A source is too near if its weight times this is over the cube of its clearance.
    FieldValues tolerance; ///< The error in the pull that one cell may cause.
};

/// Of a cell, about its centre.
struct Multipole {
    float weight;
    glm::vec3 dipole;
    /// The sums of w (3 s s - |s|^2) / 2 over weights w at offsets s: xx, yy, zz, and then yz, zx, xy.
    glm::vec3 diagonal, skew;
};

struct FieldPoint {
    glm::vec3 position; ///< From its leaf's centre.
    float weight, core;
};

struct FieldCell {
    Vec3 centre{0}; ///< Of the sizes of its weights.
    float radius = 0;
    float strength = 0; ///< A weight that bounds its moments.
    float heaviest = 0, mobility = 0;
    Multipole moments{};
    std::uint32_t first = 0, count = 0; ///< Its children, or its points.
    const FieldPoint* points = nullptr; ///< Of a leaf.
};

/// A cell as the targets see it.
struct SeenCell {
    const FieldCell* cell;
    std::uint8_t lanes;      ///< A bit for each target that it is to act on.
    std::uint8_t far, wider; ///< Those for which its moments will do, and those that it is wider than.
    std::uint8_t leaf;       ///< One or zero.
    glm::vec3 position;

    SeenCell() = default;
    SeenCell(const FieldCell* seen, unsigned targets) : cell(seen), lanes(static_cast<std::uint8_t>(targets)) {}
};

struct FieldSums {
    FieldValues potential;
    std::array<FieldValues, 3> pull;
    /// At points: the greatest weight over distance cubed, among the points.
    FieldValues steepest;
    /// At cells: the pull's gradient, ordered as a quadrupole, but for a multiple of the identity that leaves no trace.
    std::array<FieldValues, 6> gradient;
    /// At cells: the sums of w n n n / d^4 over directions n and distances d from the sources. They are xxx, xxy, xxz,
    /// yyx, yyy, yyz, zzx, zzy, zzz and xyz.
    std::array<FieldValues, 10> curvature;
};

/// Estimates the summed sizes of the cells' pulls on each target.
FieldValues weigh_cells(const FieldTargets& targets, std::span<const FieldCell* const> cells);

/// Sets each cell's `position`, `far`, `wider` and `leaf`.
void judge_cells(const FieldTargets& targets, std::span<SeenCell> cells);

/// Adds the cells to the sums of their `far` targets, which are cells.
void expand_cells(const FieldTargets& targets, std::span<const SeenCell> cells, FieldSums& sums);

/// Adds cells, and the points of leaves, to all targets, which are points. A point at a target's very place is that
/// target.
void sum_points(const FieldTargets& targets, std::span<const SeenCell> cells, std::span<const SeenCell> leaves,
                FieldSums& sums);

} // namespace carom::physics
