#include "physics/step/intervals.h"

#include "physics/constraints/contact_law.h"
#include "physics/solvers/method.h"

namespace carom::physics {
namespace {

/// Intervals, for all but what could otherwise pass through its neighbours.
constexpr double usual_limit = 16;
/// An interval's share of sqrt(size / gravity) for a heap's typical body. A pile of small bodies would be soft
/// otherwise.
constexpr double longest_fall = 0.4;
/// How many of its half thicknesses any part of a solid may cover in an interval. A thin solid could otherwise swing
/// through its neighbour, between the contacts.
constexpr double longest_solid_travel = 0.8;
/// The same for a body on a joint. One that went deep into a chain could lodge between two links, and hold them apart.
constexpr double longest_jointed_travel = 1;
/// Either may go this many times as far before it gets more than the usual limit.
constexpr double leniency_at_limit = 1.9;
/// rad of what force_rate() gives, for which the wide solver may hold a force steady.
constexpr double longest_force_turn = 0.5;
/// rad. Between the ends of an interval, the trajectories of links that turned further would not keep to their joints.
constexpr double longest_link_turn = 1.5;
/// A heap that is landing takes this many intervals while any body in it goes more than `longest_slide` of its half
/// thicknesses, or turns by more than `longest_turn` radians in a step. Contact points wander as bodies turn, and the
/// overlap grows as the square of that.
constexpr std::uint8_t landing_intervals = 2;
constexpr double longest_slide = 1.2, longest_turn = 0.4;
/// It takes more for a thin body that would cover more of its half thicknesses than this in one.
constexpr double longest_landing_travel = 3;
/// How many of its own widths the typical body of a crowd may cover in one part of a step.
constexpr double longest_travel = 3;

std::uint8_t whole(double count, double limit = usual_limit) {
    return count > 1 ? static_cast<std::uint8_t>(std::min(std::ceil(count), limit)) : 1;
}

} // namespace

void note_demand(StepContext& context, Index i) {
    const WorldState& state = context.state;
    const double duration = context.duration;
    const Traits& body = state.traits[i];
    const Status& status = state.status[i];
    Demand& demand = context.demands[i];
    demand.for_size = demand.for_speed = demand.for_flight = 1;
    demand.refinement = status.bulk ? status.refinement : 0;
    demand.calm = status.calm;
    demand.fresh = status.fresh;
    demand.size = static_cast<float>(body.size);
    demand.landing = status.landing;
    demand.solid = is_freeform(body);
    const double time = duration / longest_fall, fall = time * time / body.size;
    if (const double square = length_squared(state.free_acceleration(i)) * fall * fall; square > 1)
        demand.for_size = whole(std::sqrt(std::sqrt(square)));
    const bool may_be_held = status.supported || status.landing > 0 || context.is_taken_over(i);
    if (const bool solid = may_be_held && is_freeform(body); solid || is_jointed(body)) {
        const double speed = pace_of(body, state.kinetics[i]);
        const double count = speed * duration / ((solid ? longest_solid_travel : longest_jointed_travel) * body.size);
        demand.for_speed = std::max(whole(count), whole(count / leniency_at_limit, most_intervals));
    }
    if (context.forcing.varies(i))
        demand.for_flight = whole(context.forcing.rates[i] * duration / longest_force_turn);
    if (is_jointed(body))
        demand.for_flight =
            std::max(demand.for_flight, whole(length(state.kinetics[i].spin) * duration / longest_link_turn));
    if (status.landing > 0 && !body.round()) {
        const Kinetics& k = state.kinetics[i];
        if (length(k.velocity) * duration > longest_slide * body.size || length(k.spin) * duration > longest_turn)
            demand.for_speed = std::max(demand.for_speed, landing_intervals);
        const double speed = length(k.velocity) + 0.5 * body.turning_speed(length(k.spin));
        demand.for_speed = std::max(demand.for_speed, whole(speed * duration / (longest_landing_travel * body.size)));
    }
}

int flight_parts(const WorldState& state, double duration) {
    if (state.forced())
        return 1;
    const Index spacing = 1 + state.count() / 100;
    double log_travel = 0, awake = 0;
    for (Index i = 0; i < state.count(); i += spacing)
        if (const Traits& body = state.traits[i]; body.shape && body.dynamic() && !state.status[i].asleep) {
            log_travel += std::log1p(length(state.kinetics[i].velocity) * duration / (2 * body.reach));
            awake += 1;
        }
    const int parts = awake * spacing < chunk_size ? 1 : whole(std::expm1(log_travel / awake) / longest_travel);
    const auto held = [](const Status& status) { return status.supported && !status.asleep; };
    return parts > 1 && state.joints.size() == 0 && std::ranges::none_of(state.status, held) ? parts : 1;
}

} // namespace carom::physics
