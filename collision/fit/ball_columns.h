#pragma once

#include <carom/math.h>

#include <array>
#include <cstdint>
#include <vector>

namespace carom::inline fit {

/// Balls with each of their numbers in an array of its own, so that several can be measured at once.
struct BallColumns {
    enum Column : std::uint8_t { x, y, z, radius, number };
    static constexpr std::size_t spare = 4; ///< Entries past the end, for the widest vector to read.

    std::array<std::vector<double>, 5> columns;
    std::size_t size = 0;

    /// Sets the size. The arrays never shrink.
    void resize(std::size_t count);
    Vec3 centre(std::size_t k) const { return {columns[x][k], columns[y][k], columns[z][k]}; }
};

/// What a ball must do to matter anywhere within `step` of `centre`.
struct BallContest {
    Vec3 centre;
    double step, clearance;
    Vec3 heading; ///< From the centre of the ball that leads there.
    double safe;  ///< The leader's depth, less all that it can lose but for turning.
};

/// How one point stands to each ball of a list.
class BallSighting {
public:
    /// Returns the first ball that the point is deepest in. The list must have one, and last until the next call.
    std::size_t take(const BallColumns& balls, const Vec3& point);

    double distance(std::size_t k) const { return distances_[k]; } ///< From the ball's centre.
    double depth(std::size_t k) const { return balls_->columns[BallColumns::radius][k] - distances_[k]; }
    /// Keeps the balls that may rival the leader somewhere in a contest, whose centre must be the point.
    void sift(const BallContest& contest, BallColumns& kept);

private:
    const BallColumns* balls_ = nullptr;
    std::vector<double> distances_;
    std::vector<std::uint32_t> places_;
};

} // namespace carom::inline fit
