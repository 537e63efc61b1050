#pragma once

#include "physics/constraints/block_cholesky.h"
#include "physics/constraints/row.h"

namespace carom::physics {

/// M + J^T W J: the bodies' masses, stiffened by rows of the weights W. It has six unknowns a body however many rows
/// there are, and the pattern of the island's own graph.
class BodyMatrix {
public:
    /// A row, or a mixture of the rows between two bodies, with its weight.
    struct Term {
        std::uint32_t a, b;
        Vec3 linear, angular_a, angular_b;
        double weight;
        const Row* second = nullptr;

        static Term of(const Row& row, double weight) {
            return {row.a, row.b, row.linear, row.angular_a, row.angular_b, weight, row.second};
        }
    };
    std::vector<Term> terms;

    /// The bodies are others.
    void forget_pattern() { ranks_.clear(); }
    /// Returns false if it is not positive definite. The pattern is kept, and grows as terms join more bodies.
    bool factor(std::span<const RowBody> bodies);
    /// About how many multiplications that took.
    double effort() const;

    /// Vectors have an entry for each body that can move, in an order of their own.

    void zero(std::vector<Six>& x) const { x.assign(matrix_.pattern.size(), {}); }
    void solve(std::vector<Six>& x) const { matrix_.solve(x); }
    /// Adds J^T times `amount`, for one row.
    void push(std::vector<Six>& x, const Row& row, double amount) const {
        for (const auto& [rank, entries] : sides(row))
            if (rank != no_index)
                add_scaled(x[rank], entries, amount);
        if (row.second)
            push(x, *row.second, amount);
    }
    /// J x, for one row.
    double speed(const std::vector<Six>& x, const Row& row) const {
        double sum = 0;
        for (const auto& [rank, entries] : sides(row))
            sum += rank == no_index ? 0 : dot(entries, x[rank]);
        return row.second ? sum + speed(x, *row.second) : sum;
    }

private:
    struct Side {
        std::uint32_t rank;
        Six entries;
    };

    template <class RowOrTerm>
    std::array<Side, 2> sides(const RowOrTerm& row) const {
        const Vec3 &line = row.linear, &a = row.angular_a, &b = row.angular_b;
        return {Side{ranks_[row.a], {-line.x, -line.y, -line.z, -a.x, -a.y, -a.z}},
                Side{ranks_[row.b], {line.x, line.y, line.z, b.x, b.y, b.z}}};
    }
    void plan(std::span<const RowBody> bodies);
    bool add_parts(const Term& term);
    bool assemble(std::span<const RowBody> bodies);

    BlockCholesky matrix_;
    std::vector<std::uint32_t> ranks_; ///< Of each body; no_index if it cannot move.
    std::vector<IndexPair> edges_;
};

} // namespace carom::physics
