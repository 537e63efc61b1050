#include "physics/constraints/body_matrix.h"

namespace carom::physics {
namespace {

constexpr double effort_per_product = 120, effort_per_term = 100;

/// Adds scale p q^T.
void add_outer_product(BlockCholesky::Block& block, const Six& p, const Six& q, double scale) {
    for (std::size_t k = 0; k < block.size(); ++k)
        add_scaled(block[k], p, scale * q[k]);
}

} // namespace

/// Only terms join bodies, so contacts that bear nothing cost nothing.
void BodyMatrix::plan(std::span<const RowBody> bodies) {
    if (ranks_.empty())
        edges_.clear();
    std::uint32_t nodes = 0;
    ranks_.clear();
    for (const RowBody& body : bodies)
        ranks_.push_back(body.inverse_mass > 0 ? nodes++ : no_index);
    const auto join = [&](std::uint32_t a, std::uint32_t b) {
        const IndexPair edge{ranks_[a], ranks_[b]};
        if (edge.a != no_index && edge.b != no_index && a != b && (edges_.empty() || edges_.back() != edge))
            edges_.push_back(edge);
    };
    for (const Term& term : terms) {
        join(term.a, term.b);
        if (!term.second)
            continue;
        join(term.second->a, term.second->b);
        for (const std::uint32_t body : {term.a, term.b})
            for (const std::uint32_t other : {term.second->a, term.second->b})
                join(body, other);
    }
    matrix_.pattern.plan(nodes, edges_);
    for (std::uint32_t& rank : ranks_)
        rank = rank == no_index ? rank : matrix_.pattern.rank(rank);
}

/// Adds a term of two parts. Returns false if it lies outside the pattern.
bool BodyMatrix::add_parts(const Term& term) {
    const std::array<Side, 2> first = sides(term), second = sides(*term.second);
    const std::array all{first[0], first[1], second[0], second[1]};
    for (const Side& high : all)
        for (const Side& low : all) {
            if (high.rank == no_index || low.rank > high.rank)
                continue;
            const std::uint32_t entry = low.rank == high.rank ? 0 : matrix_.pattern.find(high.rank, low.rank);
            if (low.rank != high.rank && entry == matrix_.pattern.entries())
                return false;
            add_outer_product(low.rank == high.rank ? matrix_.diagonal(high.rank) : matrix_.below(entry), high.entries,
                              low.entries, term.weight);
        }
    return true;
}

/// Returns false if a term lies outside the pattern.
bool BodyMatrix::assemble(std::span<const RowBody> bodies) {
    matrix_.clear();
    for (std::size_t body = 0; body < ranks_.size(); ++body) {
        if (ranks_[body] == no_index)
            continue;
        BlockCholesky::Block& block = matrix_.diagonal(ranks_[body]);
        const Mat3 inertia = inverse(bodies[body].inverse_inertia);
        const double mass = 1 / bodies[body].inverse_mass;
        for (int i = 0; i < 3; ++i) {
            block[i][i] = mass;
            block[3 + i] = {0, 0, 0, inertia[i].x, inertia[i].y, inertia[i].z};
        }
    }
    for (const Term& term : terms) {
        if (term.second) {
            if (!add_parts(term))
                return false;
            continue;
        }
        const std::array<Side, 2> both = sides(term);
        for (const auto& [rank, entries] : both)
            if (rank != no_index)
                add_outer_product(matrix_.diagonal(rank), entries, entries, term.weight);
        const Side &low = both[both[0].rank < both[1].rank ? 0 : 1], &high = both[both[0].rank < both[1].rank ? 1 : 0];
        if (high.rank == no_index)
            continue;
        const std::uint32_t entry = matrix_.pattern.find(high.rank, low.rank);
        if (entry == matrix_.pattern.entries())
            return false;
        add_outer_product(matrix_.below(entry), high.entries, low.entries, term.weight);
    }
    return true;
}

bool BodyMatrix::factor(std::span<const RowBody> bodies) {
    while (ranks_.empty() || !assemble(bodies))
        plan(bodies);
    return matrix_.factor();
}

double BodyMatrix::effort() const {
    return effort_per_product * matrix_.pattern.cost() + effort_per_term * static_cast<double>(terms.size());
}

} // namespace carom::physics
