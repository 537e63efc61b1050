#include "physics/solvers/wide/partition.h"

#include "physics/state/spatial_order.h"

#include <bit>

namespace carom::physics {
namespace {

constexpr unsigned deepest = 5;
constexpr Index chunks_per_leaf = 4; ///< At least, but for the first cut. Smaller leaves waste lanes.
/// Up to so many bodies among several chunks, such as those that bounce off a heap, are picked out one by one.
constexpr Index most_scattered = 48;

/// Asks for what it takes to pack a cut's manifolds, which another thread may have had last.
void send_for(const StepContext& context, const WideBodies& bodies, std::span<Manifold* const> manifolds) {
    for (const Manifold* manifold : manifolds)
        prefetch(*manifold);
    for (const Manifold* manifold : manifolds) {
        const Index body = manifold->pair.a;
        prefetch(context.state.contacts[body / chunk_size].points[manifold->first]);
        prefetch(bodies.responses[body]);
        if (!bodies.scales[body / chunk_size].empty())
            prefetch(bodies.scale_of(body));
    }
}

} // namespace

void Partition::list_runs(const StepContext& context, bool jointed) {
    scattered_ = !jointed && context.chunks() > 1 && std::ranges::count(chosen_, 1) <= most_scattered;
    runs_.clear();
    for (Index chunk = 0; chunk < context.chunks(); ++chunk) {
        const Run whole{context.chunk_begin(chunk), context.chunk_end(chunk)};
        // A manifold is kept with its first body, which may be an obstacle.
        if ((!scattered_ &&
             std::ranges::any_of(chosen_.subspan(whole.begin, whole.end - whole.begin), std::identity{})) ||
            (context.work[chunk].obstacles && !context.work[chunk].constraints.empty()))
            runs_.push_back(whole);
        else
            for (Index i = whole.begin; i < whole.end && scattered_; ++i)
                if (chosen_[i])
                    runs_.push_back({i, i + 1});
    }
}

void Partition::divide(const StepContext& context, std::span<const std::uint8_t> chosen, bool jointed) {
    chosen_ = chosen;
    count_ = context.state.count();
    list_runs(context, jointed);
    const auto count = static_cast<Index>(runs_.size());
    depth_ =
        count < 2 || scattered_ ? 0 : std::clamp<unsigned>(std::bit_width(count / chunks_per_leaf), 2, deepest + 1) - 1;
    nodes_.resize(2U << depth_);
    ranges_.resize(nodes_.size());
    leaves_.resize(context.chunks());
    ranges_[root] = {0, count};
    for (std::size_t node = root; node < nodes_.size(); ++node) {
        for (const Run& run : runs_of(node))
            leaves_[run.chunk()] = static_cast<std::uint8_t>(node);
        if (const auto [first, last] = ranges_[node]; !is_leaf(node)) {
            nodes_[node].sides_done = 0;
            ranges_[2 * node] = {first, middle_chunk(first, last)};
            ranges_[2 * node + 1] = {middle_chunk(first, last), last};
        }
    }
}

/// Calls `keep` with a leaf's own manifolds, and hands up the others.
template <class Keep>
void Partition::sort_manifolds(StepContext& context, WideBodies& bodies, std::size_t leaf, const Keep& keep) {
    for (std::vector<Manifold*>& list : nodes_[leaf].handed_up)
        list.clear();
    for (const Run& run : runs_of(leaf)) {
        ContactChunk& cache = context.state.contacts[run.chunk()];
        const auto from = [&](Index body) {
            return std::ranges::lower_bound(cache.manifolds, IndexPair{body, 0}, {}, &Manifold::pair);
        };
        const std::span manifolds{from(run.begin), from(run.end)};
        for (std::size_t k = 0; k < manifolds.size(); ++k) {
            prefetch(manifolds[std::min(k + manifolds_ahead, manifolds.size() - 1)]);
            if (!has_core()) // Else they are in the cache, or in the other thread's and not needed here.
                prefetch(bodies.responses[manifolds[std::min(k + manifolds_ahead / 2, manifolds.size() - 1)].pair.b]);
            Manifold& manifold = manifolds[k];
            const auto [a, b] = manifold.pair;
            if (!manifold.held || !(chosen_[a] || chosen_[b]))
                continue;
            if (scattered_ && !chosen_[b])
                bodies.responses[b] = {};
            if (const std::size_t other = chosen_[b] ? leaves_[b / chunk_size] : leaf; other == leaf)
                keep(manifold);
            else
                nodes_[leaf].handed_up[depth_ - std::bit_width(other ^ leaf)].push_back(&manifold);
        }
    }
}

void Partition::collect(StepContext& context, WideBodies& bodies, std::size_t node) {
    if (node == core)
        return; // The first side has seen to it.
    const auto add = [&](std::size_t to, Manifold& manifold) {
        const Response &a = bodies.responses[manifold.pair.a], &b = bodies.responses[manifold.pair.b];
        if (a.jolted || b.jolted)
            context.state.cache_of(manifold.pair).unload(manifold);
        nodes_[to].region.add(manifold, a, b);
    };
    nodes_[node].region.clear();
    if (is_cut(node)) {
        const unsigned depth = std::bit_width(node) - 1, below = depth_ - depth;
        for (std::size_t leaf = node << below; leaf < (node + 1) << below; ++leaf) {
            send_for(context, bodies, nodes_[leaf].handed_up[depth]);
            for (Manifold* manifold : nodes_[leaf].handed_up[depth])
                add(node, *manifold);
        }
    } else if (has_core() && node == first_side) {
        thread_local std::vector<Manifold*> own;
        own.clear();
        sort_manifolds(context, bodies, node, [&](Manifold& manifold) { own.push_back(&manifold); });
        border_.reset(count_, first_copy());
        for (const Manifold* manifold : nodes_[node].handed_up[0])
            if (chosen_[manifold->pair.a])
                border_.add(manifold->pair.a);
        nodes_[core].region.clear();
        for (Manifold* manifold : own)
            add(border_.has(manifold->pair.a) || border_.has(manifold->pair.b) ? node : core, *manifold);
    } else {
        sort_manifolds(context, bodies, node, [&](Manifold& manifold) { add(node, manifold); });
    }
}

void Partition::receive(std::size_t node, WideBody* values) {
    if (has_core()) {
        if (node == first_side)
            border_.take_back();
        else if (node == root)
            border_.send_for(values);
    } else if (is_cut(node)) {
        nodes_[node].region.prefetch_bodies(values);
    } else {
        // The bodies along a cut go from thread to thread and back in every pass. Two share a cache line.
        for (const Run& run : runs_of(node))
            for (Index i = run.begin; i < run.end; i += 2)
                prefetch_to_write(values[i]);
    }
}

void Partition::pass_on(std::size_t node, WideBody* values) {
    if (has_core() && node == first_side)
        border_.lend(values);
}

} // namespace carom::physics
