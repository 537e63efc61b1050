#pragma once

#include "physics/wide/region.h"

namespace carom {

/// Leaves the forces of each lane set's batch in the contact cache, and lists the impacts that were taken.
void unpack_batches(const Region::Context& context, std::span<Region::LaneSet> sets,
                    const std::vector<BallBatch>& batches, std::vector<Impact>& impacts);
void unpack_batches(const Region::Context& context, std::span<Region::LaneSet> sets,
                    const std::vector<PatchBatch>& batches, std::vector<Impact>& impacts);

} // namespace carom
