#include "scenes/control/risk.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

constexpr int most_advances = 200;
/// A curved path or a hollow shape can have several approaches. The horizon is searched in at least this many parts.
constexpr int horizon_parts = 16;
// The sectors of the rules of the road at sea, in degrees.
constexpr double abaft_the_beam = 112.5, nearly_reciprocal = 165;

struct Course {
    const Shape& shape;
    Pose pose;
    Vec3 velocity{0}, acceleration{0};

    Placed at(double time) const {
        return {shape, {pose.position + (velocity + 0.5 * time * acceleration) * time, pose.orientation}};
    }
};

bool is_in_flight(const LiveScene& live, const LiveBody& body) {
    const Vec3 gravity = live.world.settings().gravity;
    const auto holds = [&](const SceneJoint& joint) {
        return joint.a == body.description.name || joint.b == body.description.name;
    };
    if (body.description.motion != Motion::dynamic || gravity == Vec3{0} || live.world.asleep(body.id) ||
        std::any_of(live.setup().joints.begin(), live.setup().joints.end(), holds))
        return false;
    const BodyState state = live.world.state(body.id);
    const auto support = live.world.sweep({*body.shape, state.pose()},
                                          normalize(gravity) * 0.01 * body.shape->half_thickness(), [&](BodyId id) {
                                              const LiveBody* other = live.state.bodies.find(id);
                                              return id != body.id && !(other && other->description.sensor);
                                          });
    // One that is only passing close, as at a bounce, is not held.
    const double fall_in_a_step = length(gravity) * live.world.settings().step;
    return !support ||
           std::abs(dot(state.velocity - live.world.state(support->body).velocity, support->normal)) > fall_in_a_step;
}

Course course_of(const LiveScene& live, const LiveBody& body) {
    const BodyState state = live.world.state(body.id);
    return {*body.shape, state.pose(), body.description.motion == Motion::fixed ? Vec3{0} : state.velocity,
            is_in_flight(live, body) ? live.world.settings().gravity : Vec3{0}};
}

/// The first positive root of gap + rate t + curve t^2 / 2, for a positive gap.
double time_to_close(double gap, double rate, double curve) {
    const double discriminant = rate * rate - 2 * curve * gap;
    const double denominator = discriminant < 0 ? 0 : std::sqrt(discriminant) - rate;
    return denominator > 0 ? 2 * gap / denominator : infinity;
}

/// Follows the gap between two bodies through time, by conservative advancement.
class Approach {
public:
    Approach(const ShapeTable& shapes, const Course& a, const Course& b)
        : shapes_{shapes}, a_{a}, b_{b}, velocity_{b.velocity - a.velocity},
          acceleration_{b.acceleration - a.acceleration}, convex_{shapes.convex(a.shape.kind(), b.shape.kind())},
          touching_{(convex_ ? 1e-10 : 1e-3) * std::min(a.shape.half_thickness(), b.shape.half_thickness())} {}

    void search(double horizon, Encounter& encounter) const {
        Gap gap = gap_at(0), least = gap;
        encounter.distance = std::max(gap.size, 0.0);
        for (int advances = 0; advances < most_advances && gap.size > touching_ && gap.time < horizon; ++advances) {
            const Gap next = gap_at(std::min(gap.time + safe_time(gap, horizon), horizon));
            const bool turned = gap.rate < 0 && next.rate >= 0 && next.size > touching_;
            if (const Gap nearest = turned ? turning_point(gap, next) : next;
                nearest.size < least.size - touching_ || next.size <= touching_)
                least = nearest;
            gap = next;
        }
        if (least.size <= touching_ && (least.time > 0 || least.rate < 0))
            encounter.impact_time = least.time;
        encounter.closest_time = least.time;
        encounter.closest_distance = least.size <= touching_ ? 0 : least.size;
    }

private:
    struct Gap {
        double time = 0, size = infinity, rate = 0;
        Vec3 normal{0};
    };

    Gap gap_at(double time) const {
        const auto contact = shapes_.nearest(a_.at(time), b_.at(time));
        if (!contact)
            return {time};
        return {time, contact->separation, dot(contact->normal, velocity_ + time * acceleration_), contact->normal};
    }

    /// How long the two certainly stay apart. Convex shapes cannot meet before they reach the plane that parts them.
    double safe_time(const Gap& gap, double horizon) const {
        const double safe =
            convex_ ? time_to_close(gap.size, gap.rate, dot(gap.normal, acceleration_))
                    : time_to_close(gap.size, -length(velocity_ + gap.time * acceleration_), -length(acceleration_));
        return acceleration_ == Vec3{0} ? safe : std::min(safe, horizon / horizon_parts);
    }

