#include "scenes/document/references.h"
#include "scenes/simulation/command.h"

#include <unordered_map>

namespace carom {
namespace {

/// Makes edits in the document, as Stage::perform makes them in the running scene.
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
        for (const SceneJoint& joint : command.joints)
            (*this)(SetJoint{joint});
        for (const ScenePair& pair : command.pairs)
            (*this)(SetPair{pair});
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
            const BodyState state = body->state;
            *body = edit.body;
            body->state = state;
            if (body->name != edit.name) {
                const std::size_t index = indices_.extract(edit.name).mapped();
                indices_[body->name] = index;
                rename_body(scene_, edit.name, body->name);
            }
        }
    }
    void operator()(const SetStates& command) {
        for (const StateChange& change : command.changes) {
            SceneBody* body = find(change.name);
            if (body && changed(body->state, change).pose() != body->state.pose())
                keep_lengths(change.name);
            if (body)
                body->state = changed(body->state, change);
        }
    }
    void operator()(const SetWorld& command) { scene_.world = command.world; }
    void operator()(const SetPair& command) { put_pair(scene_.pairs, command.pair); }
    void operator()(const SetJoint& command) { put_named(scene_.joints, command.joint); }
    void operator()(const RemoveJoint& command) { erase_named(scene_.joints, command.name); }
    void operator()(const SetTrack& command) {
        put_named(scene_.tracks, command.track);
        if (SceneBody* body = find(command.track.body); body && command.track.playing)
            body->motion = Motion::kinematic;
    }
    void operator()(const RemoveTrack& command) { erase_named(scene_.tracks, command.name); }
    void operator()(const SetBindings& command) { scene_.bindings = command.bindings; }
    void operator()(const SetWatches& command) { scene_.watches = command.watches; }
    void operator()(const SetScript& command) { scene_.script = command.script; }
    void operator()(const SetPresentation& command) { scene_.presentation = command.presentation; }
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
    }

    /// Lifting a pendulum's bob must not change its string, so lengths that were left to be measured are written down.
    void keep_lengths(const std::string& name) {
        for (SceneJoint& joint : scene_.joints) {
            if (joint.length || !has_length(joint.kind) || (joint.a != name && joint.b != name))
                continue;
            const auto end = [&](const std::string& body, const Vec3& anchor) {
                return find(body) ? find(body)->state.pose().to_world(anchor) : anchor;
            };
            joint.length = distance(end(joint.a, joint.anchor_a), end(joint.b, joint.anchor_b));
        }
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

} // namespace carom
