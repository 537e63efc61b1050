#pragma once

#include "app/assembly/parts/assembly_state.h"

namespace carom::inline assembly {

struct Picked {
    int part = -1;
    Vec3 point{0};
    std::optional<Triangle> facet; ///< Where it is shown. A cut face has none.
};

/// The part that is seen along the ray, and where.
Picked pick(const AssemblyState& state, Ray ray);

} // namespace carom::inline assembly
