#include "physics/solvers/wide/row_joints.h"

namespace carom::physics {
namespace {

/// rad. Further out than this, a row's speed is no longer the rate at which its error changes.
constexpr double most_misalignment = 0.5;

} // namespace

template <class Visit>
void RowJoints::for_each_joint(std::span<const Kinetics> poses, const Visit& visit) {
    for (std::size_t k = 0; k < joints_.size(); ++k) {
        const auto end = [&](std::size_t which) {
            const std::uint32_t member = joints_[k].members[which];
            const Index body = members_[member];
            return body == no_index ? JointEnd{member}
                                    : JointEnd::of(member, context_->state.traits[body], poses[member]);
        };
        with_ends(joints_[k].record.definition.kind, end, [&](JointEnds ends) { visit(k, ends); });
    }
}

/// Where the bodies are, and how they moved before the present kick.
void RowJoints::find_poses(double time) {
    const WideBodies& wide = *bodies_;
    for (std::size_t m = 0; m < members_.size() && members_[m] != no_index; ++m) {
        const Index body = members_[m];
        Kinetics& k = poses_[m] = context_->state.kinetics[body];
        if (wide.responses[body].dynamic)
            k = {k.centre + Vec3{wide.shifts[body].linear}, Vec3{wide.before_kick[body].linear},
                 wide.spin_of(body, wide.before_kick[body].angular), wide.rotation_of(body) * k.orientation};
        else if (at_rest_)
            k.velocity = k.spin = Vec3{0};
        else
            k = context_->at(body, context_->round_start + time);
    }
}

void RowJoints::write_rows(double kick) {
    written_.clear();
    for_each_joint(poses_, [&](std::size_t k, JointEnds ends) {
        follow_turns(joints_[k].record, ends);
        written_.append(joints_[k].record, ends, kick, substep_);
    });
}

void RowJoints::exchange(std::vector<WideBody>& values, bool reading) {
    for (std::size_t m = 0; m < members_.size(); ++m) {
        RowBody& body = solver_.bodies[m];
        if (body.inverse_mass == 0) {
            body.velocity = poses_[m].velocity;
            body.spin = poses_[m].spin;
            continue;
        }
        WideBody& wide = values[members_[m]];
        if (reading) {
            body.velocity = wide.linear;
            body.spin = bodies_->spin_of(members_[m], wide.angular);
        } else {
            wide.linear = body.velocity;
            wide.angular = bodies_->scaled_spin(members_[m], body.spin);
        }
    }
}

/// Puts the rows just written in place of the solver's, each with the force that it had.
void RowJoints::replace_rows() {
    solver_.rows.clear();
    for (std::size_t k = 0; k < joints_.size(); ++k)
        for (std::size_t n = written_.starts[k]; n < written_.starts[k + 1]; ++n) {
            Row& row = written_.rows[n];
            if (row.kind <= Row::Kind::inequality) {
                const RowBody &a = solver_.bodies[row.a], &b = solver_.bodies[row.b];
                const double mobility =
                    row.linear != Vec3{0} ? a.inverse_mass + b.inverse_mass
                                          : dot(row.angular_a, (a.inverse_inertia + b.inverse_inertia) * row.angular_a);
                row.upper =
                    row_tolerance(row, most_joint_pull, joints_[k].size) * share_ / (mobility * substep_ + 1e-300);
                row.lower = std::max(row.lower, -row.upper);
            }
            row.impulse = row.width > 1 ? 0 : std::clamp(forces_[n] * share_ * substep_, row.lower, row.upper);
            solver_.add(row);
        }
}

float RowJoints::error_of(std::size_t joint) const {
    double worst = 0;
    for (std::size_t n = written_.starts[joint]; n < written_.starts[joint + 1]; ++n)
        if (const Row& row = written_.rows[n]; row.kind <= Row::Kind::inequality)
            worst = std::max(worst, (row.kind == Row::Kind::equality ? std::abs(row.error) : -row.error) /
                                        row_tolerance(row, 1, joints_[joint].size));
    return static_cast<float>(worst);
}

void RowJoints::begin(StepContext& context, WideBodies& bodies, std::span<const std::uint32_t> slots, double substep,
                      bool at_rest) {
    const WorldState& state = context.state;
    context_ = &context;
    bodies_ = &bodies;
    substep_ = substep;
    share_ = 0.5;
    at_rest_ = at_rest;
    members_.clear();
    joints_.clear();
    if (slots.empty())
        return;
    for (const std::uint32_t slot : slots)
        for (std::size_t end = 0; end < count_ends(state.joints[slot].definition.kind); ++end)
            members_.push_back(state.index_of(body_at_end(state.joints[slot], end)));
    sort_unique(members_);
    solver_.reset();
    for (const Index body : members_)
        solver_.bodies.push_back(body == no_index ? RowBody{} : RowBody::of(state.traits[body], state.kinetics[body]));
    const auto member = [&](BodyId id) {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(members_, state.index_of(id)) - members_.begin());
    };
    for (const std::uint32_t slot : slots) {
        const JointDef& joint = state.joints[slot].definition;
        joints_.push_back({state.joints[slot], slot, {}, joint_size(state, joint)});
        for (std::size_t end = 0; end < count_ends(joint.kind); ++end)
            joints_.back().members[end] = member(body_at_end(state.joints[slot], end));
    }

    poses_.assign(members_.size(), {});
    find_poses(0);
    write_rows(share_ * substep);
    forces_.clear();
    histories_.clear();
    for (std::size_t k = 0; k < joints_.size(); ++k) {
        joints_[k].first_error = error_of(k);
        for (std::size_t n = written_.starts[k]; n < written_.starts[k + 1]; ++n) {
            forces_.push_back(kept_share(joints_[k].record, substep) *
                              joints_[k].record.forces[n - written_.starts[k]]);
            histories_.push_back({-solver_.speed(written_.rows[n])});
        }
    }
    errors_.resize(written_.rows.size());
    exchange(bodies.velocities, true);
    replace_rows();
    exchange(bodies.velocities, false);
}

