#pragma once

#include "collision/kinematics/clusters.h"

namespace carom::kinematics {

/// A motor is often drawn as one solid, which then fixes what it drives to what holds it.
struct Motor {
    int body = 0;
    std::vector<int> driven; ///< The parts that turn with its shaft or its face, the largest first.
    Ray axis;
    bool has_shaft = false;
};

/// The bulky parts that are all that holds something smaller, on their axis, to the rest of their cluster.
/// The likeliest come first.
std::vector<Motor> possible_motors(Clusters& clusters);

} // namespace carom::kinematics