    Gap turning_point(Gap closing, Gap parting) const {
        for (int halvings = 0; halvings < (convex_ ? 44 : 12); ++halvings) {
            const Gap middle = gap_at(0.5 * (closing.time + parting.time));
            (middle.rate < 0 ? closing : parting) = middle;
        }
        return parting;
    }

    const ShapeTable& shapes_;
    const Course &a_, &b_;
    Vec3 velocity_, acceleration_;
    bool convex_;
    double touching_;
};

double degrees_between(const Vec3& u, const Vec3& v) {
    return std::atan2(length(cross(u, v)), dot(u, v)) * 180 / pi;
}

EncounterKind classify(const Course& a, const Course& b) {
    const Vec3 offset = b.pose.position - a.pose.position, u = a.velocity, v = b.velocity;
    const double faster = std::max(length(u), length(v));
    const bool both_move = std::min(length(u), length(v)) > 1e-3 * faster;
    const bool planar = std::abs(dot(offset, cross(u, v))) <= 0.1 * length(offset) * length(cross(u, v)) + 1e-12;
    if (!both_move || !planar || a.acceleration != b.acceleration || dot(offset, v - u) >= 0)
        return EncounterKind::none;
    if (degrees_between(v, -offset) > abaft_the_beam || degrees_between(u, offset) > abaft_the_beam)
        return EncounterKind::overtaking;
    return degrees_between(u, v) >= nearly_reciprocal ? EncounterKind::head_on : EncounterKind::crossing;
}

Encounter encounter_of(const LiveScene& live, const LiveBody& a, const Course& course_a, const LiveBody& b,
                       double alarm_distance, double horizon) {
    const Course course_b = course_of(live, b);
    Encounter encounter{.a = a.description.name, .b = b.description.name, .kind = classify(course_a, course_b)};
    Approach{live.shapes, course_a, course_b}.search(horizon, encounter);
    encounter.closest_a = course_a.at(encounter.closest_time).pose.position;
    encounter.closest_b = course_b.at(encounter.closest_time).pose.position;
    encounter.alarm = encounter.closest_distance <= alarm_distance;
    return encounter;
}

std::vector<const LiveBody*> others_of(const LiveScene& live, const RiskWatch& watch) {
    std::vector<const LiveBody*> others;
    for (const std::string& name : watch.others)
        if (const LiveBody* other = live.state.bodies.find(name))
            others.push_back(other);
    if (!watch.others.empty())
        return others;
    const Roster& roster = *live.state.bodies.roster();
    for (std::size_t index = 0; index < roster.size(); ++index)
        if (roster[index].description.motion != Motion::fixed && !roster[index].description.sensor)
            others.push_back(&roster[index]);
    return others;
}

} // namespace

std::span<const std::string_view> words_for(EncounterKind) {
    static constexpr std::string_view words[]{"none", "head-on", "crossing", "overtaking"};
    return words;
}

Encounter predict(const LiveScene& live, const LiveBody& a, const LiveBody& b, double alarm_distance, double horizon) {
    return encounter_of(live, a, course_of(live, a), b, alarm_distance, horizon);
}

std::vector<Encounter> watched_encounters(const LiveScene& live) {
    std::vector<Encounter> encounters;
    std::set<std::pair<BodyId, BodyId>> seen;
    for (const RiskWatch& watch : live.setup().watches) {
        const LiveBody* body = live.state.bodies.find(watch.body);
        if (!body)
            continue;
        const Course course = course_of(live, *body);
        for (const LiveBody* other : others_of(live, watch))
            if (other != body && seen.insert(std::minmax(body->id, other->id)).second)
                encounters.push_back(encounter_of(live, *body, course, *other, watch.distance, watch.horizon));
    }
    const auto urgency = [](const Encounter& e) {
        return std::pair{!e.alarm, e.alarm ? e.closest_time : e.closest_distance};
    };
    std::stable_sort(encounters.begin(), encounters.end(),
                     [&](const Encounter& a, const Encounter& b) { return urgency(a) < urgency(b); });
    return encounters;
}

std::vector<Encounter> register_alarms(LiveScene& live, std::vector<SceneEvent>& events) {
    const auto before = std::exchange(live.state.alarms, {});
    std::vector<Encounter> fresh;
    for (const Encounter& encounter : watched_encounters(live)) {
        if (!encounter.alarm)
            break;
        const auto& pair = live.state.alarms.emplace_back(encounter.a, encounter.b);
        if (!std::binary_search(before.begin(), before.end(), pair)) {
            fresh.push_back(encounter);
            events.push_back({live.state.clock.time, EventKind::risk, encounter.a, encounter.b});
        }
    }
    std::sort(live.state.alarms.begin(), live.state.alarms.end());
    return fresh;
}

} // namespace carom::inline scenes