/// Gives each row the target that keeps its error as it is over the coming substep.
void RowJoints::follow_arcs() {
    ends_ = poses_;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        ends_[m].centre += solver_.bodies[m].velocity * substep_;
        ends_[m].orientation = from_rotation_vector(solver_.bodies[m].spin * substep_) * ends_[m].orientation;
    }
    for_each_joint(ends_, [&](std::size_t k, JointEnds ends) {
        write_joint_errors(joints_[k].record, ends, &errors_[written_.starts[k]]);
    });
    for (std::size_t n = 0; n < written_.rows.size(); ++n)
        if (Row& row = solver_.rows[n];
            row.kind == Row::Kind::inequality ||
            (row.kind == Row::Kind::equality && (row.linear != Vec3{0} || std::abs(row.error) < most_misalignment)))
            row.target += solver_.speed(row) - (errors_[n] - row.error) / substep_;
}

void RowJoints::kick(const Pass& pass, bool moved) {
    // The bodies already carry the last kick's impulses, scaled to this one, but along the rows as they were then.
    exchange(bodies_->velocities, true);
    for (Row& row : solver_.rows) {
        row.impulse *= pass.share / share_;
        solver_.set_impulse(row, 0);
    }
    share_ = pass.share;
    write_rows(share_ * substep_);
    if (moved)
        for_each_joint(poses_, [&](std::size_t k, JointEnds ends) {
            turn_joint_forces(joints_[k].record.definition, ends, substep_, &forces_[written_.starts[k]]);
        });
    replace_rows();
    if (!pass.last)
        follow_arcs();
    solver_.sweep_both_ways();
    for (std::size_t n = 0; n < written_.rows.size(); ++n) {
        // As with contacts, a half kick corrects the force as a whole one would, and so the speed by half.
        Row& row = solver_.rows[n];
        if (const double start = written_.rows[n].impulse; row.kind <= Row::Kind::inequality && share_ < 1)
            solver_.set_impulse(row, start + share_ * (row.impulse - start));
        forces_[n] = row.impulse / (share_ * substep_);
        histories_[n].acted = histories_[n].acted || row.impulse > 0;
    }
    exchange(bodies_->velocities, false);
}

void RowJoints::rebound() {
    solver_.rows.clear();
    for (std::size_t k = 0; k < joints_.size(); ++k) {
        const JointDef& joint = joints_[k].record.definition;
        for (std::size_t n = written_.starts[k]; n < written_.starts[k + 1] && joint.restitution > 0; ++n) {
            Row row = written_.rows[n];
            row.impulse = 0;
            row.target = joint.restitution * histories_[n].approach;
            if (row.kind == Row::Kind::inequality && histories_[n].acted &&
                row.target > joint_rest_speed(context_->state, joint, joint.restitution))
                solver_.add(row);
        }
    }
    if (solver_.rows.empty())
        return;
    exchange(bodies_->velocities, true);
    solver_.sweep();
    exchange(bodies_->velocities, false);
}

void RowJoints::correct() {
    write_rows(0);
    solver_.rows.clear();
    for (RowBody& body : solver_.bodies)
        body.velocity = body.spin = Vec3{0};
    for (std::size_t k = 0; k < joints_.size(); ++k)
        for (Row row :
             std::span{written_.rows}.subspan(written_.starts[k], written_.starts[k + 1] - written_.starts[k]))
            if (row.kind <= Row::Kind::inequality) {
                const double most = row_tolerance(row, most_joint_correction, joints_[k].size);
                const bool open = row.kind == Row::Kind::inequality && row.error > 0;
                row.target = open ? -row.error : std::clamp(-joint_correction * row.error, -most, most);
                solver_.add(row);
            }
    solver_.sweep_both_ways();
    for (std::size_t m = 0; m < members_.size(); ++m)
        if (const RowBody& body = solver_.bodies[m]; body.inverse_mass > 0) {
            bodies_->shifts[members_[m]].linear += Vec3f{body.velocity};
            bodies_->shifts[members_[m]].angular += bodies_->scaled_spin(members_[m], body.spin);
        }
}

void RowJoints::run(const Pass& pass, double time) {
    if (joints_.empty())
        return;
    if (pass.kind == Pass::Kind::rebound)
        return rebound();
    find_poses(time);
    if (pass.kind == Pass::Kind::kick)
        kick(pass, time > 0);
    else if (pass.kind == Pass::Kind::correct)
        correct();
    else
        write_rows(0);
}

void RowJoints::add_strains(std::vector<JointStrain>& out) const {
    for (std::size_t k = 0; k < joints_.size(); ++k) {
        const auto movable = [&](std::uint32_t member) { return solver_.bodies[member].inverse_mass > 0; };
        out.push_back(
            {members_[*std::ranges::find_if(joints_[k].members, movable)], joints_[k].first_error, error_of(k)});
    }
}

void RowJoints::store_forces(double share) const {
    for (std::size_t k = 0; k < joints_.size(); ++k) {
        JointRecord& record = context_->state.joints[joints_[k].slot];
        record.angles = joints_[k].record.angles;
        record.substep = static_cast<float>(substep_ / share);
        for (std::size_t n = written_.starts[k]; n < written_.starts[k + 1]; ++n) {
            double& force = record.forces[n - written_.starts[k]];
            force += share * (forces_[n] - force);
        }
    }
}

} // namespace carom::physics
