#include "collision/pipeline/broad_phase.h"
#include "scenes/document/checks.h"
#include "scenes/document/merge.h"
#include "scenes/document/parameters.h"
#include "scenes/document/references.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"
#include "scenes/live/live_scene.h"

#include <unordered_set>

namespace carom::inline scenes {
namespace {

/// Gives out names that neither the scene nor the command at hand has used.
class Namer {
public:
    /// A name that is `reserved` may be asked for, but is never made up.
    Namer(const LiveState& state, NameTest taken, const std::set<std::string>* reserved = nullptr)
        : last_{state.name_numbers}, taken_{std::move(taken)}, reserved_{reserved} {}

    void give(std::string& name, std::string_view usual_stem) {
        const NameTest used = [&](const std::string& other) { return given_.contains(other) || taken_(other); };
        if (!name.empty())
            check_name(name);
        if (name.empty() || used(name)) {
            const std::string stem = name.empty() ? std::string{usual_stem} : name_stem(name);
            const auto last = last_.find(stem);
            name = numbered_name(
                stem, numbers_.emplace(stem, last == last_.end() ? 0 : last->second).first->second,
                [&](const std::string& other) { return used(other) || (reserved_ && reserved_->contains(other)); });
        }
        given_.insert(name);
    }

private:
    const std::map<std::string, std::uint64_t>& last_;
    NameTest taken_;
    const std::set<std::string>* reserved_;
    std::map<std::string, std::uint64_t> numbers_;
    std::unordered_set<std::string> given_;
};

struct Resolver {
    const LiveScene& live;
    Origin origin;

    const BodyTable& bodies() const { return live.state.bodies; }
    Namer body_namer() const {
        return {live.state, [this](const std::string& name) { return bodies().is_taken(name, origin); }};
    }
    const std::set<std::string>* document_names() const {
        return origin == Origin::user ? &*live.state.document_names : nullptr;
    }
    Namer joint_namer() const {
        return {live.state, [this](const std::string& name) { return live.state.joints->contains(name); },
                document_names()};
    }

    /// Makes an edit one of the running scene's `own` value, which may have changed since the user saw it.
    template <class Item>
    void rebase(Item& now, std::optional<Item>& was, const Item& own) const {
        if (origin != Origin::user)
            return;
        if (was)
            now = merged(own, *was, now);
        was = own;
    }

    /// The same for a command that makes the item if the scene has none of its name.
    template <class Item>
    void rebase(Item& now, std::optional<Item>& was, const Item* own) const {
        own ? rebase(now, was, *own) : was.reset();
    }

    Namer force_namer() const {
        return {live.state, [this](const std::string& name) { return live.state.forces->contains(name); },
                document_names()};
    }

    /// For forces that come with new bodies, which may have had to take other names.
    void adopt_forces(std::vector<SceneForce>& forces,
                      const std::unordered_map<std::string, std::string>& new_names) const {
        Namer namer = force_namer();
        const NameTest is_body = [&](const std::string& name) {
            return new_names.contains(name) || bodies().find(name);
        };
        const auto new_name = [&](const std::string& name) {
            return new_names.contains(name) ? new_names.at(name) : name;
        };
        for (SceneForce& force : forces) {
            check(force, {live.setup(), is_body});
            if (!new_names.contains(force.body))
                bodies().at(force.body);
            namer.give(force.name, "force");
            rename_bodies(force, new_name);
        }
    }

