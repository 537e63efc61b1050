#pragma once

// Where new bodies go, and where they will fly.

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

inline constexpr ImU32 velocity_colour = IM_COL32(0, 140, 132, 255);
/// Of the lines that tools draw over the view, whose backdrop is pale.
inline constexpr ImU32 guide_colour = IM_COL32(232, 104, 0, 255);

struct Spot {
    Vec3 point{0};
    std::optional<Vec3> normal; ///< Of the surface there; absent in mid-air.
};

/// The surface under the pointer or, if none is near, the point under it at the depth of the camera's target.
/// In a flat view it is a point of the plane, or the surface that is within `clearance` below it.
Spot spot_under_pointer(const Sandbox& sandbox, double clearance = 0);

/// In a flat view, the nearest crossing of the grid if snapping is on. Otherwise the point itself.
Vec3 snapped(const Sandbox& sandbox, const Vec3& point);
/// In a flat view, the point moved along the line of sight to the depth of `other`. Otherwise the point itself.
Vec3 level_with(const View& view, const Vec3& point, const Vec3& other);

/// Axes whose y is this unit normal.
Quat axes_standing_on(const Vec3& normal);

/// A box round the bodies as seen from the frame `axes`. Planes are left out.
Aabb bounds_of(std::span<const SceneBody> bodies, const Quat& axes = {1, 0, 0, 0});

/// The move that sets the bodies, as a group, down on the spot.
Vec3 offset_to_rest(std::span<const SceneBody> bodies, const Spot& spot);

/// Of the four level directions along the axes, the one that points most nearly to the camera's right.
Vec3 rightward_axis(const Camera& camera);

/// Where the pointer aims a throw from `start`: in the upright plane that faces the camera, so that up on the screen is
/// up in the scene, or in the level plane when the camera looks steeply down.
Vec3 aimed_point(const View& view, const Vec3& start);

/// The seconds of travel that a velocity's arrow shows. Throws that suit the view get arrows that fit in it.
double arrow_time(const Sandbox& sandbox);

/// Dots the flight of a ball until it first meets something, as the scene stands now.
void draw_predicted_path(const Sandbox& sandbox, const Vec3& start, const Vec3& velocity, double radius);

} // namespace carom::inline sandbox
