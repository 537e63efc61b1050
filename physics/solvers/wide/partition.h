#pragma once

#include "collision/base/parallel.h"
#include "collision/base/relay.h"
#include "physics/solvers/wide/region.h"

#include <atomic>

namespace carom::physics {

/// Divides the contacts of the wide solver's bodies among regions that threads can solve side by side.
///
/// Space is halved again and again. Each piece's own contacts form a region, as do those across each cut; a cut is
/// solved after its two sides. The sides share no body, so threads can take them without changing any result.
///
/// With a single cut a pass is so short that waiting for the cut would show. So the first side's core, the contacts
/// that share no body with the cut, is a region of its own, and is solved while the second side's thread does the cut.
class Partition {
public:
    /// Neighbouring bodies of one chunk.
    struct Run {
        Index begin, end;

        Index chunk() const { return begin / chunk_size; }
    };
    /// Node 1 is the root and node n has the sides 2n and 2n + 1. Node 0 is the core, if there is one.
    struct alignas(64) Node {
        Region region;
        Region::Outcome outcome;
        std::vector<std::pair<const Manifold*, float>> strains;
        std::array<std::vector<Manifold*>, 5> handed_up; ///< A leaf's manifolds for the cuts above it, by their depth.
        alignas(64) unsigned sides_done = 0;             ///< Counts on from pass to pass.
    };

    /// `chosen` says for each body whether it is to be moved.
    void divide(const StepContext& context, std::span<const std::uint8_t> chosen, bool jointed);
    /// Gives a node's region its manifolds, once the bodies are loaded. It must be called in a traversal.
    void collect(StepContext& context, WideBodies& bodies, std::size_t node);
    /// Calls visit(pass, node) for every node in each of so many passes.
    template <class Visit>
    void traverse(std::size_t passes, const Visit& visit);

    /// The chunks with work for the solver or, if the chosen bodies are scattered, little more than those.
    std::span<const Run> runs() const { return runs_; }
    bool is_scattered() const { return scattered_; }
    /// A leaf is the first in a pass to come to the bodies of its runs. Other nodes have none.
    std::span<const Run> runs_of(std::size_t node) const {
        return is_leaf(node) ? runs().subspan(ranges_[node].a, ranges_[node].b - ranges_[node].a) : runs().first(0);
    }
    /// The processor reads ahead. Going through these runs towards the other side, it would take that one's bodies.
    bool goes_backward(std::size_t node) const { return has_core() && node == first_side; }

    /// The regions' spare bodies follow those of the world, and the border's copies follow them.
    Index stand_in(std::size_t node) const { return count_ + Region::spare_bodies * static_cast<Index>(node); }
    Index first_copy() const { return stand_in(nodes_.size()); }
    Index most_copies() const { return has_core() ? chunk_size * ranges_[first_side].b : 0; }
    /// Null unless the node works on its copies.
    const Border* border_of(std::size_t node) const { return has_core() && node == root ? &border_ : nullptr; }
    /// A visit that reads or writes the bodies' `values` begins and ends with these.
    void receive(std::size_t node, WideBody* values);
    void pass_on(std::size_t node, WideBody* values);

    Node& operator[](std::size_t node) { return nodes_[node]; }
    std::span<const Node> nodes() const { return std::span{nodes_}.subspan(has_core() ? 0 : 1); }

private:
    static constexpr std::size_t core = 0, root = 1, first_side = 2, second_side = 3;

    bool has_core() const { return depth_ == 1; }
    bool is_leaf(std::size_t node) const { return node >> depth_ != 0; }
    bool is_cut(std::size_t node) const { return node != core && !is_leaf(node); }
    void list_runs(const StepContext& context, bool jointed);
    template <class Keep>
    void sort_manifolds(StepContext& context, WideBodies& bodies, std::size_t leaf, const Keep& keep);

    std::span<const std::uint8_t> chosen_;
    std::vector<Run> runs_;
    bool scattered_ = false;
    Index count_ = 0;
    unsigned depth_ = 0;
    std::vector<IndexPair> ranges_;    ///< Of each node, in `runs_`.
    std::vector<std::uint8_t> leaves_; ///< The leaf of each chunk.
    std::vector<Node> nodes_;
    Border border_;
};

template <class Visit>
void Partition::traverse(std::size_t passes, const Visit& visit) {
    if (has_core()) {
        parallel_relay(2 * passes, [&visit](std::size_t side, std::size_t stage) {
            constexpr std::size_t order[2][2]{{first_side, core}, {second_side, root}};
            visit(stage / 2, order[side][stage % 2]);
        });
        return border_.take_back();
    }
    const std::size_t leaves = 1U << depth_;
    for (std::size_t pass = 0; pass < passes; ++pass) {
        parallel_for(leaves, [&](std::size_t k) {
            // Whichever thread finishes the second side of a cut goes on to the cut.
            std::size_t node = leaves + k;
            do
                visit(pass, node);
            while ((node /= 2) > root && std::atomic_ref(nodes_[node].sides_done).fetch_add(1) % 2 == 1);
        });
        // Either thread might finish last here, and the first cut's batches would keep moving between their caches.
        if (depth_ > 0)
            visit(pass, root);
    }
}

} // namespace carom::physics
