#pragma once

#include "collision/solid/arc.h"
#include "collision/solid/contact/placed_model.h"

// Newton's method on the separation of two smooth features, carried out on the formulas themselves.

namespace carom::solids {

/// A point that slides over a formula's surface from a sheet's anchor, or over a plane.
class Walker {
public:
    Walker(const PlacedModel& body, const Sheet& sheet);
    Walker(const Vec3& point, const Vec3& normal) : at{point, normal}, start_(point), start_normal_(normal) {}

    /// Where the curvature says that a tangent step leads.
    SurfacePoint ahead(const Vec3& step) const;
    /// Whether a step stays about the sheet. If not, another sheet is a better start.
    bool stays_near(const Vec3& step, const Query& query) const;
    /// How far from the surface `ahead` may be.
    double doubt(const Vec3& step) const;
    /// Whether `ahead` is exact enough for this step.
    bool is_short(const Vec3& step) const;
    /// Takes the step, or as much as the face allows, and returns that share. Zero if it leads off the face.
    double advance(const Vec3& step);
    /// Whether the step leads into the solid, under a face that meets this one in a concave edge.
    bool is_buried(const Vec3& step) const;
    /// Whether a short step would go over a convex edge that has already held the walker back.
    bool is_over_edge(const Vec3& step) const;
    /// Whether two steps have led well off the face. The second was foretold from close by, so there is no point in
    /// more.
    bool is_blocked() const { return halvings_ >= 2; }
    bool is_even() const { return scouting_steps_ == 0; }
    double radius() const { return radius_; }
    /// How far to walk down a valley in search of a dip that the curvature does not foretell. Each call has less.
    double take_scouting_step() { return scouting_steps_ > 1 ? (--scouting_steps_, 0.6 * radius_) : 0; }

    SurfacePoint at;

private:
    const PlacedModel* body_ = nullptr;
    double radius_ = infinity, spread_ = 0;
    int scouting_steps_ = 0, halvings_ = 0;
    bool held_back_ = false;
    Vec3 start_{0}, start_normal_{0};
};

struct Descent {
    ContactPoint contact;
    double along = 0; ///< The parameter of a crease.
    /// In a valley, how far away its lowest point seems; infinite if it has none. Zero at a lowest point.
    double downhill = 0;
};

// Each of these finds the contact of its first argument on `target`, and leaves the walkers at its ends. In a direction
// where the separation is level they move only to a minimum close by, and otherwise settle for the valley's floor.

std::optional<Descent> descend(const Vec3& point, Walker& target, const Query& query);
std::optional<Descent> descend(const PlacedModel& body, const Crease& crease, Walker& target, const Query& query);
std::optional<Descent> descend(Walker& source, Walker& target, const Query& query);
/// Two tubes are nearest where their arcs are, so their formulas are not needed.
std::optional<Descent> descend(Tube source, Tube target, const Query& query);

} // namespace carom::solids
