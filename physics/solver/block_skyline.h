#pragma once

#include <array>
#include <vector>

namespace carom {

/// A body's six unknowns: three of its velocity, and three of its spin.
using Six = std::array<double, 6>;

inline void add_scaled(Six& sum, const Six& term, double scale) {
    sum = {sum[0] + term[0] * scale, sum[1] + term[1] * scale, sum[2] + term[2] * scale,
           sum[3] + term[3] * scale, sum[4] + term[4] * scale, sum[5] + term[5] * scale};
}

inline double dot(const Six& p, const Six& q) {
    return (p[0] * q[0] + p[2] * q[2] + p[4] * q[4]) + (p[1] * q[1] + p[3] * q[3] + p[5] * q[5]);
}

/// A symmetric positive definite matrix of 6 x 6 blocks. Each row of blocks is stored from its first that is not zero
/// to the diagonal.
class BlockSkyline {
public:
    using Block = std::array<Six, 6>; ///< By columns.

    /// `first` has the column at which each row begins.
    explicit BlockSkyline(std::vector<int> first);

    int size() const { return static_cast<int>(first_.size()); }
    Block& operator()(int i, int j) { return blocks_[offset_[i] + j]; }
    void clear();
    /// In multiplications.
    double factoring_cost() const;
    /// Cholesky's method, in place. Returns false if the matrix turns out not to be positive definite.
    bool factor();
    /// Replaces a right-hand side by the solution, after factor().
    void solve(std::vector<Six>& x);

private:
    std::vector<int> first_, offset_;
    std::vector<Block> blocks_;
    std::vector<Six> reciprocals_; ///< Of the factor's diagonal.
};

} // namespace carom
