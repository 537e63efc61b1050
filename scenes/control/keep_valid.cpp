#include "scenes/control/drive.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// As a share of the body's half thickness: how much deeper a turn may take it than it already is.
constexpr double depth_tolerance = 1e-6;
constexpr int most_slides = 3;
constexpr int most_turn_samples = 32;

class Obstacles {
public:
    Obstacles(const LiveScene& live, const LiveBody& body) : live_{live}, shape_{*body.shape} {}

    /// The part of `travel` that the body can make from `pose`.
    Vec3 slide(Pose pose, Vec3 travel) const {
        Vec3 made{0};
        for (int slides = 0; slides < most_slides && length(travel) > 0; ++slides) {
            const auto hit = live_.world.sweep({shape_, pose}, travel, is_static_);
            if (!hit)
                return made + within_area(pose, travel);
            const Vec3 part = travel * std::clamp(hit->distance / length(travel), 0.0, 1.0);
            const Vec3 allowed = within_area(pose, part);
            made += allowed;
            pose.position += allowed;
            travel -= part;
            travel -= hit->normal * std::min(dot(travel, hit->normal), 0.0);
        }
        return made;
    }

    /// Whether the body is deeper in any obstacle at `to` than at `from`.
    bool sinks(const Pose& from, const Pose& to) const {
        const double tolerance = depth_tolerance * shape_.half_thickness();
        if (beyond_area(to) > beyond_area(from) + tolerance)
            return true;
        const std::vector<BodyId> met = live_.world.overlaps({shape_, to}, is_static_);
        return std::any_of(met.begin(), met.end(), [&](BodyId id) {
            const double before = depth(from, id);
            // One that is mounted in an obstacle, like a wheel on its axle, turns freely in it.
            return before < 0.05 * shape_.half_thickness() && depth(to, id) > before + tolerance;
        });
    }

private:
    double depth(const Pose& pose, BodyId id) const {
        const Placed obstacle{*live_.state.bodies.find(id)->shape, live_.world.state(id).pose()};
        const auto contact = live_.shapes.nearest({shape_, pose}, obstacle, 0);
        return contact ? std::max(-contact->separation, 0.0) : 0;
    }

    Vec3 within_area(const Pose& pose, const Vec3& travel) const {
        const auto& area = live_.setup().world.bounds;
        if (!area)
            return travel;
        const Aabb box = shape_.bounds(pose);
        return clamp(travel, min(area->min - box.min, 0.0), max(area->max - box.max, 0.0));
    }

    double beyond_area(const Pose& pose) const {
        const auto& area = live_.setup().world.bounds;
        if (!area)
            return 0;
        const Aabb box = shape_.bounds(pose);
        const Vec3 beyond = max(area->min - box.min, box.max - area->max);
        return std::max({beyond.x, beyond.y, beyond.z, 0.0});
    }

    const LiveScene& live_;
    const Shape& shape_;
    BodyFilter is_static_ = [this](BodyId id) {
        const LiveBody* other = live_.state.bodies.find(id);
        return other && other->description.motion == Motion::fixed && !other->description.sensor;
    };
};

/// The largest share of the tick for which `blocked` does not hold. The motion is sampled finely enough that no part
/// of the body can pass through an obstacle between two samples.
template <class Blocked>
double free_share(int samples, Blocked blocked) {
    for (int sample = 1; sample <= samples; ++sample) {
        double free = (sample - 1.0) / samples, stopped = static_cast<double>(sample) / samples;
        if (!blocked(stopped))
            continue;
        for (int halvings = 0; halvings < 12; ++halvings)
            (blocked(0.5 * (free + stopped)) ? stopped : free) = 0.5 * (free + stopped);
        // So small a share is the tolerance at work, and would let the body creep in.
        return free < 0.01 ? 0 : free;
    }
    return 1;
}

} // namespace

void keep_valid(const LiveScene& live, const LiveBody& body, BodyState& state, double duration) {
    if (body.shape->kind() == ShapeKind::plane)
        return;
    const Obstacles obstacles{live, body};
    const Vec3 travel = state.velocity * duration;
    if (const Vec3 allowed = obstacles.slide(state.pose(), travel); allowed != travel)
        state.velocity = allowed / duration;
    if (state.spin == Vec3{0} || body.shape->kind() == ShapeKind::sphere)
        return;

    const double sweep = length(state.spin) * duration * body.shape->reach() / body.shape->half_thickness();
    const int samples = static_cast<int>(std::clamp(std::ceil(sweep), 1.0, double{most_turn_samples}));
    const double share = free_share(samples, [&](double part) {
        return obstacles.sinks(state.pose(), pose_after(state, body.mass.centre, part * duration));
    });
    // The velocity may be what keeps a pivot in place, so it stops with the turn. If the body cannot turn at all,
    // its origin still goes where it was going.
    if (share == 0) {
        const Vec3 shift = pose_after(state, body.mass.centre, duration).position - state.position;
        state.velocity = obstacles.slide(state.pose(), shift) / duration;
    } else {
        state.velocity *= share;
    }
    state.spin *= share;
}

} // namespace carom::inline scenes
