#include "collision/solid/contact/tree_pair.h"

#include "collision/base/prefetch.h"

#include <utility>

namespace carom::solids {
namespace {

/// At least `count` items to write over, with those before kept.
template <class T>
T* room_for(std::vector<T>& items, std::size_t count) {
    if (items.size() < count)
        items.resize(2 * count);
    return items.data();
}

} // namespace

TreePair::TreePair(const PlacedModel& a, const PlacedModel& b, const Query& query, bool crossings)
    : a_(a), b_(b), nodes_{a.model.tree.nodes.data(), b.model.tree.nodes.data()},
      sieves_{Sieve{Carrier(b.frame, b.model.tree, a.frame, a.model.tree),
                    {},
                    crossings ? Sieve::crossings_of_inset_node : Sieve::contacts},
              Sieve{Carrier(a.frame, a.model.tree, b.frame, b.model.tree),
                    {},
                    crossings ? Sieve::crossings_of_inset_bound : Sieve::contacts}} {
    narrow(query);
}

void TreePair::narrow(const Query& query) {
    const double magnitude = 2 * (a_.reach() + b_.reach()) + length(b_.centre() - a_.centre());
    sieves_[0].range = Range::of(a_, query, magnitude);
    sieves_[1].range = Range::of(b_, query, magnitude);
}

// The visits of one side are judged in a batch, and no branch depends on a verdict. Node by node, most of the time goes
// on branches that were guessed wrong and on waiting for memory.
std::span<const LeafPair> TreePair::leaves() const {
    struct Scratch {
        std::array<std::vector<Visit>, 2> waiting;
        std::vector<Visit> batch;
        std::vector<Verdict> verdicts;
        std::vector<std::uint32_t> chosen; ///< Four times the visit, plus the child.
        std::vector<LeafPair> leaves;
    };
    thread_local Scratch own;
    Scratch& scratch = own;
    std::array<std::size_t, 2> counts{0, a_.model.tree.root_count};
    room_for(scratch.waiting[1], counts[1]);
    for (std::uint32_t k = 0; k < counts[1]; ++k)
        scratch.waiting[1][k] = first_visit(k);

    std::size_t found = 0;
    while (counts[0] + counts[1] > 0) {
        const std::size_t side = counts[1] > counts[0] ? 1 : 0;
        scratch.batch.swap(scratch.waiting[side]);
        const std::span batch{scratch.batch.data(), std::exchange(counts[side], 0)};
        Verdict* verdicts = room_for(scratch.verdicts, batch.size());
        cull_pairs(sieves_[side], batch, verdicts);

        std::uint32_t* chosen = room_for(scratch.chosen, 4 * batch.size());
        std::size_t count = 0;
        for (std::uint32_t k = 0; k < batch.size(); ++k)
#pragma GCC unroll 4
            for (std::uint32_t child = 0; child < 4; ++child) {
                chosen[count] = 4 * k + child;
                count += verdicts[k].chosen >> child & 1U;
            }

        const std::array waiting{room_for(scratch.waiting[0], counts[0] + count),
                                 room_for(scratch.waiting[1], counts[1] + count)};
        LeafPair* leaves = room_for(scratch.leaves, found + count);
        for (const std::uint32_t place : std::span{chosen, count}) {
            const Visit& above = batch[place / 4];
            const Branch child{above.node, place % 4};
            const Next below = next(side, above.bound, child);
            prefetch(*below.visit.node);
            waiting[below.side][counts[below.side]] = below.visit;
            counts[below.side] += std::size_t{!below.at_leaves};
            leaves[found][side] = child.id();
            leaves[found][1 - side] = above.bound.id();
            found += std::size_t{below.at_leaves};
        }
    }
    return {scratch.leaves.data(), found};
}

} // namespace carom::solids
