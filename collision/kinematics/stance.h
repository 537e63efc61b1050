#pragma once

#include "collision/kinematics/least_motion.h"
#include "collision/kinematics/meetings.h"

namespace carom::kinematics {

/// What moving costs, beside overlapping by as much.
inline constexpr double drag = 1e-9;
/// In strides: a depth that is as good as none.
inline constexpr double no_depth = 2e-4;

/// A mechanism at one set of positions, with the gaps that the next move must keep. Moves are in lengths: each
/// freedom's position times its scale.
struct Stance {
    /// What a row is about.
    struct Place {
        std::array<int, 2> parts{};
        Vec3 point{0};
        double allowed = 0; ///< The depth that is no fault.
        double fatal = 0;   ///< The depth at which it cannot be forced further.
        Vec3 normal{0};     ///< Of a contact, towards the first part.
        double error = 0;   ///< Of its surfaces.
    };

    std::vector<double> positions;
    std::vector<Pose> poses;
    GapRows rows; ///< The equalities close the loops and keep the belts' lengths.
    std::vector<Place> places;
    double stride = 0; ///< The longest safe move from here.

    Stance() = default;
    Stance(const Mechanism& mechanism, const Linkage& linkage, Meetings& meetings, std::vector<double> at);

    double depth(std::size_t row) const { return row < rows.equalities ? std::abs(rows.gaps[row]) : -rows.gaps[row]; }
    /// Of those between two parts, if they are near.
    std::optional<std::size_t> closest_row(std::array<int, 2> parts) const;
    double greatest_depth() const;
    /// The sum of the depths' squares.
    double strain() const;
};

} // namespace carom::kinematics
