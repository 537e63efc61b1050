#pragma once

#include "collision/kinematics/drive.h"
#include "collision/kinematics/meetings.h"

namespace carom::kinematics {

/// Gears are often drawn with their teeth through each other. Going outwards from the input, this moves each such link
/// by the least that meshes it.
std::vector<Rephasing> bring_into_mesh(const Mechanism& mechanism, const Linkage& linkage, Meetings& meetings,
                                       std::vector<double>& positions);

} // namespace carom::kinematics
