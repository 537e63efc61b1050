#pragma once

namespace carom::inline sandbox {

class Sandbox;

/// The palette of solids and the formula editor, which share a panel.
void add_solids_panel(Sandbox& sandbox);
/// The entry of the File menu that saves the selected solids as STL.
void add_stl_export(Sandbox& sandbox);
/// The view of the sphere trees, level by level.
void add_sphere_tree_overlay(Sandbox& sandbox);

} // namespace carom::inline sandbox
