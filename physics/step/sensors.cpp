#include "physics/step/sensors.h"

#include "collision/base/parallel.h"
#include "physics/constraints/contact_law.h"

namespace carom::physics {
namespace {

/// No look at a pair comes before it may have moved this share of its size, nor are there more than so many on a leg.
constexpr double least_advance = 0.05, most_looks = 4096;
constexpr int bisections = 44;

/// A body's path through the step.
class Path {
public:
    Path(const StepContext& context, Index body)
        : traits(context.state.traits[body]),
          earlier_(run_of(context.legs, body, &Leg::body)), last_{body, context.duration, context.state.kinetics[body],
                                                                  context.trajectories[body]} {}

    /// The one that goes on from `time`.
    const Leg& leg_from(double time) const {
        const auto found = std::ranges::upper_bound(earlier_, time, {}, &Leg::until);
        return found == earlier_.end() ? last_ : *found;
    }
    Aabb bounds() const {
        Aabb box = last_.trajectory.bounds(traits, last_.kinetics, last_.until);
        for (const Leg& leg : earlier_)
            box.include(leg.trajectory.bounds(traits, leg.kinetics, leg.until));
        return box;
    }

    const Traits& traits;

private:
    std::span<const Leg> earlier_;
    Leg last_;
};

/// A sensor and a body, while each keeps to one leg.
struct Passage {
    const ShapeTable& shapes;
    const Traits &sensor, &body;
    const Leg &sensor_leg, &body_leg;

    /// Infinite if it is over `limit`.
    double separation(double time, double limit) const {
        const auto nearest =
            shapes.nearest(sensor.placed(sensor_leg.trajectory.follow(sensor, sensor_leg.kinetics, time)),
                           body.placed(body_leg.trajectory.follow(body, body_leg.kinetics, time)), limit);
        return nearest ? nearest->separation : infinity;
    }
    /// m/s, a bound on how fast the separation changes.
    double speed(double from, double until) const {
        const Parabola p = sensor_leg.trajectory.parabola(sensor_leg.kinetics, from);
        const Parabola q = body_leg.trajectory.parabola(body_leg.kinetics, from);
        const double duration = until - from;
        const double sliding = length(q.velocity - p.velocity) + duration * length(q.acceleration - p.acceleration);
        const double apart = length(q.position - p.position) + duration * sliding;
        const auto turning = [&](const Traits& own, const Leg& leg, const Traits& other) {
            const double spin = 1.5 * length(leg.kinetics.spin + leg.trajectory.spin_drift) +
                                (until - leg.trajectory.start) * leg.trajectory.spin_change(own);
            return own.round() || spin == 0 ? 0 : spin * std::min(own.reach, apart + other.reach);
        };
        return sliding + turning(sensor, sensor_leg, body) + turning(body, body_leg, sensor);
    }
};

/// Conservative advancement, which serves on both sides of the surface. Calls cross(time) for each change.
template <class Cross>
void follow(const Passage& passage, double from, double until, bool& inside, const Cross& cross) {
    const double size = pair_size(passage.sensor, passage.body), speed = passage.speed(from, until);
    // What rests against a sensor's surface is not to flicker in and out.
    const double play = tolerance::noise * size;
    const auto crossed = [&](double separation) { return inside ? separation > play : separation <= 0; };
    for (double before = from, time = from;;) {
        const double separation = passage.separation(time, speed * (until - time) + play);
        if (crossed(separation)) {
            double after = time;
            for (int k = 0; k < bisections && after > before; ++k) {
                const double middle = 0.5 * (before + after);
                (crossed(passage.separation(middle, 2 * play)) ? after : before) = middle;
            }
            inside = !inside;
            cross(after);
        }
        if (time == until || separation == infinity || speed == 0)
            return;
        before = time;
        time = std::min(until, time + std::max(std::max(std::abs(separation), least_advance * size) / speed,
                                               (until - from) / most_looks));
    }
}

bool can_be_sensed(const Traits& body) {
    return body.solid && body.motion != Motion::fixed;
}

bool is_sensor(const Traits& body) {
    return body.shape && !body.solid;
}

/// The slots of each sensor and each body whose paths come near it, if either moves, and those that touched before.
std::vector<IndexPair> candidates(const StepContext& context) {
    const WorldState& state = context.state;
    std::vector<Index> sensors;
    std::vector<Proxy> proxies;
    bool any_active = false;
    for (Index i = 0; i < state.count(); ++i)
        if (is_sensor(state.traits[i])) {
            sensors.push_back(i);
            proxies.push_back(Proxy::around(Path(context, i).bounds(), context.origin, context.proxies[i].active));
            any_active = any_active || proxies.back().active;
        }
    const auto tree = make_broad_phase("tree");
    tree->build(proxies);
    std::vector<std::vector<IndexPair>> found(context.chunks());
    parallel_for(context.chunks(), [&](std::size_t chunk) {
        std::vector<Index> near;
        for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
            const bool active =
                context.proxies[i].active || (context.roles[i] != Role::asleep && state.traits[i].dynamic());
            if (!can_be_sensed(state.traits[i]) || !(active || any_active))
                continue;
            near.clear();
            tree->query(Proxy::around(Path(context, i).bounds(), context.origin, true), near);
            for (const Index k : near)
                if (active || proxies[k].active)
                    found[chunk].push_back({state.traits[sensors[k]].slot, state.traits[i].slot});
        }
    });
    std::vector<IndexPair> pairs = state.sensed;
    for (const std::vector<IndexPair>& some : found)
        pairs.insert(pairs.end(), some.begin(), some.end());
    sort_unique(pairs);
    return pairs;
}

} // namespace

void sense(StepContext& context, std::vector<SensorEvent>& events) {
    WorldState& state = context.state;
    std::ranges::stable_sort(context.legs, {}, &Leg::body);
    const std::size_t first = events.size();
    std::vector<IndexPair> sensed;
    for (const IndexPair& pair : candidates(context)) {
        const Index i = state.records[pair.a].index, j = state.records[pair.b].index;
        const Path sensor(context, i), body(context, j);
        bool inside = std::ranges::binary_search(state.sensed, pair);
        const auto cross = [&](double time) {
            events.push_back({context.clock + time, state.id_of(i), state.id_of(j), inside});
        };
        if (!is_sensor(sensor.traits) || !can_be_sensed(body.traits)) {
            inside = false;
            cross(0);
            continue;
        }
        const bool still = !context.proxies[i].active && context.roles[j] == Role::asleep;
        for (double time = 0; time < context.duration && !still;) {
            const Passage passage{context.shapes, sensor.traits, body.traits, sensor.leg_from(time),
                                  body.leg_from(time)};
            const double until = std::min(passage.sensor_leg.until, passage.body_leg.until);
            follow(passage, time, until, inside, cross);
            time = until;
        }
        if (inside)
            sensed.push_back(pair);
    }
    state.sensed = std::move(sensed);
    std::ranges::stable_sort(std::span{events}.subspan(first), {}, &SensorEvent::time);
}

} // namespace carom::physics
