#include "collision/kinematics/least_motion.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace carom::kinematics {
namespace {

constexpr int most_newton_steps = 60;

/// Solves in place by Cholesky's method. Only the lower triangle is read. No pivot is truly less than its `floor`.
void solve_symmetric(std::vector<double>& matrix, std::vector<double>& vector, std::span<const double> floor) {
    const std::size_t n = vector.size();
    for (std::size_t i = 0; i < n; ++i) {
        double* const row = &matrix[i * n];
        for (std::size_t j = 0; j <= i; ++j) {
            const double rest = row[j] - std::inner_product(row, row + j, &matrix[j * n], 0.0);
            row[j] = j < i ? rest / matrix[j * n + j] : std::sqrt(std::max(rest, floor[i]));
        }
        vector[i] = (vector[i] - std::inner_product(row, row + i, vector.begin(), 0.0)) / row[i];
    }
    for (std::size_t i = n; i-- > 0;) {
        for (std::size_t j = i + 1; j < n; ++j)
            vector[i] -= matrix[j * n + i] * vector[j];
        vector[i] /= matrix[i * n + i];
    }
}

/// Newton's step for the rows that are broken now.
std::vector<double> newton_step(const GapRows& rows, std::span<const Wish> wishes, std::span<const double> move,
                                std::span<const double> gaps) {
    const std::size_t n = rows.width;
    std::vector<double> matrix(n * n), step(n), floor(n);
    for (std::size_t index = 0; index < gaps.size(); ++index) {
        if (index >= rows.equalities && gaps[index] >= 0)
            continue;
        const std::span<const double> row = rows.row(index);
        for (std::size_t i = 0; i < n; ++i) {
            if (row[i] == 0 || std::isinf(wishes[i].weight))
                continue;
            step[i] -= row[i] * gaps[index];
            for (std::size_t j = 0; j <= i; ++j)
                matrix[i * n + j] += std::isinf(wishes[j].weight) ? 0 : row[i] * row[j];
        }
    }
    for (std::size_t i = 0; i < n; ++i) {
        floor[i] = std::isinf(wishes[i].weight) ? 1 : wishes[i].weight;
        matrix[i * n + i] += floor[i];
        step[i] -= floor[i] * (move[i] - wishes[i].value);
    }
    solve_symmetric(matrix, step, floor);
    return step;
}

} // namespace

double GapRows::after(std::size_t index, std::span<const double> move) const {
    return std::inner_product(move.begin(), move.end(), row(index).begin(), gaps[index]);
}

// The cost is convex and piecewise quadratic, so Newton's method with an exact line search ends in a few steps.
std::vector<double> least_motion(const GapRows& rows, std::span<const Wish> wishes) {
    std::vector<double> move, gaps(rows.gaps.size());
    for (const Wish& wish : wishes)
        move.push_back(wish.value);
    struct Bend {
        double at, gap, rate;
    };
    std::vector<Bend> bends;
    for (int count = 0; count < most_newton_steps; ++count) {
        for (std::size_t index = 0; index < gaps.size(); ++index)
            gaps[index] = rows.after(index, move);
        const std::vector<double> step = newton_step(rows, wishes, move, gaps);
        // Along the step, the cost's slope is slope + t curvature, which changes wherever a row breaks or mends.
        double slope = 0, curvature = 0;
        for (std::size_t i = 0; i < move.size(); ++i)
            if (!std::isinf(wishes[i].weight)) {
                slope += wishes[i].weight * (move[i] - wishes[i].value) * step[i];
                curvature += wishes[i].weight * step[i] * step[i];
            }
        const double least_curvature = curvature;
        bends.clear();
        for (std::size_t index = 0; index < gaps.size(); ++index) {
            const double gap = gaps[index],
                         rate = std::inner_product(step.begin(), step.end(), rows.row(index).begin(), 0.0);
            if (index < rows.equalities || gap < 0) {
                slope += gap * rate;
                curvature += rate * rate;
            }
            if (index >= rows.equalities && (gap < 0 ? rate > 0 : rate < 0))
                bends.push_back({-gap / rate, gap, rate});
        }
        if (!(slope < 0 && least_curvature > 0))
            break;
        std::ranges::sort(bends, {}, &Bend::at);
        std::size_t passed = 0;
        for (; passed < bends.size() && slope + bends[passed].at * curvature < 0; ++passed) {
            const Bend& bend = bends[passed];
            const double sign = bend.gap < 0 ? -1 : 1;
            slope += sign * bend.gap * bend.rate;
            curvature = std::max(curvature + sign * bend.rate * bend.rate, least_curvature);
        }
        const double share = std::max(-slope / curvature, passed > 0 ? bends[passed - 1].at : 0);
        for (std::size_t i = 0; i < move.size(); ++i)
            move[i] += share * step[i];
        if (passed == 0)
            break;
    }
    return move;
}

} // namespace carom::kinematics
