#pragma once

#include "collision/base/prefetch.h"
#include "physics/solvers/wide/region.h"

namespace carom::physics {

/// Makes a batch of each lane set, resizing `batches` as needed. Returns whether any contact in them will rebound.
/// `rolling` may be null if no manifold has rolling friction.
bool fill_batches(const Region::Workspace& workspace, std::span<const Region::LaneSet> sets,
                  std::vector<BallBatch>& batches, std::vector<BallRolling>* rolling);
bool fill_batches(const Region::Workspace& workspace, std::span<const Region::LaneSet> sets,
                  std::vector<ManifoldBatch>& batches);

inline CachedPoint* points_of(StepContext& context, const Manifold& manifold) {
    return context.state.cache_of(manifold.pair).points.data() + manifold.first;
}

/// Impacts slower than this get no rebound and are not listed: they are what a pile's own settling looks like.
class LeastImpact {
public:
    explicit LeastImpact(const WorldState& state)
        : state_(state), usual_(static_cast<float>(length(state.gravity) * state.settings.step)) {}

    float operator()(const Manifold& manifold) const {
        return state_.loads.empty() ? usual_ : static_cast<float>(state_.pull(manifold.pair) * state_.settings.step);
    }

private:
    const WorldState& state_;
    float usual_;
};

/// For a loop that has reached set `k`. The manifolds come first, since they tell where their points are.
/// A ManifoldBatch is long enough for the processor to fetch unaided.
template <class Batch>
void prefetch_ahead(StepContext& context, std::span<const Region::LaneSet> sets, const std::vector<Batch>& batches,
                    std::size_t k) {
    if (const std::size_t far = k + batches_ahead; far < sets.size()) {
        if constexpr (std::is_same_v<Batch, BallBatch>)
            prefetch(batches[far]);
        for (int lane = 0; lane < sets[far].count; ++lane)
            prefetch(*sets[far].items[lane]);
    }
    if (const std::size_t near = k + batches_ahead / 2; near < sets.size())
        for (int lane = 0; lane < sets[near].count; ++lane)
            prefetch(*points_of(context, *sets[near].items[lane]));
}

} // namespace carom::physics
