// The free rows want (J M^-1 J^T + E) dP = -r, where E is their softness plus a trace that picks the least dP when rows
// are redundant, as the four corners of a face are. With dv = M^-1 J^T dP this is
//     (M + J^T E^-1 J) dv = -J^T E^-1 r,    dP = -E^-1 (r + J dv),
// What the trace leaves undone, the next solve takes up.

#include "physics/constraints/direct_solve.h"

#include <algorithm>

namespace carom::physics {
namespace {

constexpr double solve_effort = 60; ///< For each row.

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
        const bool inside = system.inside(k);
        for (int i = 0; i < row.width; ++i)
            free_[k + i] = inside && rows[k + i].compliance > 0;
    }
}

bool DirectSolve::factor(const RowSystem& system, BodyMatrix& matrix) {
    weights_.resize(system.rows.size());
    matrix.terms.clear();
    for (std::size_t k = 0; k < system.rows.size(); ++k)
        if (free_[k])
            matrix.terms.push_back(BodyMatrix::Term::of(system.rows[k], weights_[k] = direct_weight(system.rows[k])));
    return matrix.factor(system.bodies);
}

/// Finds the impulses that the free rows want.
void DirectSolve::find_wanted(const RowSystem& system, const BodyMatrix& matrix) {
    const std::vector<Row>& rows = system.rows;
    matrix.zero(change_);
    wanted_.resize(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k)
        if (free_[k])
            matrix.push(change_, rows[k], -weights_[k] * (wanted_[k] = system.residual(rows[k])));
    matrix.solve(change_);
    for (std::size_t k = 0; k < rows.size(); ++k)
        wanted_[k] = rows[k].impulse - (free_[k] ? (wanted_[k] + matrix.speed(change_, rows[k])) * weights_[k] : 0);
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

bool DirectSolve::solve_free_rows(RowSystem& system, BodyMatrix& matrix, double& effort) {
    if (free_ != factored_) {
        factored_.clear();
        const bool definite = factor(system, matrix);
        effort += matrix.effort();
        if (!definite)
            return false;
        factored_ = free_;
    }
    effort += solve_effort * static_cast<double>(system.rows.size());
    find_wanted(system, matrix);
    if (!within_bounds(system)) {
        if (system.noise == 0 || !reconcile(system))
            return false;
        find_wanted(system, matrix);
        if (!within_bounds(system))
            return false;
    }
    for (std::size_t k = 0; k < system.rows.size(); ++k)
        if (free_[k])
            system.set_impulse(system.rows[k], wanted_[k]);
    return true;
}

bool DirectSolve::solve(RowSystem& system, BodyMatrix& matrix, double& effort) {
    choose_free_rows(system);
    return solve_free_rows(system, matrix, effort);
}

bool DirectSolve::solve_cold(RowSystem& system, BodyMatrix& matrix, double tolerance, double& effort) {
    choose_free_rows(system);
    for (std::size_t k = 0; k < system.rows.size(); ++k)
        if (const Row& row = system.rows[k]; row.bounded_by >= 0)
            free_[k] = free_[row.bounded_by] && row.compliance > 0;
        else if (row.kind == Row::Kind::inequality && row.upper > 0)
            free_[k] = system.residual(row) <= tolerance;
    return solve_free_rows(system, matrix, effort);
}

} // namespace carom::physics
