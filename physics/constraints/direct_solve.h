#pragma once

#include "physics/constraints/body_matrix.h"

namespace carom::physics {

/// A free row's weight in the matrix: the inverse of its softness and a trace of its own compliance. Joints can do with
/// less, since their redundant rows have been taken out.
inline double direct_weight(const Row& row) {
    constexpr double contact_trace = 1e-8, joint_trace = 1e-10;
    return 1 / (row.softness + (row.kind == Row::Kind::equality ? joint_trace : contact_trace) * row.compliance);
}

/// Solves together, exactly, the rows that are within their bounds. The factor is kept while the same rows stay so.
class DirectSolve {
public:
    /// Returns false, and changes no impulse, if that would take a row past a bound. Adds to `effort`.
    bool solve(RowSystem& system, BodyMatrix& matrix, double& effort);
    /// The same where no row has an impulse yet, with every contact that is not parting by more than `tolerance` taken
    /// to hold. That shares a load evenly, where sweeps would leave it on whichever corner came first.
    bool solve_cold(RowSystem& system, BodyMatrix& matrix, double tolerance, double& effort);
    /// The matrix, or the rows in more than their targets and bounds, have changed.
    void forget_factor() { factored_.clear(); }

private:
    void choose_free_rows(const RowSystem& system);
    bool solve_free_rows(RowSystem& system, BodyMatrix& matrix, double& effort);
    bool factor(const RowSystem& system, BodyMatrix& matrix);
    void find_wanted(const RowSystem& system, const BodyMatrix& matrix);
    bool within_bounds(const RowSystem& system) const;
    bool reconcile(RowSystem& system);

    std::vector<std::uint8_t> free_, factored_; ///< For each row; the latter is the former when it was last factorised.
    std::vector<double> weights_, wanted_;
    std::vector<Six> change_; ///< In the velocities.
};

} // namespace carom::physics
