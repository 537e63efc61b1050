#include "physics/solvers/spin_balance.h"

#include "collision/pipeline/tolerances.h"
#include "physics/constraints/joint_ends.h"
#include "physics/state/flat.h"

#include <glm/matrix.hpp>

namespace carom::physics {
namespace {

/// No contact turns a smooth ball, so it keeps its own spin.
bool turns_along(const Traits& body) {
    return !body.round() || body.material.friction > 0 || body.joints > 0;
}

/// Whether a hinge cannot get to a limit within the step.
bool is_clear_of_limits(const WorldState& state, const JointRecord& record) {
    constexpr double leeway = 0.05; // rad
    const JointDef& joint = record.definition;
    return (joint.lower == -infinity && joint.upper == infinity) ||
           with_present_ends(state, record, [&](JointEnds ends) {
               const double angle = joint_coordinate(record, ends),
                            turn = 2 * state.settings.step * length(ends[0].kinetics.spin - ends[1].kinetics.spin);
               return std::min(angle - joint.lower, joint.upper - angle) > turn + leeway;
           });
}

/// Of a point mass.
Mat3 inertia_at(const Vec3& place, double mass) {
    return mass * (Mat3{dot(place, place)} - outerProduct(place, place));
}

/// Of the free forces, about `origin`. Attractions act where they were worked out, so that those within a heap cancel.
Vec3 torque_on(const StepContext& context, Index body, const Vec3& place, const Vec3& origin) {
    const WorldState& state = context.state;
    Vec3 torque = state.load_of(body).torque +
                  cross(place - origin, state.free_acceleration(body)) / state.traits[body].inverse_mass;
    if (const Kinetics& start = context.starts[body]; !context.forcing.attraction.empty())
        torque +=
            cross(start.centre + 0.5 * context.duration * start.velocity - place, context.forcing.attraction[body]);
    return torque;
}

} // namespace

void SpinBalance::Account::hold_at(const Vec3& point) {
    if (!pivot)
        pivot = point;
    else if (length(point - *pivot) > tolerance::shut * size)
        hold_along(normalize(point - *pivot));
}

void SpinBalance::Account::hold_along(const Vec3& direction) {
    free = free && (!axis || length(cross(*axis, direction)) < tolerance::shut);
    axis = direction;
}

void SpinBalance::Account::hold_by(const WorldState& state, const JointRecord& record) {
    using enum JointKind;
    const JointDef& joint = record.definition;
    const Index a = state.index_of(joint.a), b = joint.b ? state.index_of(joint.b) : no_index;
    const bool on_a = !state.traits[a].dynamic();
    const Index base = on_a ? a : b;
    const bool inner = base != no_index && state.traits[base].dynamic();
    // Gears and pulleys bear on their frames.
    free = free && joint.kind != gear && joint.kind != pulley;
    if (inner)
        return;
    const bool idle_hinge = joint.kind == hinge && joint.max_force == 0 && joint.friction == 0 &&
                            !has_axis_spring(joint) && is_clear_of_limits(state, record);
    free = free && (base == no_index || !state.kinetics[base].moving()) &&
           (idle_hinge || joint.kind == ball || joint.kind == rod || joint.kind == rope || joint.kind == spring);
    const Pose pose = base == no_index ? Pose{} : state.traits[base].pose(state.kinetics[base]);
    hold_at(pose.to_world(on_a ? joint.anchor_a : joint.anchor_b));
    if (idle_hinge)
        hold_along(pose.orientation * normalize(on_a ? joint.axis : *joint.rest_orientation * joint.axis));
}

std::pair<Vec3, Vec3> SpinBalance::Account::remedy() const {
    const Vec3 centre = pivot ? Vec3{0} : moment / mass;
    // The last term is for smooth balls in a row.
    const Mat3 about_centre = inertia - inertia_at(centre, mass) + Mat3{1e-6 * mass * size * size};
    const Vec3 spin = axis ? dot(owed, *axis) / dot(*axis, about_centre * *axis) * *axis : inverse(about_centre) * owed;
    // Contacts add no energy. Bodies that glance off each other do so along a normal that is out of date, and all that
    // they owe would come to more than they have lost.
    const double first = dot(spin, turning - cross(centre, momentum)), second = dot(spin, about_centre * spin),
                 most = std::max(lost, 0.0);
    if (jointed || first + 0.5 * second <= most)
        return {spin, centre};
    return {(std::sqrt(first * first + 2 * second * most) - first) / second * spin, centre};
}

SpinBalance::SpinBalance(const StepContext& context, const Islands& islands, std::span<const std::uint32_t> heaps,
                         std::span<const JointEdge> joints, std::span<const Index> pressed)
    : accounts_(islands.heaps.size()) {
    const WorldState& state = context.state;
    for (const std::uint32_t k : heaps) {
        accounts_[k].free = islands.heaps[k].touching && islands.heaps[k].bodies > 1;
        accounts_[k].size = islands.heaps[k].size;
        if (state.settings.flat != Flat::no)
            accounts_[k].hold_along(about_normal(Vec3{1}, state.settings.flat));
    }
    for (const Index body : pressed)
        accounts_[islands.heap_of[body]].free = false;
    for (const JointEdge& joint : joints)
        if (Account& account = accounts_[islands.heap_of[joint.body]]; account.free) {
            account.jointed = true;
            account.hold_by(state, state.joints[joint.slot]);
        }
    if (std::ranges::none_of(accounts_, &Account::free))
        return;

    for (Index i = 0; i < state.count(); ++i) {
        const std::uint32_t heap = islands.heap_of[i];
        if (heap == no_index || !accounts_[heap].free)
            continue;
        Account& account = accounts_[heap];
        const Traits& body = state.traits[i];
        const Kinetics& k = state.kinetics[i];
        if (!account.origin)
            account.origin = account.pivot.value_or(k.centre);
        account.owed +=
            cross(k.centre - *account.origin, k.velocity) / body.inverse_mass + body.momentum_of(k.spin, k.orientation);
        members_.push_back({i, heap, k});
    }
}

void SpinBalance::restore(StepContext& context, double end) {
    WorldState& state = context.state;
    const double duration = end - context.round_start;
    for (Member& member : members_) {
        Account& account = accounts_[member.heap];
        const Traits& body = state.traits[member.body];
        const Kinetics k = context.at(member.body, end);
        const double mass = 1 / body.inverse_mass;
        member.end = k.centre - *account.origin;
        const Vec3 midway = 0.5 * (state.kinetics[member.body].centre + k.centre);
        account.owed += duration * torque_on(context, member.body, midway, *account.origin) -
                        mass * cross(member.end, k.velocity) - body.momentum_of(k.spin, k.orientation);
        Kinetics unhindered = member.start;
        unhindered.velocity += duration * state.free_acceleration(member.body);
        unhindered.spin += body.spin_of(duration * state.load_of(member.body).torque, unhindered.orientation);
        account.lost += body.kinetic_energy(unhindered) - body.kinetic_energy(k);
        account.momentum += mass * k.velocity;
        account.turning += mass * cross(member.end, k.velocity) +
                           (turns_along(body) ? body.momentum_of(k.spin, k.orientation) : Vec3{0});
        account.mass += mass;
        account.moment += mass * member.end;
        account.inertia += inertia_at(member.end, mass);
        for (int axis = 0; axis < 3 && turns_along(body); ++axis)
            account.inertia[axis] += body.momentum_of(Mat3{1}[axis], k.orientation);
    }
    std::vector<std::pair<Vec3, Vec3>> remedies;
    for (const Account& account : accounts_)
        remedies.push_back(account.free ? account.remedy() : std::pair{Vec3{0}, Vec3{0}});

    // The bodies keep to their paths.
    for (const Member& member : members_) {
        const auto& [spin, centre] = remedies[member.heap];
        const Vec3 velocity = cross(spin, member.end - centre);
        state.kinetics[member.body].velocity += velocity;
        context.trajectories[member.body].drift -= velocity;
        if (turns_along(state.traits[member.body])) {
            state.kinetics[member.body].spin += spin;
            context.trajectories[member.body].spin_drift -= spin;
        }
    }
}

} // namespace carom::physics
