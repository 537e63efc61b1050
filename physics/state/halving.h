#pragma once

#include "physics/state/bodies.h"

#include <span>

namespace carom::physics {

struct SpaceItem {
    Vec3f position;
    Index index;
    int rank; ///< Bodies are sorted in space only among those of their rank.
};

/// Cuts items across the longest side of their box, so that the `first` lowest come first.
void halve_in_space(std::span<SpaceItem> items, std::size_t first);

} // namespace carom::physics
