#include "collision/fit/normal_equations.h"

#include <algorithm>
#include <cmath>

namespace carom::inline fit {

void NormalEquations::add(const Vector6& row, double value) {
    for (std::size_t i = 0; i < 6; ++i) {
        right_[i] += row[i] * value;
        for (std::size_t j = 0; j <= i; ++j)
            matrix_[i][j] += row[i] * row[j];
    }
}

// Cholesky's factorisation, with the forward substitution done as each row is finished.
Vector6 NormalEquations::solve(double ridge) const {
    std::array<Vector6, 6> factor = matrix_;
    Vector6 x = right_;
    for (std::size_t i = 0; i < 6; ++i) {
        for (std::size_t j = 0; j <= i; ++j) {
            double sum = factor[i][j];
            for (std::size_t k = 0; k < j; ++k)
                sum -= factor[i][k] * factor[j][k];
            factor[i][j] = j < i ? sum / factor[j][j] : std::sqrt(std::max(sum, 0.0) + ridge);
        }
        for (std::size_t k = 0; k < i; ++k)
            x[i] -= factor[i][k] * x[k];
        x[i] /= factor[i][i];
    }
    for (std::size_t i = 6; i-- > 0;) {
        for (std::size_t k = i + 1; k < 6; ++k)
            x[i] -= factor[k][i] * x[k];
        x[i] /= factor[i][i];
    }
    return x;
}

} // namespace carom::inline fit
