#include "scenes/document/references.h"
#include "scenes/io/text.h"
#include "scenes/live/live_scene.h"
#include "scenes/live/playhead.h"

#include <unordered_set>

namespace carom::inline scenes {
namespace {

/// m/s^2: the most that the hand accelerates a body by, beyond holding it up. It is enough for a hard throw.
constexpr double hand_acceleration = 300;

} // namespace

struct Performer {
    LiveScene& live;
    Origin origin;
    World& world = live.world;
    LiveState& state = live.state;

    /// Lets later names of the same stem skip the numbers that have been used, so that naming stays linear.
    void note_number(const std::string& name) const {
        const std::string stem = name_stem(name);
        const auto number = parse_integer(std::string_view{name}.substr(stem.size()));
        if (!number || *number > 1'000'000'000'000 || state.name_numbers.size() >= 1000)
            return;
        std::uint64_t& last = state.name_numbers[stem];
        last = std::max(last, static_cast<std::uint64_t>(*number));
    }
    /// Takes from the engine those that the setup no longer has.
    void drop_lost_forces() const {
        if (state.forces->size() == live.setup().forces.size())
            return;
        std::unordered_set<std::string_view> kept;
        for (const SceneForce& force : live.setup().forces)
            kept.insert(force.name);
        for (const auto& [name, id] : *state.forces)
            if (!kept.contains(name) && world.contains(id))
                world.remove_force(id);
        std::erase_if(state.forces.change(), [&](const auto& force) { return !kept.contains(force.first); });
    }

    void drop_lost_joints() const {
        std::erase_if(state.joints.change(), [&](const auto& joint) { return !world.contains(joint.second); });
    }

    void forget(const NameTest& gone) const {
        // What a script removes it may well make again, and the bindings should then still be there.
        if (origin == Origin::user) {
            forget_bodies(state.setup.change(), gone);
            drop_broken_formulas(state.setup.change(), live.scope().is_body);
            drop_lost_forces();
        }
        if (state.responses.size() != live.setup().bindings.size())
            state.responses.clear();
    }
    void note_name(const std::string& name) const {
        if (origin == Origin::user)
            state.document_names.change().insert(name);
    }
    void stop_track(const std::string& name) const {
        state.playheads.erase(name);
        state.channels.change().erase(name);
    }
    void forget_unused() const {
        forget([](const std::string&) { return false; });
    }

    void operator()(const AddBodies& command) const {
        live.add_bodies(command.bodies, origin);
        for (const SceneBody& body : command.bodies)
            note_number(body.name);
        if (!live.setup().forces.empty()) {
            std::unordered_set<std::string_view> added;
            for (const SceneBody& body : command.bodies)
                added.insert(body.name);
            live.renew_forces([&](const std::string& name) { return added.contains(name); });
        }
        for (const bool gears : {false, true})
            for (const SceneJoint& joint : command.joints)
                if ((joint.kind == JointKind::gear) == gears)
                    (*this)(SetJoint{joint});
        for (const SceneForce& force : command.forces)
            (*this)(SetForce{force});
        for (const ScenePair& pair : command.pairs)
            (*this)(SetPair{pair});
    }
    void operator()(const RemoveBodies& command) const {
        const std::unordered_set<std::string_view> names{command.names.begin(), command.names.end()};
        const NameTest gone = [&](const std::string& name) { return names.contains(name); };
        for (const std::string& name : command.names) {
            const LiveBody* body = state.bodies.find(name);
            if (!body)
                continue;
            const BodyId id = body->id;
            if (state.hand && state.hand->body == id)
                live.release();
            world.remove_body(id);
            state.bodies.remove(id, origin);
            state.steered.erase(id);
            state.scale_rates.erase(id);
        }
        if (is_attached(live.setup(), gone)) {
            for (const Track& track : live.setup().tracks)
                if (gone(track.body))
                    stop_track(track.name);
            detach_bodies(state.setup.change(), gone);
            drop_lost_joints();
            drop_lost_forces();
        }
        forget(gone);
    }
    void operator()(const EditBodies& command) const {
        for (const BodyEdit& edit : command.edits)
            live.redescribe(state.bodies.at(edit.name).id, edit.body, origin);
    }

    void operator()(const SetStates& command) const {
        for (const StateChange& change : command.changes) {
            const LiveBody& body = state.bodies.at(change.name);
            world.set_state(body.id, changed(world.state(body.id), change));
            if (const auto steered = state.steered.find(body.id); steered != state.steered.end())
                steered->second = {steered->second.velocity && !change.velocity, steered->second.spin && !change.spin};
            if (origin == Origin::user) {
                LiveBody placed = body;
                placed.description.state = changed(placed.description.state, change);
                state.bodies.put(std::move(placed), origin);
            }
        }
    }
    void operator()(const SetWorld& command) const {
        const SceneWorld old = live.setup().world;
        live.put_settings(command.world.physics, world.settings().keep_accounts);
        state.setup.change().world = command.world;
        if (old.physics.step != command.world.physics.step)
            state.clock.begin_epoch();
        if (old.bounds != command.world.bounds || old.exit != command.world.exit) {
            state.outside.clear();
            live.update_walls();
        }
    }
    void operator()(const SetPair& command) const {
        live.put_pair_coefficients(command.pair);
        put_pair(state.setup.change().pairs, command.pair);
    }
    void operator()(const SetJoint& command) const {
        const bool added = !state.joints->contains(command.joint.name);
        live.put_joint(command.joint);
        if (added) {
            state.setup.change().joints.push_back(command.joint);
            note_number(command.joint.name);
            note_name(command.joint.name);
        } else {
            std::vector<SceneJoint>& joints = state.setup.change().joints;
            joints[live.joint_lookup_.at(joints, command.joint.name)] = command.joint;
        }
    }
    void operator()(const RemoveJoint& command) const {
        world.remove_joint(state.joints->at(command.name));
        erase_named(state.setup.change().joints, command.name);
        drop_loose_gears(state.setup.change().joints);
        drop_lost_joints();
        forget_unused();
    }

