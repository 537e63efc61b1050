#pragma once

#include "collision/solid/model.h"

#include <glm/matrix.hpp>

namespace carom::solids {

/// A similarity from a model's own frame to the one that a test works in.
struct Frame {
    Mat3 rotation{1};
    Vec3 origin{0};
    double scale = 1;
    bool identity = true;

    static Frame of(const Pose& pose, double scale) {
        return {mat3_cast(pose.orientation), pose.position, scale, false};
    }
    /// The frame `other`, which leads to the same place as this one, as seen from within this one.
    Frame inner(const Frame& other) const {
        return {transpose(rotation) * other.rotation, own_point(other.origin), other.scale / scale, false};
    }

    Vec3 point(const Vec3& own) const { return identity ? own : origin + scale * (rotation * own); }
    Vec3 direction(const Vec3& own) const { return identity ? own : rotation * own; }
    Vec3 own_point(const Vec3& point) const { return identity ? point : (point - origin) * rotation / scale; }
    Vec3 own_direction(const Vec3& direction) const { return identity ? direction : direction * rotation; }
    SurfacePoint surface(const SurfacePoint& own) const {
        if (identity)
            return own;
        return {point(own.position), rotation * own.normal, rotation * own.curvature * (transpose(rotation) / scale)};
    }
    SurfacePoint own_surface(const SurfacePoint& at) const {
        if (identity)
            return at;
        return {own_point(at.position), at.normal * rotation, transpose(rotation) * at.curvature * (scale * rotation)};
    }
};

/// A model, answering in the frame that a test works in.
struct PlacedModel {
    const Model& model;
    Frame frame;

    double reach() const { return frame.scale * model.reach; }
    double half_thickness() const { return frame.scale * model.half_thickness; }
    double tolerance() const { return frame.scale * model.tolerance; }
    Vec3 centre() const { return frame.point(model.centre); }
    bool contains(const Vec3& point) const { return model.contains(frame.own_point(point)); }
    Model::Depth placed(const Model::Depth& own) const {
        return {frame.scale * own.distance, frame.direction(own.outward)};
    }
    Model::Depth depth(const Vec3& point) const { return placed(model.depth(frame.own_point(point))); }
    Model::Depth rough_depth(const Vec3& point) const { return placed(model.rough_depth(frame.own_point(point))); }
    Triangle corners(const Face& face) const {
        return {frame.point(face.corners[0]), frame.point(face.corners[1]), frame.point(face.corners[2])};
    }
    Crease::Point point_on(const Crease& crease, double t) const {
        const Crease::Point own = crease.at(t);
        return {frame.point(own.position), frame.scale * frame.direction(own.first),
                frame.scale * frame.direction(own.second)};
    }
    /// Of a formula only.
    std::optional<SurfacePoint> project(const Vec3& point, const Vec3& outward, double reach) const {
        const auto own =
            model.implicit->project(frame.own_point(point), frame.own_direction(outward), reach / frame.scale, false);
        return own ? std::optional(frame.surface(*own)) : std::nullopt;
    }
};

/// A contact point while it is being worked out.
struct ContactPoint {
    Vec3 point{0};  ///< On the first shape.
    Vec3 normal{0}; ///< From the first shape to the second.
    double separation = 0;
    /// The angle by which the shapes must turn for this to be a local minimum of their separation. The raised corners
    /// of a slightly tilted box have some.
    double lean = 0;
    /// It is on a face or a crease continued past a concave edge, as when a corner is pressed into a corner.
    bool extended = false;

    Vec3 other_point() const { return point + separation * normal; }
    ContactPoint reversed() const { return {other_point(), -normal, separation, lean, extended}; }
    bool is_minimum() const { return lean < 1e-3; }
};

/// rad. The raised side of a face that is tilted by less than this gives points too, ready for when it comes down.
inline constexpr double most_lean = 0.12;

/// A separation is level where its curvature, times the smaller shape's reach, is less than this.
inline constexpr double level_bend = 0.15;

/// What a test is looking for, in the units of its frame.
struct Query {
    double margin = 0; ///< The largest separation wanted.
    double depth = 0;  ///< The deepest overlap wanted.
    double lean = 0;   ///< Contacts that lean more need not be found.
    double size = 0;   ///< The reach of the smaller shape.

    double roaming = 1.4; ///< How far a descent may go, in the radii and spreads of the sheet that it starts on.
    /// Contacts that are farther than `radius` from `about` need not be found.
    Vec3 about{0};
    double radius = infinity;
    /// If there is a `sign`, a convex shape is on the side of each contact that its centre is on.
    struct Side {
        Vec3 centre{0};
        double sign = 0; ///< Positive if it is the first shape.
    } side{};

    bool wants(const ContactPoint& contact) const {
        return contact.separation <= margin && contact.separation >= -depth &&
               side.sign * dot((side.sign > 0 ? contact.other_point() : contact.point) - side.centre, contact.normal) >=
                   0;
    }

    /// Whether a separation that bends this little is a valley, whose points hold the shapes steady together, rather
    /// than a dip with one lowest point.
    bool is_level(double curvature) const { return curvature * size < level_bend; }
};

} // namespace carom::solids
