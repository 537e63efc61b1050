#pragma once

// What the menus, the keys and the inspector do to the selection.

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// The selected bodies as they are now.
std::vector<SceneBody> selected_bodies(const Sandbox& sandbox);

/// Sends one edit that makes `change` to each selected body.
void edit_selection(Sandbox& sandbox, const std::function<void(SceneBody&)>& change);

/// The body enlarged along its own axes, with its mass following. A box can stretch every way, and a cylinder, cone or
/// capsule along its axis. The other shapes take the factor that differs most from 1.
SceneBody resized(SceneBody body, const Vec3& factor);

/// Follows one drag, to send only the coordinates that it has changed. The others keep their values at the start.
class DraggedAxes {
public:
    StateChange move(const SceneBody& body, const Vec3& position);

private:
    glm::bvec3 axes_{false};
};

void select_all(Sandbox& sandbox);
void delete_selection(Sandbox& sandbox);
/// Makes the others pieces of the latest selected body, which takes over their joints and forces.
void glue_selection(Sandbox& sandbox);
/// The copies stand beside the originals.
void duplicate_selection(Sandbox& sandbox);
/// The clipboard holds them as a scene file, which can be pasted into another window or a text editor.
void copy_selection(Sandbox& sandbox);
/// Puts them under the pointer if it is over the view, and otherwise beside where they were.
void paste(Sandbox& sandbox);
void toggle_following(Sandbox& sandbox);

} // namespace carom::inline sandbox
