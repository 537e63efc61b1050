#include "physics/solvers/direct/island_joints.h"

#include "collision/pipeline/tolerances.h"

#include <glm/matrix.hpp>

#include <utility>

namespace carom::physics {
namespace {

/// Among more joints than this, a stop that does not rebound is met within a substep, with the right impulse but not
/// at its very instant. A hundred slack ropes would otherwise each have the whole island solved again.
constexpr std::size_t many_joints = 16;

/// A soft row gives this share of the way that its force would move the bodies in a quarter of a step. Beyond
/// `most_give` of the size it pulls no harder.
constexpr double give = 1e-3, most_give = 0.02;

double trace_of_product(const Mat3& p, const Mat3& symmetric) {
    return dot(p[0], symmetric[0]) + dot(p[1], symmetric[1]) + dot(p[2], symmetric[2]);
}

} // namespace

void IslandJoints::reset(const Island& island, Members& members) {
    WorldState& state = members.context->state;
    members_ = &members;
    joints_.clear();
    prepared_ = any_strikes_ = any_breaks_ = false;
    for (const std::uint32_t slot : island.joints) {
        JointRecord& record = state.joints[slot];
        const JointDef& joint = record.definition;
        const bool stops = joint.kind == JointKind::rope || joint.kind == JointKind::pulley ||
                           joint.lower > -infinity || joint.upper < infinity;
        const bool locked = std::ranges::binary_search(island.locked_joints, slot);
        const bool strikes = stops && (joint.restitution > 0 || island.joints.size() <= many_joints) && !locked;
        Joint& entry = joints_.emplace_back() = {&record, slot, {}, strikes, can_break(joint) && !locked};
        for (std::size_t end = 0; end < count_ends(joint.kind); ++end) {
            const Index body = state.index_of(body_at_end(record, end));
            entry.members[end] = body == no_index ? no_index : members.of(body);
        }
        any_strikes_ = any_strikes_ || strikes;
        any_breaks_ = any_breaks_ || entry.breaks;
    }
}

/// Calls visit(k, ends) for each joint. The world is the solver's last body.
template <class Visit>
void IslandJoints::for_each_joint(Poses poses, const Visit& visit) const {
    for (std::size_t k = 0; k < joints_.size(); ++k) {
        const auto end = [&](std::size_t which) {
            const std::uint32_t member = joints_[k].members[which];
            return member == no_index ? JointEnd{static_cast<std::uint32_t>(poses.size())}
                                      : JointEnd::of(member, members_->traits(member), poses[member]);
        };
        with_ends(joints_[k].record->definition.kind, end, [&](JointEnds ends) { visit(k, ends); });
    }
}

void IslandJoints::write_rows(Poses poses, double kick, double substep) {
    written_.clear();
    for_each_joint(poses,
                   [&](std::size_t k, JointEnds ends) { written_.append(*joints_[k].record, ends, kick, substep); });
}

void IslandJoints::begin(Poses poses, double size) {
    size_ = size;
    contradictory_ = false;
    soft_ = members_->context->state.status[members_->index[0]].soft;

    for_each_joint(poses, [&](std::size_t k, JointEnds ends) { follow_turns(*joints_[k].record, ends); });
    write_rows(poses, 0, 1);
    forces_.clear();
    for (std::size_t k = 0; k < joints_.size(); ++k)
        forces_.insert(forces_.end(), joints_[k].record->forces.begin(),
                       joints_[k].record->forces.begin() +
                           static_cast<std::ptrdiff_t>(written_.starts[k + 1] - written_.starts[k]));
    curvatures_.assign(written_.rows.size(), 0);
    errors_.resize(written_.rows.size());
}

double IslandJoints::shut(const Row& row) const {
    return row_tolerance(row, tolerance::shut, size_);
}

/// A resting stop's speed, plus what it can gain in the substep.
double IslandJoints::gentle_speed(const Joint& joint, double substep) const {
    const WorldState& state = members_->context->state;
    const JointDef& own = joint.record->definition;
    return joint_rest_speed(state, own, own.restitution) +
           2 * joint_rest_speed(state, own, 0) * substep / state.settings.step;
}

std::optional<std::uint32_t> IslandJoints::striking(Poses poses, double substep) {
    if (!any_strikes_)
        return std::nullopt;
    write_rows(poses, 0, 1);
    for (std::size_t k = 0; k < joints_.size(); ++k)
        for (std::size_t n = written_.starts[k]; n < written_.starts[k + 1] && joints_[k].strikes; ++n)
            if (const Row& row = written_.rows[n]; row.kind == Row::Kind::inequality && row.error <= shut(row) &&
                                                   (forces_[n] == 0 || substep == 0) &&
                                                   -speed_at(row, poses) > gentle_speed(joints_[k], substep))
                return joints_[k].slot;
    return std::nullopt;
}

void IslandJoints::add_rows(RowSolver& solver, Poses poses, double kick, double substep) {
    write_rows(poses, kick, substep > 0 ? substep : 2 * kick);
    if (!std::exchange(prepared_, true))
        redundancy_.prepare(solver.bodies, written_.rows, written_.starts);
    soft_ = soft_ && redundancy_.any_loops();
    if (!soft_)
        redundancy_.disable(written_.rows);
    for (std::size_t k = 0; k < joints_.size(); ++k)
        for (std::size_t n = written_.starts[k]; n < written_.starts[k + 1]; ++n) {
            Row& row = written_.rows[n];
            if (row.kind == Row::Kind::equality) {
                row.target = curvatures_[n] * substep;
            } else if (row.kind == Row::Kind::inequality) {
                // An open stop acts only once look_ahead() has seen it close gently.
                const bool near = row.error <= tolerance::touch / tolerance::shut * shut(row);
                const bool rests =
                    row.error <= shut(row) &&
                    (substep > 0 || !joints_[k].strikes || -speed_at(row, poses) <= gentle_speed(joints_[k], 2 * kick));
                if (!rests && !(near && forces_[n] > 0))
                    row.disable();
                row.target = substep > 0 ? row.target : 0;
            }
            row.impulse = row.width > 1 ? 0 : std::clamp(forces_[n] * kick, row.lower, row.upper);
            solver.add(row);
        }

    if (!soft_)
        return;
    redundancy_.for_each_row([&](std::size_t n) {
        Row& row = solver.rows[n];
        const double bound = row_tolerance(row, most_give, size_);
        row.kind = Row::Kind::effort;
        if (kick == 0)
            return row.disable();
        // An implicit spring and damper, neither of which may change with the substep or the pose.
        const double time = 0.25 * members_->context->state.settings.step;
        const double mobility = row.linear == Vec3{0}
                                    ? row.compliance
                                    : solver.bodies[row.a].inverse_mass + solver.bodies[row.b].inverse_mass;
        row.softness = give * mobility * time * time / (kick * (substep + time));
        row.target = -std::clamp(row.error, -bound, bound) / (substep + time);
    });
}

bool IslandJoints::soften() {
    return redundancy_.any_loops() && !std::exchange(soft_, true);
}

// This is the position half of RATTLE: the forces act along the rows as they are at the start, and are whatever holds
// the joints together at the end.
IslandJoints::Outlook IslandJoints::look_ahead(RowSolver& solver, Poses ends, double substep, double speed_tolerance,
                                               bool full_length) {
    for_each_joint(ends, [&](std::size_t k, JointEnds at) {
        write_joint_errors(*joints_[k].record, at, &errors_[written_.starts[k]]);
    });
    const double rounding = ends.empty() ? 0 : 4e-15 * length(ends[0].centre), rate = 1 / substep;
    const double least = std::max(2 * speed_tolerance * substep, rounding);
    Outlook outlook;
    for (std::size_t k = 0; k < joints_.size(); ++k)
        for (std::size_t n = written_.starts[k]; n < written_.starts[k + 1]; ++n) {
            Row& row = solver.rows[n];
            const bool one_sided = row.kind == Row::Kind::inequality;
            if (!one_sided && (row.kind != Row::Kind::equality || row.upper == 0))
                continue;
            // A large error is kept, for the position correction, since closing it now would add speed.
            const bool closes = (one_sided && row.error > 0) || (full_length && std::abs(row.error) < shut(row));
            const double miss = errors_[n] - (closes ? 0 : row.error);
            if (one_sided && row.upper == 0) {
                if (miss >= -shut(row))
                    continue;
                if (joints_[k].strikes && (row.error - errors_[n]) * rate > gentle_speed(joints_[k], substep)) {
                    outlook.share = std::min(outlook.share, row.error / (row.error - errors_[n]));
                    continue;
                }
                row.upper = infinity;
            } else if (one_sided && miss > 0 && row.impulse == 0) {
                continue;
            }
            row.target = solver.speed(row) - miss * rate;
            outlook.miss = std::max(outlook.miss, std::abs(miss) / std::max(least, 1e-3 * shut(row)));
        }
    return outlook;
}

void IslandJoints::read_forces(const RowSolver& solver, double kick, double substep) {
    for (std::size_t n = 0; n < forces_.size(); ++n) {
        forces_[n] = solver.rows[n].impulse / kick;
        curvatures_[n] = substep > 0 ? solver.rows[n].target / substep : 0;
    }
}

bool IslandJoints::add_position_rows(Poses poses, std::span<const RowBody> bodies, std::vector<Row>& rows) {
    for_each_joint(poses, [&](std::size_t k, JointEnds at) {
        write_joint_errors(*joints_[k].record, at, &errors_[written_.starts[k]]);
    });
    if (soft_)
        return false;
    const auto off = [&](const Row& row, double error) {
        return row.kind <= Row::Kind::inequality &&
               (row.kind == Row::Kind::equality ? std::abs(error) : -error) > shut(row);
    };
    bool any = false;
    for (std::size_t n = 0; n < written_.rows.size(); ++n)
        any = any || off(written_.rows[n], errors_[n]);
    if (!any && rows.empty())
        return false;

    write_rows(poses, 0, 1);
    if (!std::exchange(prepared_, true))
        redundancy_.prepare(bodies, written_.rows, written_.starts);
    redundancy_.disable(written_.rows);
    any = false;
    for (const Row& row : written_.rows) {
        if (row.kind > Row::Kind::inequality)
            continue;
        if (row.upper == 0) {
            contradictory_ = contradictory_ || std::abs(row.error) > tolerance::slack / tolerance::shut * shut(row);
            continue;
        }
        rows.push_back(row);
        any = any || off(row, row.error);
    }
    return any;
}

void IslandJoints::store_forces() {
    // Until it has written rows for a solver, the loops that are known are those of some earlier island.
    const bool soft = soft_ && !joints_.empty() && (!prepared_ || redundancy_.near_singular(written_.rows));
    for (std::size_t m = 0; m < members_->dynamic; ++m)
        members_->context->state.status[members_->index[m]].soft = soft;
    for (std::size_t k = 0; k < joints_.size(); ++k) {
        std::copy(forces_.data() + written_.starts[k], forces_.data() + written_.starts[k + 1],
                  joints_[k].record->forces.begin());
        joints_[k].record->substep = 0;
    }
}

bool IslandJoints::conservative(const RowSolver& solver, std::size_t k) const {
    return k < forces_.size() && solver.rows[k].kind != Row::Kind::effort &&
           (solver.rows[k].kind != Row::Kind::inequality || forces_[k] > 0);
}

double IslandJoints::spring_energy(Poses poses) {
    double sum = 0;
    for_each_joint(poses, [&](std::size_t k, JointEnds ends) { sum += joint_energy(*joints_[k].record, ends); });
    return sum;
}

IslandJoints::Strain IslandJoints::worst_strain(Poses poses) {
    Strain worst;
    if (any_breaks_)
        for_each_joint(poses, [&](std::size_t k, JointEnds ends) {
            const JointRecord& record = *joints_[k].record;
            const Load load = joint_load(record, ends, written_.of(k), &forces_[written_.starts[k]]);
            if (const double share = joint_strain(record.definition, load); joints_[k].breaks && share > worst.share)
                worst = {share, joints_[k].slot};
        });
    return worst;
}

// A force F on an arm r resists turning across the arm by F r. A rod or a rope of length L resists a sideways motion of
// its ends by F / L (Tournier et al. 2015, "Stable Constrained Dynamics").
void IslandJoints::add_tension(const JointEnd& a, const Vec3& anchor_a, const JointEnd& b, const Vec3& anchor_b,
                               JointKind kind, double force, Rates& rates) {
    const bool lengthwise = kind <= JointKind::spring;
    const std::array arms{a.arm(anchor_a), b.arm(anchor_b)};
    const Vec3 offset = b.kinetics.centre + arms[1] - a.kinetics.centre - arms[0];
    const double span = lengthwise ? std::max(length(offset), size_) : infinity;
    if (lengthwise)
        rates.swing = std::max(rates.swing, length(b.kinetics.velocity - a.kinetics.velocity) / span);
    for (const JointEnd* end : {&a, &b}) {
        const Vec3& arm = arms[end == &a ? 0 : 1];
        const double square = length_squared(arm);
        if (square > tolerance::slop * size_ * size_ || kind == JointKind::slider)
            rates.swing = std::max(rates.swing, length(end->kinetics.spin));
        if (end->inverse_mass == 0)
            continue;
        sways_[end->solver_index] += 2 * force / span * end->inverse_mass;
        if (square > 0)
            stiffnesses_[end->solver_index] +=
                (Mat3{square} - outerProduct(arm, arm)) * (force * (1 / std::sqrt(square) + 2 / span));
    }
}

IslandJoints::Rates IslandJoints::rates(Poses poses) {
    Rates rates;
    stiffnesses_.assign(members_->dynamic, Mat3{0});
    sways_.assign(members_->dynamic, 0);
    for_each_joint(poses, [&](std::size_t k, JointEnds ends) {
        const JointDef& joint = joints_[k].record->definition;
        const double* forces = &forces_[written_.starts[k]];
        for (std::size_t end = 0; end < ends.size() && counts_turns(joint); end += 2)
            rates.swing = std::max(rates.swing, 0.25 * length(ends[end + 1].kinetics.spin - ends[end].kinetics.spin));
        if (joint.kind == JointKind::pulley) {
            add_tension(ends[0], joint.anchor_a, ends[1], joint.over[0], JointKind::rope, forces[0], rates);
            add_tension(ends[2], joint.anchor_b, ends[3], joint.over[1], JointKind::rope, joint.ratio * forces[0],
                        rates);
        } else if (joint.kind != JointKind::gear) {
            const double force =
                joint.kind <= JointKind::spring
                    ? std::abs(forces[0])
                    : length(Vec3{forces[0], forces[1], joint.kind == JointKind::slider ? 0 : forces[2]});
            add_tension(ends[0], joint.anchor_a, ends[1], joint.anchor_b, joint.kind, force, rates);
            rates.spring = std::max(rates.spring, joint_frequency(joint, ends[0], ends[1]));
        }
    });
    for (std::size_t m = 0; m < members_->dynamic; ++m) {
        const Mat3 inverse = members_->traits(m).world_inverse_inertia(poses[m].orientation);
        rates.rock = std::max(rates.rock, 0.5 * trace_of_product(inverse, stiffnesses_[m]));
        rates.sway = std::max(rates.sway, sways_[m]);
    }
    rates.rock = std::sqrt(rates.rock);
    rates.sway = std::sqrt(rates.sway);
    return rates;
}

void IslandJoints::stiffen(std::span<RowBody> bodies, double substep) const {
    for (std::size_t m = 0; m < members_->dynamic; ++m) {
        Mat3& inverse_inertia = bodies[m].inverse_inertia;
        const double square = substep * substep,
                     turn = 0.5 * square * trace_of_product(inverse_inertia, stiffnesses_[m]);
        if (turn > 1)
            inverse_inertia = inverse(inverse(inverse_inertia) + stiffnesses_[m] * (square * (1 - 1 / turn)));
    }
}

} // namespace carom::physics
