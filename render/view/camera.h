#pragma once

#include <carom/math.h>

#include <glm/vec2.hpp>

#include <optional>

namespace carom::inline render {

/// A place in a picture, from its top left corner, with y downwards.
using Pixel = glm::dvec2;

/// The side of the target on which the eye stands. With y up, front is +z and right is +x; with z up, front is -y.
enum class ViewSide { front, back, right, left, top, bottom, corner };

/// An eye that orbits a target. Its orientation is a quaternion, so it passes over the poles and never locks.
/// Everything scales with `distance` and is kept in doubles, so a scene's size and place make no difference.
struct Camera {
    Vec3 target{0};
    Quat orientation{1, 0, 0, 0}; ///< The eye looks along its own -z, with its +y upwards in the picture.
    double distance = 5;          ///< From the eye to the target.
    double field_of_view = 0.7;   ///< rad, from the bottom of the picture to the top.
    bool orthographic = false;    ///< Keeps the size that things have at the target.
    Vec3 world_up{0, 1, 0};       ///< A unit vector: the axis of orbit(), and where the sky and the sun are.
    /// The picture's size in the units that all pixel arguments here use. Only its shape matters to the renderer.
    Pixel viewport{1280, 720};

    Vec3 right() const { return orientation * Vec3{1, 0, 0}; }
    Vec3 up() const { return orientation * Vec3{0, 1, 0}; }
    Vec3 forward() const { return orientation * Vec3{0, 0, -1}; }
    Vec3 eye() const { return target - distance * forward(); }
    /// How far ahead of the eye the picture begins. Negative when orthographic.
    double near_depth() const { return orthographic ? -20 * distance : 0.01 * distance; }

    /// Turns the scene with a drag, keeping the horizon level.
    void orbit(const Pixel& drag);
    /// Turns the scene like a free ball under the cursor; dragging round the rim rolls it.
    void tumble(const Pixel& from, const Pixel& to);
    /// Moves the scene so that points at the target's depth follow the drag exactly.
    void pan(const Pixel& drag);
    /// Multiplies the distance by `factor`.
    void zoom(double factor);
    /// The same, but what lies under `pixel` stays there.
    void zoom_at(const Pixel& pixel, double factor);
    /// Centres the box and fits it in the picture, keeping the direction of view. Ignores an empty or endless box.
    void frame(const Aabb& box);
    void look_from(ViewSide side);
    void look_at(const Vec3& from, const Vec3& to);

    /// The ray that a pixel shows.
    Ray ray(const Pixel& pixel) const;
    /// Where a point appears, perhaps outside the picture; nothing if it is behind the eye.
    std::optional<Pixel> project(const Vec3& point) const;
    /// How far ahead of the eye a point is, along forward().
    double depth(const Vec3& point) const { return dot(point - eye(), forward()); }
    /// The point that a pixel shows at that depth.
    Vec3 unproject(const Pixel& pixel, double at_depth) const;
    /// The length that one pixel covers at `point`.
    double pixel_size(const Vec3& point) const;

    bool operator==(const Camera&) const = default;
};

/// The camera a share `t` of the way from one view to another, for smooth changes of view.
Camera interpolate(const Camera& from, const Camera& to, double t);

} // namespace carom::inline render
