#pragma once

#include <carom/math.h>

#include <glm/gtc/type_ptr.hpp>

// GLM's own forms of these compile to branches, which the processor guesses wrong when they depend on the data.
namespace carom {

inline Vec3 magnitudes(const Vec3& v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

inline double entry(const Vec3& v, int axis) {
    return glm::value_ptr(v)[axis];
}

} // namespace carom
