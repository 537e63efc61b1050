#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// A feature that has no area: a crease, a tip, or a lone point that faces every way.
class Wire {
public:
    struct Lean {
        double angle = 0; ///< By which a direction is outside the feature's cone of normals.
        Vec3 towards{0};  ///< The way in which the surface then comes nearer.
    };

    Wire(const PlacedModel& body, FeatureId id);
    explicit Wire(const Vec3& point) : point_(point) {}

    bool is_point() const { return !crease_; }
    bool is_curved() const { return crease_ && crease_->curved; }
    /// `t` runs from 0 to 1 along a crease.
    Crease::Point at(double t) const { return crease_ ? body_->point_on(*crease_, t) : Crease::Point{point_}; }
    Lean lean(double t, const Vec3& direction) const;
    /// Whether `t` is past an end that meets a concave edge, by less than `reach`.
    bool may_go_on(double t, double reach) const;
    /// Whether the crease has there run into its own solid, or along its surface. `outward` is one of its normals.
    bool is_buried(double t, const Vec3& outward) const;

private:
    double overrun(double t) const { return (std::abs(t - 0.5) - 0.5) * length(at(t).first); }

    const PlacedModel* body_ = nullptr;
    const Crease* crease_ = nullptr;
    const Tip* tip_ = nullptr;
    Vec3 point_{0};
};

std::optional<ContactPoint> contact_between(const Wire& a, const Wire& b, const Query& query);

} // namespace carom::solids
