#pragma once

#include "physics/wide/region.h"

namespace carom {

/// Makes a batch of each lane set, resizing `batches` as needed. Returns whether any contact in them will rebound.
bool fill_batches(const Region::Context& context, std::span<const Region::LaneSet> sets,
                  std::vector<BallBatch>& batches, std::vector<BallRolling>& rolling);
bool fill_batches(const Region::Context& context, std::span<const Region::LaneSet> sets,
                  std::vector<PatchBatch>& batches);

inline CachedPoint* points_of(Stage& stage, const Patch& patch) {
    return stage.state.contacts[patch.pair.a / chunk_size].points.data() + patch.first;
}

/// Impacts slower than this get no rebound and are not listed: they are what a pile's own settling looks like.
inline float least_impact(const Stage& stage) {
    return static_cast<float>(length(stage.state.settings.gravity) * stage.state.settings.step);
}

} // namespace carom
