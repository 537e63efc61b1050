#pragma once

#include "physics/solvers/wide/region.h"

namespace carom::physics {

/// Leaves the forces of each lane set's batch in the contact cache, and adds to the outcome.
void unpack_batches(const Region::Workspace& workspace, std::span<Region::LaneSet> sets,
                    const std::vector<BallBatch>& batches, Region::Outcome& outcome);
void unpack_batches(const Region::Workspace& workspace, std::span<Region::LaneSet> sets,
                    const std::vector<ManifoldBatch>& batches, Region::Outcome& outcome);

} // namespace carom::physics
