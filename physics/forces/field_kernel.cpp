// Compiled once for each instruction set. Each lane adds up its own sources in the same order, so all give the same
// bits.

#include "physics/forces/field_kernel.h"

#include "collision/base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/forces/field_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "collision/base/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::physics::HWY_NAMESPACE {
using namespace simd::HWY_NAMESPACE;
namespace {

/// Two cells are never far if their radii make up more than this share of their distance.
constexpr float widest_opening = 0.7F;

HWY_INLINE V at_lanes(const FieldValues& values, int at) {
    return hn::Load(Tag{}, values.data() + at);
}
HWY_INLINE void add_to(FieldValues& values, int at, V more) {
    hn::Store(at_lanes(values, at) + more, Tag{}, values.data() + at);
}
HWY_INLINE void add_to(FieldValues* values, int at, const V3& more) {
    add_to(values[0], at, more.x);
    add_to(values[1], at, more.y);
    add_to(values[2], at, more.z);
}
HWY_INLINE V3 spread(const glm::vec3& v) {
    return {all(v.x), all(v.y), all(v.z)};
}
HWY_INLINE V3 position_of(const FieldTargets& targets, int at) {
    return {at_lanes(targets.position[0], at), at_lanes(targets.position[1], at), at_lanes(targets.position[2], at)};
}
HWY_INLINE unsigned bits_of(hn::Mask<Tag> mask, int at) {
    std::array<std::uint8_t, 8> bytes;
    hn::StoreMaskBits(Tag{}, mask, bytes.data());
    return unsigned{bytes[0]} << at;
}

/// A root and a quotient take so long that the processor cannot look past the work that waits for them. So those of a
/// run of cells are found first.
constexpr std::size_t run_length = 32;

/// Calls use(seen, offset, inverse distance) for each cell.
template <class Use>
HWY_INLINE void for_each_cell(const V3& position, std::span<const SeenCell> cells, const Use& use) {
    std::array<FieldValues, run_length> inverses;
    for (std::size_t first = 0; first < cells.size(); first += run_length) {
        const std::span<const SeenCell> run = cells.subspan(first, std::min(run_length, cells.size() - first));
        for (std::size_t k = 0; k < run.size(); ++k) {
            const V3 offset = position - spread(run[k].position);
            hn::Store(all(1) / hn::Sqrt(dot(offset, offset)), Tag{}, inverses[k].data());
        }
        for (std::size_t k = 0; k < run.size(); ++k)
            use(run[k], position - spread(run[k].position), at_lanes(inverses[k], 0));
    }
}

/// A cell's field in the direction n from it, at the inverse distance i. With its weight M, dipole D and quadrupole q,
/// the potential is M i + D.n i^2 + n.q.n i^3.
struct Multipoles {
    V3 n, pull;
    V potential, monopole, along; ///< The last two are M i^2 and D.n i^3.

    HWY_INLINE Multipoles(const Multipole& cell, const V3& offset, V i) : n(offset * i) {
        const V3 diagonal = spread(cell.diagonal), skew = spread(cell.skew), dipole = spread(cell.dipole) * i;
        const V square = i * i;
        const V3 turned =
            V3{diagonal.x * n.x + skew.z * n.y + skew.y * n.z, skew.z * n.x + diagonal.y * n.y + skew.x * n.z,
               skew.y * n.x + skew.x * n.y + diagonal.z * n.z} *
            square;
        const V weight = all(cell.weight), first = dot(dipole, n), second = dot(turned, n);
        potential = (weight + first + second) * i;
        pull = (dipole + turned + turned - n * (weight + all(3) * first + all(5) * second)) * square;
        monopole = weight * square;
        along = first * square;
    }
};

} // namespace

void weigh_in_lanes(const FieldTargets& targets, std::span<const FieldCell* const> cells, FieldValues& pulls) {
    for (int at = 0; at < static_cast<int>(field_lanes); at += width) {
        const V3 position = position_of(targets, at);
        const V own = at_lanes(targets.radius, at);
        V sum = all(0);
        for (const FieldCell* cell : cells) {
            const V3 offset = position - spread(cell->centre - targets.origin);
            sum = sum + all(cell->strength) / (dot(offset, offset) + all(cell->radius * cell->radius) + own * own);
        }
        add_to(pulls, at, sum);
    }
}

// The first term left out of the pull is about W r^3 / d^5, for a strength W and summed radii r.
void judge_in_lanes(const FieldTargets& targets, std::span<SeenCell> cells) {
    for (SeenCell& seen : cells) {
        const FieldCell& cell = *seen.cell;
        const glm::vec3 position = seen.position = cell.centre - targets.origin;
        unsigned far = 0, wider = 0;
        for (int at = 0; at < static_cast<int>(field_lanes); at += width) {
            const V3 offset = position_of(targets, at) - spread(position);
            const V square = dot(offset, offset), distance = hn::Sqrt(square), own = at_lanes(targets.radius, at);
            const V radii = own + all(cell.radius), clear = distance - radii, opening = radii * radii / square;
            const auto exact =
                all(cell.strength) * radii * opening <= at_lanes(targets.tolerance, at) * square * distance;
            const auto slow = at_lanes(targets.urgency, at) * all(cell.heaviest) <= clear * clear * clear;
            far |= bits_of(hn::And(opening < all(widest_opening * widest_opening), hn::And(exact, slow)), at);
            wider |= bits_of(all(cell.radius) > own, at);
        }
        seen.far = static_cast<std::uint8_t>(far & seen.lanes);
        seen.wider = static_cast<std::uint8_t>(wider);
        seen.leaf = cell.points ? 1 : 0;
    }
}

