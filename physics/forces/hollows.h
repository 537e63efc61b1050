#pragma once

#include "physics/forces/immersion.h"

#include <carom/shape.h>

namespace carom::physics {

/// The space between a compound's pieces that a fluid cannot reach, as in a boat of planks. Its walls are the convex
/// pieces with flat faces.
class Hollows {
public:
    Hollows() = default;
    /// Everything is then measured from `origin`.
    Hollows(const Compound& compound, const Vec3& origin);

    /// What stays dry under a level.
    Displacement below(const Vec3& up, double level) const;

private:
    /// A convex part of the space.
    struct Room {
        Immersion space;
        std::vector<Immersion> contents; ///< The other pieces that have their centres in it.
    };
    /// Where two rooms meet. The one after the last is the outside.
    struct Opening {
        std::uint32_t a, b;
        std::vector<Vec3> corners;

        double sill(const Vec3& up) const;
    };

    void mark_pockets(const Vec3& up, double depth, std::vector<std::uint8_t>& marks) const;
    void keep_only(const std::vector<std::uint8_t>& kept);

    std::vector<Room> rooms_;
    std::vector<Opening> openings_;
};

} // namespace carom::physics