    void operator()(AddBodies& command) const {
        if (bodies().size() + command.bodies.size() > max_scene_bodies)
            throw Error{"a scene holds at most " + counted(max_scene_bodies, "body", "bodies")};
        Namer namer = body_namer(), joints = joint_namer();
        std::unordered_map<std::string, std::string> new_names;
        for (SceneBody& body : command.bodies) {
            check(body);
            body.state.orientation = checked_orientation(body.state.orientation);
            const std::string asked = body.name;
            namer.give(body.name, word_for(body.shape.form));
            new_names.emplace(asked, body.name);
        }
        const auto follow = [&](std::string& name) {
            const auto added = new_names.find(name);
            name = added == new_names.end() ? bodies().at(name).description.name : added->second;
        };
        std::unordered_map<std::string, const SceneJoint*> new_joints;
        for (SceneJoint& joint : command.joints) {
            check(joint);
            new_joints.emplace(joint.name, &joint);
            joints.give(joint.name, word_for(joint.kind));
            if (joint.kind != JointKind::gear)
                follow(joint.a);
            if (!joint.b.empty())
                follow(joint.b);
        }
        for (SceneJoint& gear : command.joints)
            for (std::string& name : std::span{gear.joints}.first(gear.kind == JointKind::gear ? 2 : 0)) {
                const SceneJoint* geared = new_joints.contains(name) ? new_joints.at(name) : live.joint(name);
                check_geared(name, geared);
                name = geared->name;
            }
        adopt_forces(command.forces, new_names);
        for (ScenePair& pair : command.pairs) {
            check(pair);
            follow(pair.a);
            follow(pair.b);
        }
    }
    void operator()(RemoveBodies& command) const {
        std::erase_if(command.names, [&](const std::string& name) { return !bodies().find(name); });
    }
    void operator()(EditBodies& command) const {
        std::unordered_set<std::string_view> edited, new_names;
        for (BodyEdit& edit : command.edits) {
            rebase(edit.body, edit.was, bodies().at(edit.name).description);
            edit.body.state = bodies().at(edit.name).description.state;
            check_name(edit.body.name);
            check(edit.body);
            if (!edited.insert(edit.name).second)
                throw Error{cited(edit.name) + " is edited twice at once"};
            if (edit.body.name != edit.name &&
                (bodies().is_taken(edit.body.name, origin) || !new_names.insert(edit.body.name).second))
                throw Error{"another body is already named " + cited(edit.body.name)};
        }
    }
    void operator()(SetStates& command) const {
        for (StateChange& change : command.changes) {
            bodies().at(change.name);
            if (change.orientation)
                change.orientation = checked_orientation(*change.orientation);
            check_vector("rotation", change.rotation.value_or(Vec3{0}));
            check(changed(BodyState{}, change));
        }
    }
    void operator()(SetWorld& command) const {
        rebase(command.world, command.was, live.setup().world);
        check(command.world);
        if (command.world.physics.broad_phase != live.world.settings().broad_phase)
            make_broad_phase(command.world.physics.broad_phase);
    }
    void operator()(SetPair& command) const {
        if (origin == Origin::user)
            rebase(command.pair, command.was, pair_like(live.setup().pairs, command.pair));
        check(command.pair);
        bodies().at(command.pair.a);
        bodies().at(command.pair.b);
    }
    void operator()(SetJoint& command) const {
        SceneJoint& joint = command.joint;
        const SceneJoint* own = live.joint(joint.name);
        rebase(joint, command.was, own);
        command.made_in_run = !own && live.state.clock.tick > 0;
        check(joint);
        if (joint.kind == JointKind::gear)
            for (const std::string& name : joint.joints)
                check_geared(name, name == joint.name ? &joint : live.joint(name));
        else
            bodies().at(joint.a);
        if (own && has_axis(own->kind) && !has_axis(joint.kind))
            for (const SceneJoint& gear : live.setup().joints)
                if (std::ranges::count(gear.joints, joint.name) > 0)
                    throw BadValue{"kind", cited(gear.name) + " needs it to be a hinge or a slider"};
        if (!joint.b.empty())
            bodies().at(joint.b);
        if (!own)
            joint_namer().give(joint.name, word_for(joint.kind));
    }
    void operator()(const RemoveJoint& command) const {
        if (!live.state.joints->contains(command.name))
            throw Error{"there is no joint named " + cited(command.name)};
    }
    void operator()(SetForce& command) const {
        SceneForce& force = command.force;
        const SceneForce* own = live.force(force.name);
        rebase(force, command.was, own);
        bodies().at(force.body);
        check(force, live.scope());
        if (!own)
            force_namer().give(force.name, "force");
    }

