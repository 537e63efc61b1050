#pragma once

#include "physics/solvers/wide/region.h"

namespace carom::physics {

/// Leaves the forces of each lane set's batch in the contact cache, and lists the impacts that were taken.
void unpack_batches(const Region::Workspace& workspace, std::span<Region::LaneSet> sets,
                    const std::vector<BallBatch>& batches, std::vector<Impact>& impacts);
void unpack_batches(const Region::Workspace& workspace, std::span<Region::LaneSet> sets,
                    const std::vector<ManifoldBatch>& batches, std::vector<Impact>& impacts);

} // namespace carom::physics
