#pragma once

#include <span>
#include <vector>

namespace carom::kinematics {

/// Gaps, as linear functions of a move x: gap + slopes . x.
struct GapRows {
    std::size_t width = 0;
    std::vector<double> gaps;
    std::vector<double> slopes; ///< Row by row.
    std::size_t equalities = 0; ///< The first rows should be zero, and the others not negative.

    std::span<const double> row(std::size_t index) const { return std::span{slopes}.subspan(index * width, width); }
    double after(std::size_t index, std::span<const double> move) const;
};

/// How one element of the move is held: it costs weight (x - wish)^2, and an infinite weight makes x its wish.
struct Wish {
    double value = 0;
    double weight = 0;
};

/// The move with the least sum of those costs and of the squares by which the rows are broken. With weights far below
/// one, that is the smallest move which keeps the rows, or else breaks them least.
std::vector<double> least_motion(const GapRows& rows, std::span<const Wish> wishes);

} // namespace carom::kinematics
