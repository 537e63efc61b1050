// The free rows want (J M^-1 J^T + E) dP = -r, where E is their softness plus a trace that picks the least dP when rows
// are redundant, as the four corners of a face are. With dv = M^-1 J^T dP this is
//     (M + J^T E^-1 J) dv = -J^T E^-1 r,    dP = -E^-1 (r + J dv),
// which has six unknowns a body however many rows there are, and is banded for stacks and chains.

#include "physics/solver/direct_solve.h"

#include "physics/solver/block_skyline.h"

#include <algorithm>

namespace carom {
namespace {

constexpr double trace = 1e-8; ///< Of a row's own compliance.
constexpr int most_pivots = 6;

/// A row's entries for one of its bodies.
struct Side {
    int place; ///< Of the body in the matrix; -1 if it is not there.
    Six entries;
};

/// Adds scale p q^T.
void add_outer_product(BlockSkyline::Block& block, const Six& p, const Six& q, double scale) {
    for (std::size_t k = 0; k < block.size(); ++k)
        add_scaled(block[k], p, scale * q[k]);
}

class FreeRows {
public:
    explicit FreeRows(RowSolver& solver) : solver_(solver), rows_(solver.rows), matrix_(envelope()) {
        free_.resize(rows_.size());
        wanted_.resize(rows_.size());
        for (std::size_t k = 0; k < rows_.size(); k += rows_[k].width) {
            const Row& row = rows_[k];
            const double length = block_length(k, [&](std::size_t n) { return rows_[n].impulse; });
            const bool inside = row.width == 1 ? row.impulse > row.lower && row.impulse < row.upper
                                               : length < (1 - 1e-9) * solver_.block_bound(row);
            for (int i = 0; i < row.width; ++i)
                free_[k + i] = inside && rows_[k + i].compliance > 0;
        }
    }

    double cost() const { return matrix_.factoring_cost() + 200.0 * static_cast<double>(rows_.size()); }

    /// Finds the impulses that the free rows want.
    bool solve() {
        assemble();
        if (!matrix_.factor())
            return false;
        matrix_.solve(change_);
        for (std::size_t k = 0; k < rows_.size(); ++k) {
            const Row& row = rows_[k];
            wanted_[k] = row.impulse - (free_[k] ? (solver_.residual(row) + speed_change(row)) * weight(row) : 0);
        }
        return true;
    }

    /// Fixes the single rows that want to pass a bound. Returns whether there were any.
    bool fix_single_rows() {
        bool any = false;
        for (std::size_t k = 0; k < rows_.size(); k += rows_[k].width)
            if (Row& row = rows_[k]; row.width == 1 && free_[k] && (wanted_[k] < row.lower || wanted_[k] > row.upper)) {
                solver_.set_impulse(row, std::clamp(wanted_[k], row.lower, row.upper));
                free_[k] = false;
                any = true;
            }
        if (any) {
            for (std::size_t k = 0; k < rows_.size(); ++k)
                if (rows_[k].bounded_by >= 0 && rows_[rows_[k].bounded_by].impulse == 0) {
                    solver_.set_impulse(rows_[k], 0);
                    free_[k] = false;
                }
        }
        return any;
    }

    /// Applies the wanted impulses, keeping blocks within their new bounds. Returns whether that fixed any block.
    bool apply() {
        bool any = false;
        for (std::size_t k = 0; k < rows_.size(); k += rows_[k].width) {
            const int width = rows_[k].width;
            const double length = block_length(k, [&](std::size_t n) { return wanted_[n]; });
            const double bound = width > 1 ? solver_.block_bound(rows_[k]) : infinity;
            any = any || (length > bound && free_[k]);
            for (std::size_t n = k; n < k + width; ++n) {
                solver_.set_impulse(rows_[n], wanted_[n] * (length > bound ? bound / length : 1));
                free_[n] = free_[n] && length <= bound;
            }
        }
        return any;
    }

private:
    std::vector<int> envelope() {
        std::vector<int> first;
        first.reserve(solver_.bodies.size());
        place_.reserve(solver_.bodies.size());
        for (const RowBody& body : solver_.bodies)
            place_.push_back(body.inverse_mass > 0 ? first.emplace_back(static_cast<int>(first.size())) : -1);
        for (const Row& row : rows_)
            if (const auto [low, high] = std::minmax(place_[row.a], place_[row.b]); low >= 0)
                first[high] = std::min(first[high], low);
        return first;
    }

    /// Fills the matrix, and `change_` with the right-hand side.
    void assemble() {
        matrix_.clear();
        change_.assign(matrix_.size(), {});
        for (std::size_t body = 0; body < place_.size(); ++body) {
            if (place_[body] < 0)
                continue;
            BlockSkyline::Block& block = matrix_(place_[body], place_[body]);
            const Mat3 inertia = inverse(solver_.bodies[body].inverse_inertia);
            for (int i = 0; i < 3; ++i) {
                block[i][i] = 1 / solver_.bodies[body].inverse_mass;
                block[3 + i] = {0, 0, 0, inertia[i].x, inertia[i].y, inertia[i].z};
            }
        }
        for (std::size_t k = 0; k < rows_.size(); ++k) {
            if (!free_[k])
                continue;
            const double stiffness = weight(rows_[k]), residual = solver_.residual(rows_[k]);
            const std::array<Side, 2> both = sides(rows_[k]);
            for (const auto& [place, entries] : both)
                if (place >= 0) {
                    add_scaled(change_[place], entries, -stiffness * residual);
                    add_outer_product(matrix_(place, place), entries, entries, stiffness);
                }
            if (const auto [low, high] = std::ranges::minmax(both[0], both[1], {}, &Side::place); low.place >= 0)
                add_outer_product(matrix_(high.place, low.place), high.entries, low.entries, stiffness);
        }
    }

    static double weight(const Row& row) { return 1 / (row.softness + trace * row.compliance); }

    std::array<Side, 2> sides(const Row& row) const {
        const Vec3 &line = row.linear, &a = row.angular_a, &b = row.angular_b;
        return {Side{place_[row.a], {-line.x, -line.y, -line.z, -a.x, -a.y, -a.z}},
                Side{place_[row.b], {line.x, line.y, line.z, b.x, b.y, b.z}}};
    }

    double speed_change(const Row& row) const {
        double sum = 0;
        for (const auto& [place, entries] : sides(row))
            sum += place < 0 ? 0 : dot(entries, change_[place]);
        return sum;
    }

    template <class Value>
    double block_length(std::size_t first, const Value& value) const {
        double square = 0;
        for (std::size_t n = first; n < first + rows_[first].width; ++n)
            square += value(n) * value(n);
        return std::sqrt(square);
    }

    RowSolver& solver_;
    std::vector<Row>& rows_;
    std::vector<int> place_; ///< Of each body in the matrix; -1 if it cannot move.
    BlockSkyline matrix_;
    std::vector<Six> change_; ///< In the velocities.
    std::vector<std::uint8_t> free_;
    std::vector<double> wanted_;
};

} // namespace

double solve_free_rows(RowSolver& solver, double allowance) {
    FreeRows rows(solver);
    double spent = 0;
    for (int pivot = 0; pivot < most_pivots && spent < 2 * allowance; ++pivot) {
        spent += rows.cost();
        if (!rows.solve() || (!rows.fix_single_rows() && !rows.apply()))
            break;
    }
    return spent;
}

} // namespace carom
