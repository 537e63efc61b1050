#include "scenes/document/command.h"
#include "scenes/document/merge.h"
#include "scenes/document/readings.h"
#include "scenes/document/references.h"

#include <unordered_map>
#include <unordered_set>

namespace carom::inline scenes {
namespace {

/// As a share of their distance from the origin: two anchors this near are one point.
constexpr double anchor_tolerance = 1e-12;

/// The whole of `now` if the edit does not say what it was made from.
template <class Item>
Item with_edit(const Item& own, const std::optional<Item>& was, const Item& now) {
    return merged(own, was ? *was : own, now);
}

/// Makes edits in the document, as LiveScene::perform makes them in the running scene.
class Editor {
public:
    explicit Editor(Scene& scene) : scene_{scene} {
        for (std::size_t index = 0; index < scene.bodies.size(); ++index)
            indices_[scene.bodies[index].name] = index;
    }

    void operator()(const AddBodies& command) {
        for (const SceneBody& body : command.bodies)
            if (indices_.emplace(body.name, scene_.bodies.size()).second)
                scene_.bodies.push_back(body);
        std::unordered_set<std::string_view> joints;
        for (const SceneJoint& joint : command.joints)
            joints.insert(joint.name);
        if (!joints.empty())
            std::erase_if(scene_.joints, [&](const SceneJoint& old) { return joints.contains(old.name); });
        scene_.joints.insert(scene_.joints.end(), command.joints.begin(), command.joints.end());
        for (const ScenePair& pair : command.pairs)
            (*this)(SetPair{pair});
        for (const SceneForce& force : command.forces)
            put_named(scene_.forces, force);
    }
    void operator()(const RemoveBodies& command) {
        for (const std::string& name : command.names) {
            // It keeps its place until the end, so that the others' indices hold.
            if (SceneBody* body = find(name))
                body->name.clear();
            indices_.erase(name);
        }
        drop_loose_ends();
    }
    void operator()(const EditBodies& command) {
        for (const BodyEdit& edit : command.edits) {
            SceneBody* body = find(edit.name);
            if (!body)
                continue;
            *body = with_edit(*body, edit.was, edit.body);
            if (body->name != edit.name) {
                const std::size_t index = indices_.extract(edit.name).mapped();
                indices_[body->name] = index;
                rename_body(scene_, edit.name, body->name);
            }
        }
    }
    void operator()(const SetStates& command) {
        std::unordered_set<std::string_view> moved;
        for (const StateChange& change : command.changes)
            if (const SceneBody* body = find(change.name);
                body && changed(body->state, change).pose() != body->state.pose())
                moved.insert(change.name);
        // Lifting a pendulum's bob must not change its string, so lengths that were left to be measured are noted.
        for (SceneJoint& joint : scene_.joints)
            if (!joint.length && has_length(joint.kind) && (moved.contains(joint.a) || moved.contains(joint.b)))
                joint.length = length_between(joint, pose_of(joint.a).to_world(joint.anchor_a),
                                              pose_of(joint.b).to_world(joint.anchor_b));
        for (const StateChange& change : command.changes)
            if (SceneBody* body = find(change.name))
                body->state = changed(body->state, change);
    }
    void operator()(const SetWorld& command) { scene_.world = with_edit(scene_.world, command.was, command.world); }
    void operator()(const SetPair& command) {
        put_pair(scene_.pairs, with_edit(pair_like(scene_.pairs, command.pair), command.was, command.pair));
    }
    void operator()(const SetJoint& command) {
        if (!command.was)
            put_named(scene_.joints, command.made_in_run ? fitted_to_start(command.joint) : command.joint);
        else if (SceneJoint* joint = find_named(scene_.joints, command.joint.name))
            *joint = merged(*joint, *command.was, command.joint);
    }
    void operator()(const RemoveJoint& command) { erase_named(scene_.joints, command.name); }
    void operator()(const SetForce& command) {
        if (!command.was)
            put_named(scene_.forces, command.force);
        else if (SceneForce* force = find_named(scene_.forces, command.force.name))
            *force = merged(*force, *command.was, command.force);
    }

    void operator()(const RemoveForce& command) { erase_named(scene_.forces, command.name); }

    void operator()(const SetTrack& command) {
        put_named(scene_.tracks, command.track);
        if (SceneBody* body = find(command.track.body); body && command.track.playing)
            body->motion = Motion::kinematic;
    }
    void operator()(const RemoveTrack& command) { erase_named(scene_.tracks, command.name); }
    void operator()(const SetBindings& command) {
        scene_.bindings = with_edit(scene_.bindings, command.was, command.bindings);
    }
    void operator()(const SetWatches& command) {
        scene_.watches = with_edit(scene_.watches, command.was, command.watches);
    }
    void operator()(const SetScript& command) { scene_.script = command.script; }
    void operator()(const SetPresentation& command) { scene_.presentation = command.presentation; }
    void operator()(const SetMeasures& command) {
        scene_.measures = with_edit(scene_.measures, command.was, command.measures);
    }
    void operator()(const auto&) {}

    /// Leaves a scene that the reader would take.
    void finish() {
        drop_loose_ends();
        for (Track& track : scene_.tracks)
            track.playing = track.playing && find(track.body)->motion == Motion::kinematic;
        std::erase_if(scene_.bodies, [](const SceneBody& body) { return body.name.empty(); });
    }

private:
    SceneBody* find(const std::string& name) {
        const auto found = indices_.find(name);
        return found == indices_.end() ? nullptr : &scene_.bodies[found->second];
    }

    void drop_loose_ends() {
        const NameTest gone = [&](const std::string& name) { return !indices_.contains(name); };
        detach_bodies(scene_, gone);
        forget_bodies(scene_, gone);
        drop_broken_formulas(scene_, std::not_fn(gone));
    }

    /// The world's, for no body.
    Pose pose_of(const std::string& name) { return find(name) ? find(name)->state.pose() : Pose{}; }

    /// A joint that holds two points together must not begin torn apart, and no body's start may be moved for it.
    /// So it keeps its place on the first body, and takes hold of the second wherever that place is at the start.
    SceneJoint fitted_to_start(SceneJoint joint) {
        const Vec3 held = pose_of(joint.a).to_world(joint.anchor_a), other = pose_of(joint.b).to_world(joint.anchor_b);
        if (!has_length(joint.kind) && joint.kind != JointKind::gear &&
            distance(held, other) > anchor_tolerance * (length(held) + length(joint.anchor_a)))
            joint.anchor_b = pose_of(joint.b).to_local(held);
        return joint;
    }

    Scene& scene_;
    std::unordered_map<std::string, std::size_t> indices_;
};

} // namespace

Scene edited(Scene scene, const std::vector<const Command*>& edits) {
    Editor editor{scene};
    for (const Command* edit : edits)
        std::visit(editor, *edit);
    editor.finish();
    return scene;
}

} // namespace carom::inline scenes