    void operator()(const RemoveForce& command) const {
        if (!live.force(command.name))
            throw Error{"there is no force named " + cited(command.name)};
    }

    void operator()(SetTrack& command) const {
        Track& track = command.track;
        check(track);
        bodies().at(track.body);
        for (TrackKey& key : track.keys)
            if (key.orientation)
                key.orientation = checked_orientation(*key.orientation);
        const NameTest taken = [&](const std::string& name) { return live.state.playheads.contains(name); };
        if (!taken(track.name))
            Namer{live.state, taken, document_names()}.give(track.name, "track");
    }
    void operator()(const RemoveTrack& command) const { live.track(command.name); }
    void operator()(SetBindings& command) const {
        rebase(command.bindings, command.was, live.setup().bindings);
        for (const Binding& binding : command.bindings)
            check(binding);
    }
    void operator()(SetWatches& command) const {
        rebase(command.watches, command.was, live.setup().watches);
        for (const RiskWatch& watch : command.watches)
            check(watch);
    }
    void operator()(const SetScript&) const { throw Error{"the script cannot be changed in the middle of a run"}; }
    void operator()(const SetPresentation& command) const {
        if (command.presentation.camera)
            check(*command.presentation.camera);
        for (const ScenePlot& plot : command.presentation.plots)
            check(plot, live.scope());
        for (const Meter& meter : command.presentation.meters)
            check(meter);
        check(command.presentation.handout);
    }

    void operator()(SetParameters& command) const {
        if (origin == Origin::user)
            throw Error{"the parameters cannot be changed in the middle of a run"};
        settle_parameters(command.parameters);
        const SceneSetup trial{.parameters = command.parameters};
        for (const SceneForce& force : live.setup().forces)
            check(force, {trial, [](const std::string&) { return true; }});
    }

    void operator()(const SetFormula&) const { throw Error{"a formula cannot be set in the middle of a run"}; }

    void operator()(SetMeasures& command) const {
        rebase(command.measures, command.was, live.setup().measures);
        SceneSetup setup = live.setup();
        setup.measures = command.measures;
        for (std::size_t index = 0; index < setup.measures.size(); ++index) {
            // One that stays as it is may name a body that the script has removed.
            SceneMeasure& measure = command.measures[index];
            const bool stays = std::ranges::count(live.setup().measures, measure) > 0;
            const NameTest may_be_body = [&](const std::string& name) { return name != "world" && !live.joint(name); };
            check(measure, {setup, stays ? may_be_body : live.scope().is_body, index});
        }
    }
    void operator()(const ApplyImpulse& command) const {
        bodies().at(command.body);
        check_vector("impulse", command.impulse);
        check_vector("point", command.point.value_or(Vec3{0}));
    }
    void operator()(const ApplyForce& command) const {
        bodies().at(command.body);
        check_vector("force", command.force);
        check_vector("torque", command.torque);
    }
    void operator()(const Grab& command) const {
        bodies().at(command.body);
        check_vector("point", command.point);
    }
    void operator()(const MoveGrab& command) const { check_vector("target", command.target); }
    void operator()(const Release&) const {}
    void operator()(const ControlTrack& command) const {
        const Track& track = live.track(command.track);
        check_range("speed", command.speed.value_or(0), -1e6, 1e6);
        check_range("time", command.time.value_or(0), -1e12, 1e12);
        if (command.range && !command.range->empty() && !find_named(track.ranges, *command.range))
            throw Error{cited(track.name) + " has no range named " + cited(*command.range)};
    }
    void operator()(const Evaluate& command) const {
        if (command.code.size() > max_script_bytes)
            throw Error{"the code is longer than 4 MiB"};
    }
};

} // namespace

Command LiveScene::resolve(Command command, Origin origin) const {
    std::visit(Resolver{*this, origin}, command);
    return command;
}

} // namespace carom::inline scenes
