#include "app/sandbox/core/editing.h"
#include "scenes/document/references.h"

#include <carom/error.h>

namespace carom::inline sandbox {
namespace {

/// With the density and the colour that the body has now, in the frame `whole`.
void add_pieces_of(std::vector<ShapePiece>& pieces, const LiveBody& body, const Pose& pose, const Pose& whole) {
    const SceneBody& own = body.description;
    if (own.shape.form == ShapeForm::plane)
        throw Error{"An endless plane cannot be glued."};
    const VolumeProperties volume = body.shape->volume_properties();
    const double share =
        own.mass && volume.volume > 0 ? body.mass.mass / (volume.volume * volume.density * own.density) : 1;
    const double scale = own.shape.pieces ? own.shape.scale : 1;
    for (ShapePiece piece : own.shape.pieces ? *own.shape.pieces : std::vector<ShapePiece>{{own.shape}}) {
        piece.shape.scale *= scale;
        piece.pose =
            whole.to_local(Pose{pose.to_world(scale * piece.pose.position), pose.orientation * piece.pose.orientation});
        piece.density = share * piece.density.value_or(own.density);
        piece.colour = piece.colour.value_or(body.colour);
        pieces.push_back(piece);
    }
}

} // namespace

void glue_selection(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    const SceneBody kept = frame.body(*sandbox.active_body());
    const Pose whole = kept.state.pose();
    std::vector<ShapePiece> pieces;
    RemoveBodies others;
    for (const std::size_t index : sandbox.selected()) {
        add_pieces_of(pieces, (*frame.bodies)[index], frame.states[index].pose(), whole);
        if (const std::string& name = (*frame.bodies)[index].description.name; name != kept.name)
            others.names.push_back(name);
    }
    SceneBody glued = kept;
    glued.shape = compound_shape(std::move(pieces));
    glued.mass.reset();
    std::vector<Command> commands{EditBodies{{{kept.name, glued, kept}}}};

    const auto place_of = [&](const std::string& name) {
        return whole.to_local(frame.states[*frame.bodies->find(name)].pose());
    };
    for (const SceneJoint& was : frame.setup->joints) {
        SceneJoint joint = was;
        const bool first = sandbox.selection.contains(was.a), second = sandbox.selection.contains(was.b);
        if (first == second)
            continue;
        const Pose place = place_of(std::exchange(first ? joint.a : joint.b, kept.name));
        Vec3& anchor = first ? joint.anchor_a : joint.anchor_b;
        anchor = place.to_world(anchor);
        joint.axis = first ? place.orientation * joint.axis : joint.axis;
        commands.emplace_back(SetJoint{joint, was});
    }
    for (const SceneForce& was : frame.setup->forces) {
        if (!sandbox.selection.contains(was.body))
            continue;
        SceneForce force = was;
        const Pose place = place_of(was.body);
        if (was.local && std::abs(place.orientation.w) < 1 - 1e-12)
            throw Error{
                "A force turns with a body that lies differently from the last one selected. Select that body last."};
        force.point = place.to_world(was.point.value_or((*frame.bodies)[*frame.bodies->find(was.body)].mass.centre));
        rename_bodies(force,
                      [&](const std::string& name) { return sandbox.selection.contains(name) ? kept.name : name; });
        commands.emplace_back(SetForce{force, was});
    }
    commands.emplace_back(others);
    const std::uint64_t gesture = sandbox.new_gesture();
    for (Command& command : commands)
        sandbox.apply_in_gesture(std::move(command), gesture);
    sandbox.selection.set({kept.name});
}

} // namespace carom::inline sandbox
