#pragma once

#include <array>

namespace carom::inline fit {

using Vector6 = std::array<double, 6>;

inline double dot(const Vector6& a, const Vector6& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5];
}

/// A linear least-squares problem in up to six unknowns, gathered one equation at a time.
class NormalEquations {
public:
    /// Asks that dot(row, x) be `value`.
    void add(const Vector6& row, double value);
    /// The x with the least sum of squared errors plus `ridge` |x|^2. The ridge must be positive.
    Vector6 solve(double ridge) const;

private:
    std::array<Vector6, 6> matrix_{}; ///< The lower triangle.
    Vector6 right_{};
};

} // namespace carom::inline fit
