#include "physics/wide/wide_joints.h"

#include "physics/solver/joint_rows.h"

namespace carom {
namespace {

constexpr int sweeps_per_pass = 4;
constexpr double easing = 0.5; ///< The share of a joint's error that one step removes.

} // namespace

WideJoints::WideJoints(Stage& stage, WideBodies& bodies, std::span<const std::uint32_t> slots, double stride)
    : stage_(stage), bodies_(bodies), stride_(stride) {
    WorldState& state = stage.state;
    for (const std::uint32_t slot : slots)
        for (const BodyId id : {state.joints[slot].definition.a, state.joints[slot].definition.b})
            members_.push_back(state.index_of(id));
    sort_unique(members_);
    for (const Index body : members_)
        solver_.bodies.push_back(body == no_index ? RowBody{} : RowBody::of(state.traits[body], state.kinetics[body]));

    const auto end = [&](BodyId id) {
        const Index body = state.index_of(id);
        const auto member = static_cast<std::uint32_t>(std::ranges::lower_bound(members_, body) - members_.begin());
        return id ? JointEnd::of(member, state.traits[body], state.kinetics[body]) : JointEnd{member};
    };
    std::vector<Row> rows;
    for (const std::uint32_t slot : slots) {
        JointRecord& joint = state.joints[slot];
        rows.clear();
        // The rows stay as they are for the whole step, so limits and springs must look that far ahead.
        append_joint_rows(joint.definition, end(joint.definition.a), end(joint.definition.b), stride, stage.duration,
                          rows);
        for (std::size_t k = 0; k < rows.size(); ++k) {
            solver_.add(rows[k]);
            forces_.push_back(&joint.forces[k]);
        }
    }
}

void WideJoints::exchange(std::vector<WideBody>& values, bool reading) {
    for (std::size_t m = 0; m < members_.size(); ++m) {
        RowBody& body = solver_.bodies[m];
        if (body.inverse_mass == 0)
            continue;
        WideBody& wide = values[members_[m]];
        if (reading) {
            body.velocity = wide.linear;
            body.spin = bodies_.spin_of(members_[m], wide.angular);
        } else {
            wide.linear = body.velocity;
            wide.angular = bodies_.scaled_spin(members_[m], body.spin);
        }
    }
}

void WideJoints::run(const Pass& pass) {
    if (members_.empty() || pass.kind == Pass::Kind::rebound)
        return;
    if (pass.kind == Pass::Kind::ease)
        return ease();
    // The bodies already carry the last kick's impulses, scaled to this one.
    const double ratio = pass.share / share_;
    share_ = pass.share;
    for (Row& row : solver_.rows) {
        row.impulse *= ratio;
        row.lower *= ratio;
        row.upper *= ratio;
        row.softness /= ratio;
    }
    exchange(bodies_.velocities, true);
    if (pass.kind == Pass::Kind::warm)
        for (std::size_t k = 0; k < forces_.size(); ++k)
            solver_.set_impulse(solver_.rows[k], *forces_[k] * stride_ * share_);
    else
        for (int sweep = 0; sweep < sweeps_per_pass; ++sweep)
            solver_.sweep();
    exchange(bodies_.velocities, false);
}

void WideJoints::ease() {
    const RowSolver velocities = solver_;
    solver_.rows.clear();
    for (RowBody& body : solver_.bodies) {
        body.velocity *= stage_.duration;
        body.spin *= stage_.duration;
    }
    exchange(bodies_.shifts, true);
    for (Row row : velocities.rows)
        if (row.kind != Row::Kind::effort) {
            row.impulse = 0;
            row.target = -row.error * (row.kind == Row::Kind::inequality && row.error > 0 ? 1 : easing);
            solver_.add(row);
        }
    for (int sweep = 0; sweep < sweeps_per_pass; ++sweep)
        solver_.sweep();
    exchange(bodies_.shifts, false);
    solver_ = velocities;
}

void WideJoints::store_forces() {
    for (std::size_t k = 0; k < forces_.size(); ++k)
        *forces_[k] = solver_.rows[k].impulse / (stride_ * share_);
}

} // namespace carom
