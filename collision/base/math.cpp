#include <carom/math.h>

#include "collision/base/branchless.h"

namespace carom {

Quat from_rotation_vector(const Vec3& v) {
    const double square = length_squared(v);
    if (square < 0.16) {
        // Taylor series in the half angle, whose next terms are below the rounding error of a double.
        // They are summed in pairs, so that few products wait for each other.
        const double x = square / 4, y = x * x;
        const double cosine =
            1 + (x * -0.5 + y * ((1.0 / 24 - x * (1.0 / 720)) + y * (1.0 / 40320 - x * (1.0 / 3628800))));
        const double sinc =
            1 + (x * (-1.0 / 6) + y * ((1.0 / 120 - x * (1.0 / 5040)) + y * (1.0 / 362880 - x * (1.0 / 39916800))));
        return {cosine, v * (0.5 * sinc)};
    }
    const double angle = std::sqrt(square);
    return {std::cos(angle / 2), v * (std::sin(angle / 2) / angle)};
}

Vec3 to_rotation_vector(const Quat& q) {
    const Vec3 axis = Vec3{q.x, q.y, q.z} * (q.w < 0 ? -1.0 : 1.0);
    const double sine = length(axis);
    return sine < 1e-8 ? 2.0 * axis : axis * (2 * std::atan2(sine, std::abs(q.w)) / sine);
}

Aabb transformed(const Aabb& box, const Pose& pose) {
    if (box.empty())
        return box;
    const Mat3 axes = mat3_cast(pose.orientation);
    const Vec3 half = 0.5 * box.size();
    const Vec3 centre = pose.position + axes * box.centre();
    const Vec3 extent = magnitudes(axes[0]) * half.x + magnitudes(axes[1]) * half.y + magnitudes(axes[2]) * half.z;
    return {centre - extent, centre + extent};
}

// Cyclic Jacobi rotations, gathered in a quaternion so that the axes stay orthonormal and right-handed.
PrincipalAxes principal_axes(const Mat3& symmetric) {
    const double scale = std::abs(symmetric[0][0]) + std::abs(symmetric[1][1]) + std::abs(symmetric[2][2]);
    Quat axes{1, 0, 0, 0};
    Mat3 m = symmetric;
    for (int turn = 0, quiet = 0; turn < 60 && quiet < 3; ++turn) {
        const int k = turn % 3, i = (k + 1) % 3, j = (k + 2) % 3;
        if (std::abs(m[i][j]) <= 1e-15 * scale) {
            ++quiet;
            continue;
        }
        quiet = 0;
        Vec3 rotation{0};
        rotation[k] = m[i][i] == m[j][j] ? pi / 4 : 0.5 * std::atan(2 * m[i][j] / (m[i][i] - m[j][j]));
        axes = normalize(axes * from_rotation_vector(rotation));
        const Mat3 r = mat3_cast(axes);
        m = transpose(r) * symmetric * r;
    }
    return {{m[0][0], m[1][1], m[2][2]}, axes};
}

} // namespace carom
