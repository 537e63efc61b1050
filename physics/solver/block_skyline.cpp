#include "physics/solver/block_skyline.h"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

using Block = BlockSkyline::Block;

/// Takes from `column` that of p q^T whose number is `number`, as far as the first `count` columns of p and q go.
void subtract_product(Six& column, const Block& p, const Block& q, int number, int count) {
    for (int k = 0; k < count; ++k)
        add_scaled(column, p[k], -q[k][number]);
}

} // namespace

BlockSkyline::BlockSkyline(std::vector<int> first)
    : first_(std::move(first)), offset_(first_.size()), reciprocals_(first_.size()) {
    int count = 0;
    for (int i = 0; i < size(); ++i) {
        offset_[i] = count - first_[i];
        count += i - first_[i] + 1;
    }
    blocks_.resize(count);
}

void BlockSkyline::clear() {
    std::ranges::fill(blocks_, Block{});
}

double BlockSkyline::factoring_cost() const {
    double cost = 0;
    for (int i = 0; i < size(); ++i)
        for (int within = 1; within <= 6; ++within) {
            const double length = 6 * (i - first_[i]) + within;
            cost += 0.5 * length * length;
        }
    return cost;
}

bool BlockSkyline::factor() {
    for (int i = 0; i < size(); ++i)
        for (int j = first_[i]; j <= i; ++j)
            for (int number = 0; number < 6; ++number) {
                Six column = (*this)(i, j)[number];
                for (int k = std::max(first_[i], first_[j]); k < j; ++k)
                    subtract_product(column, (*this)(i, k), (*this)(j, k), number, 6);
                subtract_product(column, (*this)(i, j), (*this)(j, j), number, number);
                Six& scaled = (*this)(i, j)[number] = column;
                if (j == i) {
                    if (!(scaled[number] > 0))
                        return false;
                    reciprocals_[i][number] = 1 / std::sqrt(scaled[number]);
                    std::fill_n(scaled.begin(), number + 1, 0); // Only what is below the diagonal is kept.
                }
                const double reciprocal = reciprocals_[j][number];
                for (double& value : scaled)
                    value *= reciprocal;
            }
    return true;
}

void BlockSkyline::solve(std::vector<Six>& x) {
    for (int i = 0; i < size(); ++i)
        for (int j = first_[i]; j <= i; ++j)
            for (int k = 0; k < 6; ++k)
                add_scaled(x[i], (*this)(i, j)[k], j < i ? -x[j][k] : -(x[i][k] *= reciprocals_[i][k]));
    for (int i = size() - 1; i >= 0; --i) {
        for (int k = 5; k >= 0; --k)
            x[i][k] = (x[i][k] - dot((*this)(i, i)[k], x[i])) * reciprocals_[i][k];
        for (int j = first_[i]; j < i; ++j)
            for (int k = 0; k < 6; ++k)
                x[j][k] -= dot((*this)(i, j)[k], x[i]);
    }
}

} // namespace carom
