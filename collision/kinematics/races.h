#pragma once

#include "collision/kinematics/clusters.h"

namespace carom::kinematics {

/// Finds the bearings that come as separate balls or rollers. Each gets a rolling fit between its races, and its
/// rolling parts and their cage go with the outer one.
void find_races(Clusters& clusters);

} // namespace carom::kinematics
