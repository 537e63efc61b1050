#pragma once

#include <carom/world.h>

namespace carom::physics {

/// What a flat world leaves of a velocity or a force.
template <class Vector>
Vector along_plane(Vector v, Flat flat) {
    if (flat != Flat::no)
        v[static_cast<int>(flat) - 1] = 0;
    return v;
}

/// What it leaves of a spin or a torque.
inline Vec3 about_normal(const Vec3& v, Flat flat) {
    return flat == Flat::no ? v : v - along_plane(v, flat);
}

inline Load flattened(const Load& load, Flat flat) {
    return {along_plane(load.force, flat), about_normal(load.torque, flat)};
}

} // namespace carom::physics
