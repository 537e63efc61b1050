#pragma once

#include "physics/constraints/block_cholesky.h"
#include "physics/constraints/row.h"

namespace carom::physics {

/// Solves together, exactly, the rows that are within their bounds. Rows that this would take past a bound are fixed
/// there, and the rest solved again. The factor is kept while the same rows stay free, and its pattern for longer.
class DirectSolve {
public:
    /// Returns the multiplications spent, which it tries to keep under `allowance`.
    double solve(RowSystem& system, double allowance);
    /// The same, but from no impulses at all, and with every contact that is not parting by more than `tolerance` taken
    /// to hold. That shares a load evenly, where sweeps leave it on whichever corner came first.
    double solve_afresh(RowSystem& system, double allowance, double tolerance);

    /// The rows have changed in more than their targets and bounds.
    void forget_factor() { factored_.clear(); }
    /// The bodies are others.
    void forget_pattern() { ranks_.clear(); }

private:
    void choose_free_rows(const RowSystem& system);
    double pivot(RowSystem& system, double allowance);
    void plan(const RowSystem& system);
    bool assemble(const RowSystem& system);
    void find_wanted(const RowSystem& system);
    bool within_bounds(const RowSystem& system) const;
    bool reconcile(RowSystem& system);
    bool fix_single_rows(RowSystem& system);
    bool apply(RowSystem& system);

    BlockCholesky matrix_;
    std::vector<std::uint32_t> ranks_; ///< Of each body in the matrix; no_index if it cannot move.
    std::vector<IndexPair> edges_;
    std::vector<std::uint8_t> free_, factored_; ///< For each row; the latter is the former when it was last factorised.
    std::vector<double> weights_, wanted_;
    std::vector<Six> change_; ///< In the velocities.
};

} // namespace carom::physics
