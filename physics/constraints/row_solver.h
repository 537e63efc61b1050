#pragma once

#include "physics/constraints/direct_solve.h"
#include "physics/constraints/interior_solve.h"

namespace carom::physics {

/// Solves a set of rows in double precision, to convergence. Gauss-Seidel sweeps guess which rows are at their bounds,
/// and a direct solve settles the others, which sweeps alone cannot do along a chain or across large mass ratios. Where
/// the guess was wrong, an interior-point solve makes a better one.
class RowSolver : public RowSystem {
public:
    double effort = 0;    ///< A running estimate of the multiplications spent.
    double wasted = 0;    ///< The part of that which went on solves that fell far short of their tolerance.
    double shortfall = 0; ///< The error in speed that the last solve left.
    int hard_solves = 0;  ///< Those in which the first guess at the bounds was wrong.
    bool thorough = true; ///< Otherwise solve() guesses the bounds only once.
    /// Whether the rows can be expected to have a solution. If they have none, sweeps only fail to converge, but the
    /// cold and interior-point solves answer with enormous impulses.
    bool consistent = true;

    /// Starts on other bodies.
    void reset();
    /// Starts on other rows between the same bodies, which the caller fills in again.
    void clear();
    /// Appends a row and applies the impulse it starts with.
    void add(const Row& row);
    /// Appends a contact's two rows of friction, which start from the impulse `start`.
    void add_friction(int normal_row, const Vec3& arm_a, const Vec3& arm_b, double coefficient, const Vec3& start);
    /// Iterates until no row's speed is off by more than `tolerance`, or the effort allowed is spent.
    /// Returns whether it converged.
    bool solve(double tolerance);
    /// One Gauss-Seidel pass. Returns the largest change that it made to a row's speed.
    double sweep();
    /// One pass there and one back. What they leave undone is as if the rows were springs. Two passes the same way
    /// would leave springs that can do work.
    void sweep_both_ways();

private:
    std::optional<double> linear_error() const;
    bool solve_bounded(double tolerance);
    double relax(Row& row);
    double sweep_block(Row* block);
    double coupling(const Row& p, const Row& q) const;
    double compliance_of_parts(const Row& row) const;

    std::size_t block_ = 0;   ///< Where the block of the last row added begins.
    std::vector<Row*> order_; ///< The rows that are alone or begin a block.
    BodyMatrix matrix_;
    DirectSolve direct_;
    InteriorSolve interior_;
};

} // namespace carom::physics