void expand_in_lanes(const FieldTargets& targets, std::span<const SeenCell> cells, FieldSums& sums) {
    for (int at = 0; at < static_cast<int>(field_lanes); at += width)
        for_each_cell(position_of(targets, at), cells, [&](const SeenCell& seen, const V3& offset, V inverse) HWY_ATTR {
            const std::array<std::uint8_t, 8> bits{static_cast<std::uint8_t>(seen.far >> at)};
            const V i = hn::IfThenElseZero(hn::LoadMaskBits(Tag{}, bits.data()), inverse);
            const Multipoles field(seen.cell->moments, offset, i);
            const V3& n = field.n;
            add_to(sums.potential, at, field.potential);
            add_to(sums.pull.data(), at, field.pull);

            // The gradient is (3 M i^3 + 15 D.n i^4) n n - 3 i^4 (D n + n D), or u n + n u with this u.
            const V square = i * i;
            const V3 u = n * ((all(1.5F) * field.monopole + all(7.5F) * field.along) * i) -
                         (spread(seen.cell->moments.dipole) * square) * (all(3) * square);
            const V3 twice = u + u;
            add_to(&sums.gradient[0], at, {twice.x * n.x, twice.y * n.y, twice.z * n.z});
            add_to(&sums.gradient[3], at, {u.y * n.z + u.z * n.y, u.z * n.x + u.x * n.z, u.x * n.y + u.y * n.x});

            const V3 scaled = n * (field.monopole * square);
            add_to(&sums.curvature[0], at, scaled * (n.x * n.x));
            add_to(&sums.curvature[3], at, scaled * (n.y * n.y));
            add_to(&sums.curvature[6], at, scaled * (n.z * n.z));
            add_to(sums.curvature[9], at, scaled.x * n.y * n.z);
        });
}

void sum_in_lanes(const FieldTargets& targets, std::span<const SeenCell> cells, std::span<const SeenCell> leaves,
                  FieldSums& sums) {
    const V zero = all(0);
    for (int at = 0; at < static_cast<int>(field_lanes); at += width) {
        const V3 position = position_of(targets, at);
        const V own_core = at_lanes(targets.radius, at);
        V3 pull{zero, zero, zero};
        V potential = zero, steepest = zero;
        for_each_cell(position, cells, [&](const SeenCell& seen, const V3& offset, V inverse) HWY_ATTR {
            const Multipoles field(seen.cell->moments, offset, inverse);
            pull = pull + field.pull;
            potential = potential + field.potential;
        });
        for (const SeenCell& leaf : leaves) {
            const V3 in_leaf = position - spread(leaf.position);
            for (const FieldPoint& point : std::span{leaf.cell->points, leaf.cell->count}) {
                const V3 offset = spread(point.position) - in_leaf;
                const V core = all(point.core) + own_core, square = dot(offset, offset),
                        outer = hn::Max(square, core * core);
                const V steepness = hn::IfThenElseZero(square > zero, all(point.weight) / (outer * hn::Sqrt(outer)));
                pull = pull + offset * steepness;
                potential = potential + (outer + all(0.5F) * (outer - square)) * steepness;
                steepest = hn::Max(steepest, hn::Abs(steepness));
            }
        }
        add_to(sums.pull.data(), at, pull);
        add_to(sums.potential, at, potential);
        add_to(sums.steepest, at, steepest);
    }
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::physics {

HWY_EXPORT(weigh_in_lanes);
HWY_EXPORT(judge_in_lanes);
HWY_EXPORT(expand_in_lanes);
HWY_EXPORT(sum_in_lanes);

FieldValues weigh_cells(const FieldTargets& targets, std::span<const FieldCell* const> cells) {
    FieldValues pulls{};
    HWY_DYNAMIC_DISPATCH(weigh_in_lanes)(targets, cells, pulls);
    return pulls;
}

void judge_cells(const FieldTargets& targets, std::span<SeenCell> cells) {
    HWY_DYNAMIC_DISPATCH(judge_in_lanes)(targets, cells);
}

void expand_cells(const FieldTargets& targets, std::span<const SeenCell> cells, FieldSums& sums) {
    HWY_DYNAMIC_DISPATCH(expand_in_lanes)(targets, cells, sums);
}

void sum_points(const FieldTargets& targets, std::span<const SeenCell> cells, std::span<const SeenCell> leaves,
                FieldSums& sums) {
    HWY_DYNAMIC_DISPATCH(sum_in_lanes)(targets, cells, leaves, sums);
}

} // namespace carom::physics
#endif
