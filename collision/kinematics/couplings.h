#pragma once

#include "collision/kinematics/belts.h"
#include "collision/kinematics/mechanism.h"

namespace carom::kinematics {

/// Ties together the joints of a belt's wheels, and of any slider that is clamped to it, and says so in the mechanism's
/// assumptions. If their motion does not follow from the belt's path, that is the mechanism's obstacle.
void couple_belt(Mechanism& mechanism, const Belt& belt, std::span<const Part> parts);

} // namespace carom::kinematics
