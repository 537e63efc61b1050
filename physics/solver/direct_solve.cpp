// The free rows want (J M^-1 J^T + E) dP = -r, where E is their softness plus a trace that picks the least dP when rows
// are redundant, as the four corners of a face are. With dv = M^-1 J^T dP this is
//     (M + J^T E^-1 J) dv = -J^T E^-1 r,    dP = -E^-1 (r + J dv),
// which has six unknowns a body however many rows there are, and is banded for stacks and chains.

#include "physics/solver/direct_solve.h"

#include <algorithm>

namespace carom {
namespace {

constexpr double trace = 1e-8; ///< Of a row's own compliance.
constexpr int most_pivots = 6;

/// A symmetric positive definite matrix that stores each row from its first non-zero entry to the diagonal.
class Skyline {
public:
    explicit Skyline(std::vector<int> first) : first_(std::move(first)) {
        for (int i = 0; i < size(); ++i) {
            offset_.push_back(static_cast<int>(values_.size()) - first_[i]);
            values_.resize(values_.size() + i - first_[i] + 1);
        }
    }

    int size() const { return static_cast<int>(first_.size()); }
    double& operator()(int i, int j) { return values_[offset_[i] + j]; }
    void clear() { std::ranges::fill(values_, 0); }
    double factoring_cost() const {
        double cost = 0;
        for (int i = 0; i < size(); ++i)
            cost += 0.5 * (i - first_[i] + 1) * (i - first_[i] + 1);
        return cost;
    }

    /// Cholesky, in place. The diagonal keeps its reciprocals.
    bool factor() {
        for (int i = 0; i < size(); ++i)
            for (int j = first_[i]; j <= i; ++j) {
                const int from = std::max(first_[i], first_[j]);
                const double rest = (*this)(i, j) - product(&(*this)(i, from), &(*this)(j, from), j - from);
                if (j == i && !(rest > 0))
                    return false;
                (*this)(i, j) = j < i ? rest * (*this)(j, j) : 1 / std::sqrt(rest);
            }
        return true;
    }

    void solve(std::vector<double>& x) {
        for (int i = 0; i < size(); ++i)
            x[i] = (x[i] - product(&(*this)(i, first_[i]), &x[first_[i]], i - first_[i])) * (*this)(i, i);
        for (int i = size() - 1; i >= 0; --i) {
            x[i] *= (*this)(i, i);
            for (int j = first_[i]; j < i; ++j)
                x[j] -= (*this)(i, j) * x[i];
        }
    }

private:
    static double product(const double* p, const double* q, int count) {
        double even = 0, odd = 0;
        for (int k = 0; k + 1 < count; k += 2) {
            even += p[k] * q[k];
            odd += p[k + 1] * q[k + 1];
        }
        return even + odd + (count % 2 != 0 ? p[count - 1] * q[count - 1] : 0);
    }

    std::vector<int> first_, offset_;
    std::vector<double> values_;
};

/// A row's non-zero entries, in rising order of their columns.
struct SparseRow {
    std::array<double, 12> values;
    std::array<int, 12> columns;
    int count = 0;

    double times(const std::vector<double>& x) const {
        double sum = 0;
        for (int k = 0; k < count; ++k)
            sum += values[k] * x[columns[k]];
        return sum;
    }
};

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
        std::vector<double> change(matrix_.size());
        assemble(change);
        if (!matrix_.factor())
            return false;
        matrix_.solve(change);
        for (std::size_t k = 0; k < rows_.size(); ++k) {
            const Row& row = rows_[k];
            wanted_[k] =
                row.impulse - (free_[k] ? (solver_.residual(row) + sparse(row).times(change)) * weight(row) : 0);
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
        int unknowns = 0;
        for (const RowBody& body : solver_.bodies)
            column_.push_back(body.inverse_mass > 0 ? (unknowns += 6) - 6 : -1);
        std::vector<int> first(unknowns);
        for (int i = 0; i < unknowns; ++i)
            first[i] = i / 6 * 6;
        for (const Row& row : rows_)
            if (const auto [low, high] = std::minmax(column_[row.a], column_[row.b]); low >= 0)
                for (int i = high; i < high + 6; ++i)
                    first[i] = std::min(first[i], low);
        return first;
    }

    void assemble(std::vector<double>& right) {
        matrix_.clear();
        for (std::size_t body = 0; body < column_.size(); ++body) {
            const int at = column_[body];
            if (at < 0)
                continue;
            const Mat3 inertia = inverse(solver_.bodies[body].inverse_inertia);
            for (int i = 0; i < 3; ++i) {
                matrix_(at + i, at + i) = 1 / solver_.bodies[body].inverse_mass;
                for (int j = 0; j <= i; ++j)
                    matrix_(at + 3 + i, at + 3 + j) = inertia[i][j];
            }
        }
        for (std::size_t k = 0; k < rows_.size(); ++k) {
            if (!free_[k])
                continue;
            const SparseRow row = sparse(rows_[k]);
            const double stiffness = weight(rows_[k]), residual = solver_.residual(rows_[k]);
            for (int i = 0; i < row.count; ++i) {
                const double scaled = row.values[i] * stiffness;
                right[row.columns[i]] -= scaled * residual;
                for (int j = 0; j <= i; ++j)
                    matrix_(row.columns[i], row.columns[j]) += scaled * row.values[j];
            }
        }
    }

    static double weight(const Row& row) { return 1 / (row.softness + trace * row.compliance); }

    SparseRow sparse(const Row& row) const {
        SparseRow result;
        const auto side = [&](bool second) {
            const int at = column_[second ? row.b : row.a];
            const Vec3& angular = second ? row.angular_b : row.angular_a;
            for (int k = 0; k < 6 && at >= 0; ++k) {
                result.values[result.count] = (k < 3 ? row.linear[k] : angular[k - 3]) * (second ? 1 : -1);
                result.columns[result.count++] = at + k;
            }
        };
        side(row.b < row.a);
        side(row.b > row.a);
        return result;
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
    std::vector<int> column_; ///< Of each body's first unknown; -1 if it has none.
    Skyline matrix_;
    std::vector<bool> free_;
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
