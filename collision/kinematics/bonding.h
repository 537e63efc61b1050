#pragma once

#include "collision/kinematics/clusters.h"

namespace carom::kinematics {

/// Joins the parts that move as one, and chooses the frame. The rules are those of docs/machine.md.
void bond_parts(Clusters& clusters, std::span<const Part> parts, const AssemblyOptions& options);

/// Applies the rules again, after something more was joined.
void bond_further(Clusters& clusters);

} // namespace carom::kinematics
