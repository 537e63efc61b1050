#pragma once

#include "collision/kinematics/belts.h"
#include "collision/kinematics/motors.h"

namespace carom::kinematics {

/// What is seen in an assembly before any of its parts are joined.
struct Survey {
    std::span<const Part> parts;
    std::shared_ptr<const std::vector<PartForm>> forms; ///< Belts, chains and springs have none.
    Pairings pairings;
    std::vector<Belt> belts;
    std::vector<int> springs;
};

struct Jointing {
    Mechanism mechanism;       ///< With its likeliest input, whatever the options say.
    std::vector<Motor> motors; ///< What else might be one.
};

/// Gathers the parts into links and finds the joints, giving each of `motors` a hinge. Throws Error.
Jointing find_joints(const Survey& survey, AssemblyOptions options, std::span<const Motor> motors);

} // namespace carom::kinematics
