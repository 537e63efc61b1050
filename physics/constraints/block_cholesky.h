#pragma once

#include "physics/constraints/elimination.h"

#include <array>

namespace carom::physics {

/// A body's six unknowns, three of its velocity and three of its spin, or the six rows of a joint.
using Six = std::array<double, 6>;

inline void add_scaled(Six& sum, const Six& term, double scale) {
    sum = {sum[0] + term[0] * scale, sum[1] + term[1] * scale, sum[2] + term[2] * scale,
           sum[3] + term[3] * scale, sum[4] + term[4] * scale, sum[5] + term[5] * scale};
}

inline double dot(const Six& p, const Six& q) {
    return (p[0] * q[0] + p[2] * q[2] + p[4] * q[4]) + (p[1] * q[1] + p[3] * q[3] + p[5] * q[5]);
}

/// A sparse symmetric matrix of 6 x 6 blocks, and Cholesky's method for it. Rows and columns go by their ranks.
class BlockCholesky {
public:
    using Block = std::array<Six, 6>; ///< By columns.

    Elimination pattern;

    /// Zeroes the blocks that the pattern has.
    void clear();
    Block& diagonal(std::uint32_t rank) { return diagonal_[rank]; }
    Block& below(std::uint32_t entry) { return below_[entry]; }

    /// Factorises in place. Returns false if the matrix turns out not to be positive definite.
    bool factor();
    /// Replaces a right-hand side by the solution, after factor().
    void solve(std::vector<Six>& x) const;

    /// For a matrix that is only semidefinite, with ones on its diagonal. Gives each rank a bit for each of its rows
    /// that depends on others, in that less than `least_pivot` of it is left when they are taken out. Spoils the
    /// matrix.
    void find_dependent(double least_pivot, std::vector<std::uint8_t>& dependent);

private:
    void take_pivot(std::uint32_t column, int pivot, unsigned remaining);
    void update_later_columns(std::uint32_t column);

    std::vector<Block> diagonal_, below_; ///< The factor keeps the reciprocals on its diagonal.
};

} // namespace carom::physics
