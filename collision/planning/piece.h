#pragma once

#include "collision/interference/directions.h"
#include "collision/interference/path_leg.h"
#include "collision/interference/prepared_part.h"
#include "collision/mesh/part.h"

namespace carom::planning {

/// `inner` and then `outer`.
inline Pose composed(const Pose& outer, const Pose& inner) {
    return {outer.to_world(inner.position), outer.orientation * inner.orientation};
}

/// The same movement, as seen from a frame.
inline PathLeg seen_from(const Pose& frame, const PathLeg& leg) {
    const Quat back = conjugate(frame.orientation);
    return {{}, back * leg.shift, leg.turn, back * leg.axis, frame.to_local(leg.through)};
}

/// A movement that is `times` as long. A negative one undoes a slide, a turn or a screwing.
inline PathLeg scaled(const PathLeg& leg, double times) {
    return {{}, times * leg.shift, times * leg.turn, leg.axis, leg.through};
}

/// The part of `v` that is at right angles to a unit vector.
inline Vec3 across(const Vec3& v, const Vec3& axis) {
    return v - dot(v, axis) * axis;
}

struct SurfacePoint {
    Vec3 point{0};
    Vec3 normal{0};
};

/// Parts that move as one, in a frame of their own: at the middle of their surface, and square to their main faces so
/// that the tree's boxes fit. Any thread may query it.
class Piece {
public:
    struct Distance {
        double value = 0; ///< Negative inside.
        Vec3 gradient{0};
    };

    Piece(std::span<const Part> all, std::vector<int> members);
    Piece(const Piece&) = delete;
    Piece& operator=(const Piece&) = delete;

    std::vector<int> parts;
    Pose home; ///< Of its frame, in the assembly as it was modelled.
    TriangleMesh mesh;
    PreparedPart shape;
    std::vector<CandidateAxis> axes;
    bool closed = false;
    double radius = 0;    ///< Of a ball about the origin that holds it.
    double gyration = 0;  ///< The typical distance of its surface from the origin.
    double thickness = 0; ///< Nine tenths of its surface have more material behind them. Zero for an open sheet.
    Vec3 core{0};         ///< A point that lies deep inside, and how deep.
    double core_depth = 0;

    const TriangleTree& tree() const { return shape.tree; }
    Vec3 normal(std::uint32_t triangle) const;
    bool holds(const Vec3& point) const;
    Distance distance(const Vec3& point) const;
    /// How far the material reaches behind a point of the surface; zero if there is none.
    double wall_at(const SurfacePoint& at) const;

    /// Points spread evenly over the surface, in an order in which any first few are spread too.
    std::vector<SurfacePoint> scatter(std::size_t count) const;
    /// Up to about `count` points on the corners and along the sharp edges, which are what catches first.
    std::vector<SurfacePoint> crease_points(std::size_t count) const;

private:
    void choose_frame();
    void measure_walls();
};

/// A piece where it stands.
struct Placed {
    const Piece& piece;
    Pose pose;
};

} // namespace carom::planning
