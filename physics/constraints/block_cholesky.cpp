#include "physics/constraints/block_cholesky.h"

#include <cmath>

namespace carom::physics {
namespace {

using Block = BlockCholesky::Block;

/// Takes p q^T from `block`.
void subtract_product(Block& block, const Block& p, const Block& q) {
    for (int column = 0; column < 6; ++column) {
        Six sum = block[column];
        for (int k = 0; k < 6; ++k)
            add_scaled(sum, p[k], -q[k][column]);
        block[column] = sum;
    }
}

} // namespace

void BlockCholesky::clear() {
    diagonal_.assign(pattern.size(), {});
    below_.assign(pattern.entries(), {});
}

/// Finishes one of the six columns of a column of blocks, and takes it out of those that have a bit in `remaining`.
[[gnu::always_inline]] inline void BlockCholesky::take_pivot(std::uint32_t column, int pivot, unsigned remaining) {
    Block& top = diagonal_[column];
    const double reciprocal = 1 / std::sqrt(top[pivot][pivot]);
    Six shares{};
    add_scaled(shares, top[pivot], reciprocal);
    const auto eliminate = [&](Block& block) {
        Six scaled{};
        add_scaled(scaled, block[pivot], reciprocal);
        block[pivot] = scaled;
        for (int k = 0; k < 6; ++k)
            if ((remaining >> k & 1U) != 0)
                add_scaled(block[k], scaled, -shares[k]);
    };
    eliminate(top);
    for (std::uint32_t entry = pattern.first_entry(column); entry < pattern.first_entry(column + 1); ++entry)
        eliminate(below_[entry]);
    top[pivot][pivot] = reciprocal;
}

void BlockCholesky::update_later_columns(std::uint32_t column) {
    const std::uint32_t last = pattern.first_entry(column + 1);
    for (std::uint32_t upper = pattern.first_entry(column); upper < last; ++upper) {
        const std::uint32_t later = pattern.row_of(upper);
        subtract_product(diagonal_[later], below_[upper], below_[upper]);
        for (std::uint32_t lower = upper + 1, target = pattern.first_entry(later); lower < last; ++lower) {
            while (pattern.row_of(target) != pattern.row_of(lower))
                ++target;
            subtract_product(below_[target], below_[lower], below_[upper]);
        }
    }
}

bool BlockCholesky::factor() {
    for (std::uint32_t column = 0; column < pattern.size(); ++column) {
#pragma GCC unroll 6
        for (int pivot = 0; pivot < 6; ++pivot) {
            if (!(diagonal_[column][pivot][pivot] > 0))
                return false;
            take_pivot(column, pivot, 0x3eU << pivot & 0x3fU);
        }
        update_later_columns(column);
    }
    return true;
}

// The largest pivot goes first, so that the rows which are kept are as far from dependent as a block allows.
void BlockCholesky::find_dependent(double least_pivot, std::vector<std::uint8_t>& dependent) {
    dependent.resize(pattern.size());
    for (std::uint32_t column = 0; column < pattern.size(); ++column) {
        const Block& top = diagonal_[column];
        unsigned remaining = 0x3f;
        for (;;) {
            int pivot = -1;
            for (int k = 0; k < 6; ++k)
                if ((remaining >> k & 1U) != 0 && top[k][k] > (pivot < 0 ? least_pivot : top[pivot][pivot]))
                    pivot = k;
            if (pivot < 0)
                break;
            take_pivot(column, pivot, remaining &= ~(1U << pivot));
        }
        dependent[column] = static_cast<std::uint8_t>(remaining);
        for (std::uint32_t entry = pattern.first_entry(column); entry < pattern.first_entry(column + 1); ++entry)
            for (int k = 0; k < 6; ++k)
                if ((remaining >> k & 1U) != 0)
                    below_[entry][k] = {};
        update_later_columns(column);
    }
}

void BlockCholesky::solve(std::vector<Six>& x) const {
    for (std::uint32_t column = 0; column < pattern.size(); ++column) {
        const Block& top = diagonal_[column];
        Six y = x[column];
#pragma GCC unroll 6
        for (int k = 0; k < 6; ++k) {
            y[k] *= top[k][k];
            for (int i = k + 1; i < 6; ++i)
                y[i] -= top[k][i] * y[k];
        }
        x[column] = y;
        for (std::uint32_t entry = pattern.first_entry(column); entry < pattern.first_entry(column + 1); ++entry) {
            Six sum = x[pattern.row_of(entry)];
            for (int k = 0; k < 6; ++k)
                add_scaled(sum, below_[entry][k], -y[k]);
            x[pattern.row_of(entry)] = sum;
        }
    }
    for (std::uint32_t column = pattern.size(); column-- > 0;) {
        const Block& top = diagonal_[column];
        Six y = x[column];
        for (std::uint32_t entry = pattern.first_entry(column); entry < pattern.first_entry(column + 1); ++entry)
            for (int k = 0; k < 6; ++k)
                y[k] -= dot(below_[entry][k], x[pattern.row_of(entry)]);
#pragma GCC unroll 6
        for (int k = 5; k >= 0; --k) {
            for (int i = 5; i > k; --i)
                y[k] -= top[k][i] * y[i];
            y[k] *= top[k][k];
        }
        x[column] = y;
    }
}

} // namespace carom::physics
