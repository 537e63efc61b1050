// The free rows want (J M^-1 J^T + E) dP = -r, where E is their softness plus a trace that picks the least dP when rows
// are redundant, as the four corners of a face are. With dv = M^-1 J^T dP this is
//     (M + J^T E^-1 J) dv = -J^T E^-1 r,    dP = -E^-1 (r + J dv),
// which has six unknowns a body however many rows there are, and the pattern of the island's own graph. What the trace
// leaves undone, the next solve takes up.

#include "physics/constraints/direct_solve.h"

#include <algorithm>

namespace carom::physics {
namespace {

/// Shares of a row's own compliance. Joints can do with less, since their redundant rows have been taken out.
constexpr double contact_trace = 1e-8, joint_trace = 1e-10;
constexpr int most_pivots = 6;
constexpr double factor_effort = 120, assembly_effort = 100,
                 solve_effort = 60; ///< For each block product, row and row.

/// A row's entries for one of its bodies.
struct Side {
    std::uint32_t rank;
    Six entries;
};

std::array<Side, 2> sides(const Row& row, const std::vector<std::uint32_t>& ranks) {
    const Vec3 &line = row.linear, &a = row.angular_a, &b = row.angular_b;
    return {Side{ranks[row.a], {-line.x, -line.y, -line.z, -a.x, -a.y, -a.z}},
            Side{ranks[row.b], {line.x, line.y, line.z, b.x, b.y, b.z}}};
}

/// Adds scale p q^T.
void add_outer_product(BlockCholesky::Block& block, const Six& p, const Six& q, double scale) {
    for (std::size_t k = 0; k < block.size(); ++k)
        add_scaled(block[k], p, scale * q[k]);
}

template <class Value>
double block_length(const std::vector<Row>& rows, std::size_t first, const Value& value) {
    double square = 0;
    for (std::size_t n = first; n < first + rows[first].width; ++n)
        square += value(n) * value(n);
    return std::sqrt(square);
}

} // namespace

void DirectSolve::choose_free_rows(const RowSystem& system) {
    const std::vector<Row>& rows = system.rows;
    free_.resize(rows.size());
    for (std::size_t k = 0; k < rows.size(); k += rows[k].width) {
        const Row& row = rows[k];
        const bool inside = row.width == 1 ? row.impulse > row.lower && row.impulse < row.upper
                                           : block_length(rows, k, [&](std::size_t n) { return rows[n].impulse; }) <
                                                 (1 - 1e-9) * system.block_bound(row);
        for (int i = 0; i < row.width; ++i)
            free_[k + i] = inside && rows[k + i].compliance > 0;
    }
}

/// Only free rows join bodies, so contacts that bear nothing cost nothing. The pattern grows as others become free.
void DirectSolve::plan(const RowSystem& system) {
    if (ranks_.empty())
        edges_.clear();
    std::uint32_t nodes = 0;
    ranks_.clear();
    for (const RowBody& body : system.bodies)
        ranks_.push_back(body.inverse_mass > 0 ? nodes++ : no_index);
    for (std::size_t k = 0; k < system.rows.size(); ++k) {
        const IndexPair edge{ranks_[system.rows[k].a], ranks_[system.rows[k].b]};
        if (free_[k] && edge.a != no_index && edge.b != no_index && (edges_.empty() || edges_.back() != edge))
            edges_.push_back(edge);
    }
    matrix_.pattern.plan(nodes, edges_);
    for (std::uint32_t& rank : ranks_)
        rank = rank == no_index ? rank : matrix_.pattern.rank(rank);
}

/// Returns false if a free row lies outside the pattern.
bool DirectSolve::assemble(const RowSystem& system) {
    matrix_.clear();
    for (std::size_t body = 0; body < ranks_.size(); ++body) {
        if (ranks_[body] == no_index)
            continue;
        BlockCholesky::Block& block = matrix_.diagonal(ranks_[body]);
        const Mat3 inertia = inverse(system.bodies[body].inverse_inertia);
        const double mass = 1 / system.bodies[body].inverse_mass;
        for (int i = 0; i < 3; ++i) {
            block[i][i] = mass;
            block[3 + i] = {0, 0, 0, inertia[i].x, inertia[i].y, inertia[i].z};
        }
    }
    weights_.resize(system.rows.size());
    for (std::size_t k = 0; k < system.rows.size(); ++k) {
        if (!free_[k])
            continue;
        const Row& row = system.rows[k];
        const double trace = row.kind == Row::Kind::equality ? joint_trace : contact_trace;
        const double weight = weights_[k] = 1 / (row.softness + trace * row.compliance);
        const std::array<Side, 2> both = sides(row, ranks_);
        for (const auto& [rank, entries] : both)
            if (rank != no_index)
                add_outer_product(matrix_.diagonal(rank), entries, entries, weight);
        const Side &low = both[both[0].rank < both[1].rank ? 0 : 1], &high = both[both[0].rank < both[1].rank ? 1 : 0];
        if (high.rank == no_index)
            continue;
        const std::uint32_t entry = matrix_.pattern.find(high.rank, low.rank);
        if (entry == matrix_.pattern.entries())
            return false;
        add_outer_product(matrix_.below(entry), high.entries, low.entries, weight);
    }
    return true;
}

/// Finds the impulses that the free rows want.
void DirectSolve::find_wanted(const RowSystem& system) {
    const std::vector<Row>& rows = system.rows;
    change_.assign(matrix_.pattern.size(), {});
    wanted_.resize(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
        if (!free_[k])
            continue;
        const double residual = wanted_[k] = system.residual(rows[k]);
        for (const auto& [rank, entries] : sides(rows[k], ranks_))
            if (rank != no_index)
                add_scaled(change_[rank], entries, -weights_[k] * residual);
    }
    matrix_.solve(change_);
    for (std::size_t k = 0; k < rows.size(); ++k) {
        if (!free_[k]) {
            wanted_[k] = rows[k].impulse;
            continue;
        }
        double speed_change = 0;
        for (const auto& [rank, entries] : sides(rows[k], ranks_))
            speed_change += rank == no_index ? 0 : dot(entries, change_[rank]);
        wanted_[k] = rows[k].impulse - (wanted_[k] + speed_change) * weights_[k];
    }
}

bool DirectSolve::within_bounds(const RowSystem& system) const {
    const std::vector<Row>& rows = system.rows;
    for (std::size_t k = 0; k < rows.size(); k += rows[k].width) {
        const Row& row = rows[k];
        if (!free_[k])
            continue;
        if (row.width == 1 ? wanted_[k] < row.lower || wanted_[k] > row.upper
                           : block_length(rows, k, [&](std::size_t n) { return wanted_[n]; }) >
                                 (row.bounded_by < 0 ? row.upper : row.coefficient * wanted_[row.bounded_by]))
            return false;
    }
    return true;
}

/// Redundant rows that disagree by a hair want enormous impulses against each other, which would put a car on two of
/// its wheels. What the solve leaves of each row's error is just that disagreement, and as far as it is noise it is
/// taken out of the targets. Returns whether there was any.
bool DirectSolve::reconcile(RowSystem& system) {
    bool any = false;
    for (std::size_t k = 0; k < system.rows.size(); ++k)
        if (Row& row = system.rows[k]; free_[k] && row.softness == 0) {
            const double change = wanted_[k] - row.impulse;
            row.target -= std::clamp(change / weights_[k], -system.noise, system.noise);
            any = any || std::abs(change) > std::abs(row.impulse);
        }
    return any;
}

/// Fixes the single rows that want to pass a bound. Returns whether there were any.
bool DirectSolve::fix_single_rows(RowSystem& system) {
    std::vector<Row>& rows = system.rows;
    bool any = false;
    for (std::size_t k = 0; k < rows.size(); k += rows[k].width)
        if (Row& row = rows[k]; row.width == 1 && free_[k] && (wanted_[k] < row.lower || wanted_[k] > row.upper)) {
            system.set_impulse(row, std::clamp(wanted_[k], row.lower, row.upper));
            free_[k] = false;
            any = true;
        }
    for (std::size_t k = 0; k < rows.size() && any; ++k)
        if (rows[k].bounded_by >= 0 && !free_[rows[k].bounded_by] && rows[rows[k].bounded_by].impulse == 0) {
            system.set_impulse(rows[k], 0);
            free_[k] = false;
        }
    return any;
}

/// Applies the wanted impulses, keeping blocks within their new bounds. Returns whether that fixed any block.
bool DirectSolve::apply(RowSystem& system) {
    std::vector<Row>& rows = system.rows;
    bool any = false;
    for (std::size_t k = 0; k < rows.size(); k += rows[k].width) {
        if (rows[k].width == 1) {
            system.set_impulse(rows[k], wanted_[k]);
            continue;
        }
        const double length = block_length(rows, k, [&](std::size_t n) { return wanted_[n]; });
        const double bound = system.block_bound(rows[k]);
        any = any || (length > bound && free_[k]);
        for (std::size_t n = k; n < k + rows[k].width; ++n) {
            system.set_impulse(rows[n], wanted_[n] * (length > bound ? bound / length : 1));
            free_[n] = free_[n] && length <= bound;
        }
    }
    return any;
}

double DirectSolve::pivot(RowSystem& system, double allowance) {
    const auto rows = static_cast<double>(system.rows.size());

    double spent = 0;
    for (int count = 0; count < most_pivots && spent < 2 * allowance; ++count) {
        if (free_ != factored_) {
            while (ranks_.empty() || !assemble(system))
                plan(system);
            spent += factor_effort * matrix_.pattern.cost() + assembly_effort * rows;
            factored_.clear();
            if (!matrix_.factor())
                break;
            factored_ = free_;
        }
        spent += solve_effort * rows;
        find_wanted(system);
        if (system.noise > 0 && !within_bounds(system) && reconcile(system)) {
            spent += solve_effort * rows;
            find_wanted(system);
        }
        if (!fix_single_rows(system) && !apply(system))
            break;
    }
    return spent;
}

double DirectSolve::solve(RowSystem& system, double allowance) {
    choose_free_rows(system);
    return pivot(system, allowance);
}

double DirectSolve::solve_afresh(RowSystem& system, double allowance, double tolerance) {
    choose_free_rows(system);
    std::vector<Row>& rows = system.rows;
    const auto open_ended = [](const Row& row) { return row.lower == 0 && row.upper == infinity; };
    for (std::size_t k = 0; k < rows.size(); ++k) {
        if (open_ended(rows[k]))
            free_[k] = free_[k] || system.residual(rows[k]) <= tolerance;
        else if (rows[k].bounded_by >= 0 && open_ended(rows[rows[k].bounded_by]))
            free_[k] = free_[rows[k].bounded_by] && rows[k].compliance > 0;
    }
    for (Row& row : rows)
        if (open_ended(row.bounded_by >= 0 ? rows[row.bounded_by] : row))
            system.set_impulse(row, 0);
    return pivot(system, allowance);
}

} // namespace carom::physics
