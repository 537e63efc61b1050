#include "physics/solvers/wide/wide_joints.h"

#include <utility>

namespace carom::physics {
namespace {

/// The other entries are zero already.
void set_scale(std::array<Lanes3, 3>& scale, int lane, const WideBodies& bodies, Index body) {
    if (const Response& response = bodies.responses[body]; response.isotropic)
        scale[0].x[lane] = scale[1].y[lane] = scale[2].z[lane] = response.scale;
    else
        for (int column = 0; column < 3; ++column)
            scale[column].set(lane, bodies.scale_of(body)[column]);
}

} // namespace

void WideJoints::choose(const StepContext& context, std::span<const JointEdge> joints) {
    balls_.clear();
    other_slots_.clear();
    const auto drives = [&](Index body) {
        return context.roles[body] == Role::obstacle && context.state.kinetics[body].moving();
    };
    for (const JointEdge& joint : joints) {
        if (joint.kind == JointKind::ball && context.state.settings.flat == Flat::no && !drives(joint.pair.a) &&
            !drives(joint.pair.b))
            balls_.push_back(&joint);
        else
            other_slots_.push_back(joint.slot);
    }
}

void WideJoints::fill(BallJointBatch& batch, const LanesOf<BallJoint>& set) const {
    const WorldState& state = context_->state;
    batch = {};
    for (BallJointBatch::End& end : batch.ends)
        end.body.fill(state.count()); // A spare body, which stays as it is.
    for (int lane = 0; lane < set.count; ++lane) {
        const JointRecord& record = state.joints[set.items[lane]->slot];
        const JointDef& joint = record.definition;
        std::array anchors{joint.anchor_a, joint.anchor_b};
        double size = infinity;
        for (int side = 0; side < (joint.b ? 2 : 1); ++side) {
            const Index body = side == 0 ? set.items[lane]->pair.a : set.items[lane]->pair.b;
            const Kinetics& k = state.kinetics[body];
            const Vec3 arm = k.orientation * (anchors[side] - state.traits[body].centre);
            anchors[side] = k.centre + arm;
            if (!bodies_->responses[body].dynamic)
                continue;
            size = std::min(size, state.traits[body].size);
            BallJointBatch::End& end = batch.ends[side];
            end.body[lane] = body;
            end.inverse_mass[lane] = bodies_->responses[body].inverse_mass;
            set_scale(end.scale, lane, *bodies_, body);
            end.first_arm.set(lane, arm);
            end.arm.set(lane, arm);
        }
        batch.offset.set(lane, anchors[1] - anchors[0]);
        batch.impulse.set(lane, Vec3f{record.forces[0], record.forces[1], record.forces[2]} *
                                    static_cast<float>(kept_share(record, substep_) * substep_));
        batch.present[lane] = 1;
        batch.size[lane] = static_cast<float>(size);
    }
}

void WideJoints::list_bodies() {
    const Index spare = context_->state.count();
    bodies_->rotations.resize(spare + 1);
    bodies_->rotations[spare] = {.fourth = 1};
    int lane = 0;
    for (const IndexPair& end : context_->joint_ends) {
        Response& response = bodies_->responses[end.a];
        if (!response.dynamic || std::exchange(response.jointed, true))
            continue;
        if (lane == 0)
            turning_.emplace_back().body.fill(spare);
        turning_.back().body[lane] = end.a;
        set_scale(turning_.back().scale, lane, *bodies_, end.a);
        bodies_->rotations[end.a] = {.fourth = 1};
        lane = (lane + 1) % batch_lanes;
    }
}

void WideJoints::begin(StepContext& context, WideBodies& bodies, float substep, bool at_rest) {
    context_ = &context;
    bodies_ = &bodies;
    substep_ = substep;
    turning_.clear();
    if (!balls_.empty() || !other_slots_.empty())
        list_bodies();
    sets_.clear();
    deal<BallJoint>({&balls_, 1}, bodies.responses, false, sets_);
    batches_.resize(sets_.size());
    for (std::size_t k = 0; k < sets_.size(); ++k) {
        for (int lane = 0; k + 2 < sets_.size() && lane < sets_[k + 2].count; ++lane)
            prefetch(context.state.joints[sets_[k + 2].items[lane]->slot]);
        fill(batches_[k], sets_[k]);
    }
    run_pass({Pass::Kind::warm, 0.5F, substep}, batches_,
             {bodies.velocities.data(), bodies.shifts.data(), bodies.rotations.data()});
    others_.begin(context, bodies, other_slots_, substep, at_rest);
}

void WideJoints::run(const Pass& pass, double time) {
    if (turning_.empty())
        return;
    if (pass.kind != Pass::Kind::rebound)
        turn_bodies(turning_, bodies_->shifts.data(), bodies_->rotations.data());
    const JointedBodies bodies{bodies_->velocities.data(), bodies_->shifts.data(), bodies_->rotations.data()};
    if (pass.kind == Pass::Kind::kick && time > 0)
        turn_impulses(pass, batches_, bodies);
    others_.run(pass, time);
    run_pass(pass, batches_, bodies);
}

std::vector<JointStrain> WideJoints::strains() const {
    const WorldState& state = context_->state;
    std::vector<JointStrain> strains;
    strains.reserve(balls_.size() + other_slots_.size());
    for (std::size_t k = 0; k < sets_.size(); ++k)
        for (int lane = 0; lane < sets_[k].count; ++lane) {
            const auto [a, b] = sets_[k].items[lane]->pair;
            const float share = 1 / batches_[k].size[lane];
            strains.push_back({state.traits[a].dynamic() ? a : b, length(batches_[k].offset.get(lane)) * share,
                               batches_[k].error[lane] * share});
        }
    others_.add_strains(strains);
    return strains;
}

void WideJoints::store_forces(float share) const {
    for (std::size_t k = 0; k < sets_.size(); ++k)
        for (int lane = 0; lane < sets_[k].count; ++lane) {
            JointRecord& record = context_->state.joints[sets_[k].items[lane]->slot];
            const Vec3f force = batches_[k].impulse.get(lane) / substep_;
            record.substep = substep_ / share;
            for (int axis = 0; axis < 3; ++axis)
                record.forces[axis] += share * (force[axis] - record.forces[axis]);
        }
    others_.store_forces(share);
}

} // namespace carom::physics
