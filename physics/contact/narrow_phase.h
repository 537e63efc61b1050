#pragma once

#include "physics/step/stage.h"

namespace carom {

/// Goes through the broad phase's pairs of one chunk. Each pair is either held, with its patches in the state's cache
/// and a bond in the chunk's work, or watched for an impact. Chunks may run at once.
void sort_pairs(Stage& stage, std::size_t chunk);

} // namespace carom
