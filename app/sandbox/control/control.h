#pragma once

namespace carom::inline sandbox {

class Sandbox;

/// Plugs in all that makes a scene something to play and to program: the following.
void add_control(Sandbox& sandbox);

void add_devices(Sandbox& sandbox);
void add_joint_tool(Sandbox& sandbox);
void add_joint_inspector(Sandbox& sandbox);
void add_track_panel(Sandbox& sandbox);
void add_script_panel(Sandbox& sandbox);
void add_collision_risk(Sandbox& sandbox);
void add_replay(Sandbox& sandbox);

} // namespace carom::inline sandbox
