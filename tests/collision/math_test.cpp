#include "collision/base/random.h"

#include <doctest/doctest.h>

using namespace carom;

TEST_CASE("a rotation vector survives the trip through a quaternion, however small") {
    Random random;
    for (const double angle : {0.0, 1e-12, 1e-5, 0.009, 0.011, 1.0, 3.0}) {
        const Vec3 v = angle * random.direction();
        CHECK(length(to_rotation_vector(from_rotation_vector(v)) - v) <= 1e-14 * angle);
    }
}

TEST_CASE("principal axes rebuild the matrix") {
    Random random;
    for (int trial = 0; trial < 100; ++trial) {
        const Mat3 m{random.in_cube(1), random.in_cube(1), random.in_cube(1)};
        const Mat3 symmetric = m * transpose(m);
        const auto [values, axes] = principal_axes(symmetric);
        for (int k = 0; k < 3; ++k) {
            const Vec3 axis = mat3_cast(axes)[k];
            CHECK(length(symmetric * axis - values[k] * axis) < 1e-12);
        }
    }
}
