#include "physics/contacts/narrow_phase.h"

#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "collision/pipeline/tolerances.h"
#include "physics/contacts/mid_phase.h"
#include "physics/contacts/pair_sorting.h"

namespace carom::physics {
namespace {

/// What a thread takes at a time, in pairs of balls, and what a pair of convex or of concave bodies counts for.
constexpr int run_cost = 800, convex_cost = 25, concave_cost = run_cost;

/// Of one of a body's pairs. Those of a convex body that hardly moves are mostly carried over from the last step, in
/// less time than it would take to send them to another core.
int pair_cost(const StepContext& context, Index body) {
    if (context.balls[body].radius > 0)
        return 1;
    const Outline& outline = context.outlines[body];
    if (outline.tests == TestClass::freeform)
        return concave_cost;
    return context.later_round || context.balls[body].travel + outline.swing > 0.5 * tolerance::reuse * outline.size
               ? convex_cost
               : 0;
}

/// Lists where each run of pairs starts, and then their end. One body's pairs stay together.
void cut_into_runs(const StepContext& context, std::span<const IndexPair> pairs, std::vector<std::size_t>& starts) {
    starts.assign(1, 0);
    int cost = 0, each = 0;
    for (std::size_t k = 0, count = thread_count() > 1 ? pairs.size() : 0; k < count; ++k) {
        if (k == 0 || pairs[k].a != pairs[k - 1].a) {
            each = pair_cost(context, pairs[k].a);
            if (cost >= run_cost) {
                starts.push_back(k);
                cost = 0;
            }
        }
        cost += each;
    }
    starts.push_back(pairs.size());
}

/// Empties a list that is about to get so many items.
template <class T>
void refit(std::vector<T>& values, std::size_t count) {
    if (values.capacity() < count || 4 * values.capacity() > 5 * count + 64) {
        values = std::vector<T>();
        values.reserve(count + count / 16);
    }
    values.clear();
}

template <class T>
void copy_to_end(const std::vector<T>& from, std::vector<T>& to) {
    to.insert(to.end(), from.begin(), from.end());
}

/// A copy, not a swap: the findings stay in this core's cache, and no chunk holds much more memory than it needs.
void gather(std::span<Findings> runs, ContactChunk& cache, ChunkWork& work) {
    std::size_t manifolds = 0, points = 0;
    for (const Findings& run : runs) {
        manifolds += run.contacts.manifolds.size();
        points += run.contacts.points.size();
    }
    refit(cache.manifolds, manifolds);
    refit(cache.points, points);
    for (Findings& run : runs) {
        if (const auto offset = static_cast<std::uint32_t>(cache.points.size()); offset > 0)
            for (Manifold& manifold : run.contacts.manifolds)
                manifold.first += offset;
        copy_to_end(run.contacts.manifolds, cache.manifolds);
        copy_to_end(run.contacts.points, cache.points);
        copy_to_end(run.watched, work.watched);
        copy_to_end(run.touching, work.touching);
        copy_to_end(run.constraints, work.constraints);
        work.points += run.points;
        work.deferred += run.deferred;
    }
}

} // namespace

void narrow_phase(StepContext& context, std::size_t chunk) {
    struct Scratch {
        std::vector<IndexPair> pairs;
        std::vector<std::size_t> starts;
        std::vector<Findings> runs;
    };
    thread_local Scratch own;
    Scratch& scratch = own; // Other threads may join in.
    std::vector<IndexPair>& pairs = scratch.pairs;
    ContactChunk& cache = context.state.contacts[chunk];
    ChunkWork& work = context.work[chunk];
    // These arrive while the pairs are being found.
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk) && work.active > 0; ++i)
        prefetch(context.balls[i]);
    pairs.clear();
    context.broad_phase->find_pairs(context.chunk_begin(chunk), context.chunk_end(chunk), pairs);
    if (context.later_round)
        std::erase_if(pairs,
                      [&](const IndexPair& pair) { return !context.in_round(pair.a) && !context.in_round(pair.b); });
    else
        work.pairs = static_cast<int>(pairs.size());
    if (pairs.empty() && work.active == 0 && !cache.busy)
        return;

    cache.busy = !pairs.empty() || context.later_round;
    mid_phase(context, chunk, pairs);
    cut_into_runs(context, pairs, scratch.starts);
    const std::size_t count = scratch.starts.size() - 1;
    scratch.runs.resize(std::max(scratch.runs.size(), count));
    parallel_for(count, [&](std::size_t k) {
        const std::size_t begin = scratch.starts[k], end = scratch.starts[k + 1];
        sort_pairs(context, cache, std::span{pairs}.subspan(begin, end - begin), k == 0 ? IndexPair{} : pairs[begin],
                   k + 1 == count ? IndexPair{no_index, no_index} : pairs[end], scratch.runs[k]);
    });
    gather(std::span{scratch.runs}.first(count), cache, work);
}

} // namespace carom::physics
