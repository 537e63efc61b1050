#pragma once

#include "collision/kinematics/pairings.h"

namespace carom::kinematics {

/// A toothed cup in a ring with a few more teeth, on one axis. They mesh only where the cup is bent outwards.
struct StrainWave {
    int cup = 0, ring = 0; ///< Parts.
    int cup_teeth = 0, ring_teeth = 0;
};

std::optional<StrainWave> find_strain_wave(std::span<const PartForm> forms, const Pairings& pairings);

} // namespace carom::kinematics
