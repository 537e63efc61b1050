#include "physics/forces/body_forces.h"

#include "physics/forces/mutual.h"
#include "physics/forces/wetted_shape.h"

#include <atomic>

namespace carom::physics {
namespace {

/// The shares of drag and of buoyancy that an integrator need not resolve. Both have kinks, where a facet turns into
/// the wind or dips into the water.
constexpr double drag_slack = 1e-5, buoyancy_slack = 1e-7;

double level_under(const WorldState& state, std::size_t layer) {
    return layer + 1 < state.layers.size() ? state.layers[layer + 1].level : -infinity;
}

double drag_coefficient_of(const BodyRecord& record) {
    return record.drag_coefficient.value_or(record.wetted->drag_coefficient());
}

/// Calls visit(density, level, displacement) for each surface, with what the density grows by there, and in the body's
/// frame.
template <class Visit>
void for_each_surface(const WorldState& state, const BodyRecord& record, const Kinetics& k, const Visit& visit) {
    const Vec3 up = conjugate(k.orientation) * state.up;
    double above = 0;
    for (const Fluid& fluid : state.layers) {
        visit(fluid.density - above, fluid.level, record.wetted->below(up, fluid.level - dot(k.centre, state.up)));
        above = fluid.density;
    }
}

void add_buoyancy(const WorldState& state, const BodyRecord& record, const Kinetics& k, std::vector<ForceTerm>& out) {
    double mass = 0;
    Vec3 moment{0};
    for_each_surface(state, record, k, [&](double density, double, const Displacement& displaced) {
        mass += density * displaced.volume;
        moment += density * displaced.moment;
    });
    if (mass > 0)
        out.push_back({ForceKind::buoyancy, -mass * state.settings.gravity, k.orientation * (moment / mass)});
}

/// A drag that is held for long could overshoot. It is cut to what takes the most energy from the motion.
ForceTerm drag_term(const Traits& body, const Kinetics& k, const Vec3& flow, const Load& drag, double hold) {
    double share = 1;
    if (hold > 0) {
        const double power = -dot(drag.force, k.velocity - flow) - dot(drag.torque, k.spin);
        const double change = hold * (length_squared(drag.force) * body.inverse_mass +
                                      dot(drag.torque, body.spin_of(drag.torque, k.orientation)));
        share = change > power && change > 0 ? std::max(power, 0.0) / change : 1;
    }
    return {ForceKind::drag, drag.force * share, Vec3{0}, drag.torque * share};
}

void add_drag(const WorldState& state, const Traits& body, const Kinetics& k, double hold,
              std::vector<ForceTerm>& out) {
    const BodyRecord& record = state.records[body.slot];
    const double height = dot(k.centre, state.up);
    const Quat to_local = conjugate(k.orientation);
    Vec3 flow{0};
    Load sum;
    for (std::size_t layer = 0; layer < state.layers.size(); ++layer) {
        const Fluid& fluid = state.layers[layer];
        const double top = fluid.level - height, bottom = level_under(state, layer) - height;
        flow = top > 0 ? fluid.velocity : flow;
        const double scale = fluid.density * drag_coefficient_of(record);
        if (scale == 0 || top <= -body.reach || bottom >= body.reach)
            continue;
        const Load own = record.wetted->drag(
            {to_local * state.up, to_local * (k.velocity - fluid.velocity), to_local * k.spin, top, bottom});
        const Load drag{k.orientation * own.force * scale, k.orientation * own.torque * scale};
        const ForceTerm term = drag_term(body, k, fluid.velocity, drag, hold);
        sum += {term.force, term.torque};
    }
    sum.force += drag_term(body, k, flow, {(flow - k.velocity) * record.linear_drag}, hold).force;
    if (sum != Load{})
        out.push_back({ForceKind::drag, sum.force, Vec3{0}, sum.torque});
}

void add_lorentz(const WorldState& state, const Traits& body, const Kinetics& k, double hold,
                 std::vector<ForceTerm>& out) {
    const double charge = state.records[body.slot].charge;
    if (state.settings.electric_field != Vec3{0})
        out.push_back({ForceKind::electric, charge * state.settings.electric_field});
    if (const Vec3& field = state.settings.magnetic_field; field != Vec3{0}) {
        const Vec3 turn = field * (-charge * body.inverse_mass * hold);
        out.push_back({ForceKind::magnetic,
                       hold > 0 ? (from_rotation_vector(turn) * k.velocity - k.velocity) / (body.inverse_mass * hold)
                                : charge * cross(k.velocity, field)});
    }
}

BodyState state_of(const Traits& body, const Kinetics& k) {
    return {body.pose(k).position, k.orientation, k.velocity, k.spin};
}

Load call_function(StepContext& context, std::uint32_t slot, const BodyState& own, const ForceInstant& instant) {
    const WorldState& state = context.state;
    const ForceDef& force = state.forces[slot];
    thread_local std::vector<BodyState> states;
    states.assign(1, own);
    for (const BodyId id : force.reads)
        states.push_back(
            id == force.body ? own : state_of(state.traits[state.index_of(id)], instant.state(state.index_of(id))));
    const Load load = force.function(context.clock + instant.time, states);
    if (is_finite(load.force) && is_finite(load.torque))
        return load;
    const std::atomic_ref failed(context.forcing.failed);
    for (std::uint32_t least = failed; !instant.trial && slot < least && !failed.compare_exchange_weak(least, slot);)
        continue;
    return {};
}

ForceTerm applied_term(StepContext& context, std::uint32_t slot, const Traits& body, const Kinetics& k,
                       const ForceInstant& instant) {
    const ForceDef& force = context.state.forces[slot];
    Load load = force.load;
    if (force.function)
        load += call_function(context, slot, state_of(body, k), instant);
    if (force.local)
        load = {k.orientation * load.force, k.orientation * load.torque};
    const Vec3 arm = force.point ? k.orientation * (*force.point - body.centre) : Vec3{0};
    return {ForceKind::applied, load.force, arm, load.torque, slot};
}

Vec3 attraction(const StepContext& context, const Coupling& coupling, const Vec3& centre, const ForceInstant& instant) {
    const Vec3 offset =
        (coupling.one_way ? context.forcing.primary->at(instant.time) : instant.state(coupling.other).centre) - centre;
    return offset * (coupling.strength * inverse_cube(offset, coupling.core));
}

/// All but the attraction of other bodies.
void list_own_forces(StepContext& context, Index index, const Kinetics& k, const ForceInstant& instant,
                     std::vector<ForceTerm>& out) {
    const WorldState& state = context.state;
    const Traits& body = state.traits[index];
    const BodyRecord& record = state.records[body.slot];
    if (!body.dynamic())
        return;
    if (record.wetted)
        add_buoyancy(state, record, k, out);
    if (record.wetted || record.linear_drag != 0)
        add_drag(state, body, k, instant.hold, out);
    if (record.charge != 0)
        add_lorentz(state, body, k, instant.hold, out);
    for (const IndexPair& end : run_of(context.forcing.force_ends, index, &IndexPair::a))
        out.push_back(applied_term(context, end.b, body, k, instant));
}

} // namespace

void list_forces(StepContext& context, Index index, const Kinetics& k, const ForceInstant& instant,
                 std::vector<ForceTerm>& out) {
    for (const Coupling& coupling : context.forcing.couplings_of(index))
        if (coupling.strength != 0)
            out.push_back(
                {coupling.kind, attraction(context, coupling, k.centre, instant), Vec3{0}, Vec3{0}, coupling.other});
    list_own_forces(context, index, k, instant, out);
}

Forces sum_forces(StepContext& context, Index index, const Kinetics& k, const ForceInstant& instant) {
    const Traits& body = context.state.traits[index];
    Vec3 pull{0}, by_primary{0};
    for (const Coupling& coupling : context.forcing.couplings_of(index))
        if (coupling.strength != 0) {
            const Vec3 force = along_plane(attraction(context, coupling, k.centre, instant), body.flat);
            pull += force;
            if (coupling.one_way)
                by_primary = force;
        }
    Forces sum{.total = {pull}, .attraction = pull, .by_primary = by_primary};
    if (context.forcing.coupling_slack > 0)
        sum.slack = context.forcing.coupling_slack * length(pull);
    if (!context.state.has_own_forces())
        return sum;

    thread_local std::vector<ForceTerm> terms;
    terms.clear();
    list_own_forces(context, index, k, instant, terms);
    for (const ForceTerm& term : terms) {
        const Load load = flattened({term.force, term.torque + cross(term.arm, term.force)}, body.flat);
        sum.total += load;
        if (term.kind == ForceKind::applied)
            sum.applied += load;
        if (term.kind == ForceKind::buoyancy)
            sum.slack += buoyancy_slack * length(term.force);
        if (term.kind == ForceKind::drag) {
            sum.drag += load;
            sum.slack += body.round() ? 0 : drag_slack * (length(term.force) + length(term.torque) / body.reach);
        }
    }
    return sum;
}

double force_rate(StepContext& context, Index index, const Kinetics& k, ForceInstant instant) {
    const Traits& body = context.state.traits[index];
    instant.hold = 0;
    instant.trial = true;
    const auto acceleration = [&](const Kinetics& at) {
        const Load load = sum_forces(context, index, at, instant).total;
        return std::array{load.force * body.inverse_mass, body.spin_of(load.torque, k.orientation) * body.reach};
    };
    const auto here = acceleration(k);
    const auto change = [&](const Kinetics& at) {
        const auto there = acceleration(at);
        return std::max(length(there[0] - here[0]), length(there[1] - here[1]));
    };
    const double nudge = 1e-4 * body.size, step = context.state.settings.step;
    const Vec3 shift = along_plane(Vec3{0.61, 0.74, 0.53}, body.flat) * nudge;
    const Vec3 turn = about_normal(Vec3{0.72, -0.55, 0.63}, body.flat) * (nudge / body.reach);
    return std::max(
        std::sqrt(change({k.centre + shift, k.velocity, k.spin, from_rotation_vector(turn) * k.orientation}) / nudge),
        change({k.centre, k.velocity + shift / step, k.spin + turn / step, k.orientation}) * step / nudge);
}

// Over a time t, a sine's second difference is its value times (w t)^2.
double driving_rate(StepContext& context, Index index, ForceInstant instant) {
    constexpr int samples = 32;
    if (context.forcing.force_ends.empty())
        return 0;
    const WorldState& state = context.state;
    const Traits& body = state.traits[index];
    const BodyState own = state_of(body, state.kinetics[index]);
    const double moment = context.duration / samples;
    instant.trial = true;
    double bend = 0, size = length(state.gravity) / body.inverse_mass;
    const auto norm = [&](const Vec3& force, const Vec3& torque) {
        return length(force) + length(torque) / body.reach;
    };
    for (const IndexPair& end : run_of(context.forcing.force_ends, index, &IndexPair::a)) {
        Load earlier, last;
        for (int sample = 0; sample <= samples && state.forces[end.b].function; ++sample) {
            instant.time = sample * moment;
            const Load load = call_function(context, end.b, own, instant);
            size = std::max(size, norm(load.force, load.torque));
            if (sample > 1)
                bend = std::max(bend, norm(earlier.force + load.force - 2.0 * last.force,
                                           earlier.torque + load.torque - 2.0 * last.torque));
            earlier = last;
            last = load;
        }
    }
    return bend > 0 ? std::sqrt(bend / size) / moment : 0;
}

bool forces_vary(const StepContext& context, Index index) {
    if (!context.forcing.couplings_of(index).empty())
        return true;
    const WorldState& state = context.state;
    const Traits& body = state.traits[index];
    const BodyRecord& record = state.records[body.slot];
    const auto changes = [&](const IndexPair& end) {
        const ForceDef& force = state.forces[end.b];
        return force.function || force.local || force.point;
    };
    if (record.linear_drag != 0 || (record.charge != 0 && state.settings.magnetic_field != Vec3{0}) ||
        std::ranges::any_of(run_of(context.forcing.force_ends, index, &IndexPair::a), changes))
        return true;
    if (!record.wetted)
        return false;
    // An impact may well double its speed.
    const Kinetics& k = state.kinetics[index];
    const double speed = 2 * length(k.velocity) + context.duration * length(state.free_acceleration(index));
    const double height = dot(k.centre, state.up), range = 1.5 * body.reach + speed * context.duration;
    // A body whose centre of mass is not that of its volume is turned even where the fluid is all around it.
    const Displacement whole = record.wetted->below(state.up, infinity);
    const bool felt = drag_coefficient_of(record) > 0 || length(whole.moment) > 1e-12 * whole.volume * body.reach;
    return std::ranges::any_of(state.layers, [&](const Fluid& fluid) {
        return height - range < fluid.level && (felt || height + range > fluid.level);
    });
}

double field_energy(const WorldState& state, Index index) {
    const BodyRecord& record = state.records[state.traits[index].slot];
    const Kinetics& k = state.kinetics[index];
    double energy = -record.charge * dot(state.settings.electric_field, k.centre);
    if (record.wetted)
        for_each_surface(state, record, k, [&](double density, double level, const Displacement& displaced) {
            const double depth = (level < infinity ? level : 0) - dot(k.centre, state.up);
            energy += density * length(state.settings.gravity) *
                      (depth * displaced.volume - dot(k.orientation * displaced.moment, state.up));
        });
    return energy;
}

} // namespace carom::physics