    void operator()(const SetForce& command) const {
        const SceneForce& force = command.force;
        const bool added = !state.forces->contains(force.name);
        live.put_force(force);
        std::vector<SceneForce>& forces = state.setup.change().forces;
        if (added) {
            forces.push_back(force);
            note_number(force.name);
            note_name(force.name);
        } else {
            forces[live.force_lookup_.at(forces, force.name)] = force;
        }
    }

    void operator()(const RemoveForce& command) const {
        erase_named(state.setup.change().forces, command.name);
        drop_lost_forces();
    }
    void operator()(const SetTrack& command) const {
        const Track& track = command.track;
        const Track* old = find_named(live.setup().tracks, track.name);
        Playhead& playhead = state.playheads[track.name];
        playhead = old ? revised(playhead, *old, track) : first_playhead(track);
        note_name(track.name);
        state.channels.change().insert_or_assign(track.name, TrackChannels{track});
        put_named(state.setup.change().tracks, track);
        if (track.playing)
            make_kinematic(track.body);
        forget_unused();
    }
    void operator()(const RemoveTrack& command) const {
        stop_track(command.name);
        erase_named(state.setup.change().tracks, command.name);
        forget_unused();
    }
    void operator()(const SetBindings& command) const {
        for (const Binding& old : live.setup().bindings)
            if (const SceneJoint* joint = live.joint(old.subject))
                live.put_joint(*joint);
        state.setup.change().bindings = command.bindings;
        state.responses.clear();
    }
    void operator()(const SetWatches& command) const { state.setup.change().watches = command.watches; }
    void operator()(const SetPresentation& command) const { state.setup.change().presentation = command.presentation; }

    void operator()(const SetParameters& command) const {
        state.setup.change().parameters = command.parameters;
        for (const SceneForce& force : live.setup().forces)
            live.put_force(force);
    }

    void operator()(const SetMeasures& command) const {
        std::erase_if(state.takings, [&](const auto& taking) {
            const SceneMeasure *old = find_named(live.setup().measures, taking.first),
                               *now = find_named(command.measures, taking.first);
            return !old || !now || old->value != now->value || old->when != now->when || old->keep != now->keep;
        });
        state.setup.change().measures = command.measures;
        if (origin == Origin::user)
            forget_unused();
    }

    void operator()(const ApplyImpulse& command) const {
        const LiveBody& body = state.bodies.at(command.body);
        if (body.description.motion == Motion::dynamic)
            world.apply_impulse(body.id, command.impulse,
                                command.point.value_or(world.state(body.id).pose().to_world(body.mass.centre)));
    }
    void operator()(const ApplyForce& command) const {
        const LiveBody& body = state.bodies.at(command.body);
        if (body.description.motion == Motion::dynamic)
            world.apply_force(body.id, command.force, command.torque);
    }
    void operator()(const Grab& command) const {
        live.release();
        const LiveBody& body = state.bodies.at(command.body);
        Hand hand{body.id, command.point, world.state(body.id).pose().to_world(command.point)};
        if (body.description.motion == Motion::dynamic) {
            const double strength = body.mass.mass * (hand_acceleration + length(world.settings().gravity));
            hand.joint = world.add_joint({.kind = JointKind::grab,
                                          .a = body.id,
                                          .anchor_a = hand.point,
                                          .anchor_b = hand.target,
                                          .max_force = strength});
        }
        state.hand = hand;
    }
    void operator()(const MoveGrab& command) const {
        if (!state.hand)
            return;
        state.hand->target = command.target;
        if (state.hand->joint) {
            JointDef joint = world.joint(state.hand->joint);
            joint.anchor_b = command.target;
            world.set_joint(state.hand->joint, joint);
        }
    }
    void operator()(const Release&) const { live.release(); }
    void operator()(const ControlTrack& command) const {
        const Track& track = live.track(command.track);
        if (command.playing.value_or(false))
            make_kinematic(track.body);
        if (control(state.playheads.at(track.name), track, command))
            live.place_on_track(track);
    }
    // These belong to the script's owner.
    void operator()(const SetFormula&) const {}
    void operator()(const SetScript&) const {}
    void operator()(const Evaluate&) const {}

    void make_kinematic(const std::string& name) const {
        SceneBody description = state.bodies.at(name).description;
        if (description.motion == Motion::kinematic)
            return;
        const BodyId id = state.bodies.at(name).id;
        description.motion = Motion::kinematic;
        live.redescribe(id, description, origin);
        state.steered[id] = {true, true};
    }
};

void LiveScene::perform(const Command& command, Origin origin) {
    std::visit(Performer{*this, origin}, command);
}

} // namespace carom::inline scenes
