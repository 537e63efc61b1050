#pragma once

#include "app/sandbox/core/sandbox.h"
#include "app/ui/fields.h"

namespace carom::inline sandbox {

inline constexpr ui::NumberFormat time_scale_format{"×", 0.01, 0.001, 100};

void add_bodies_panel(Sandbox& sandbox);
void add_pieces_section(Sandbox& sandbox);
void add_world_panel(Sandbox& sandbox);
void add_view_panel(Sandbox& sandbox);

void add_timing_panel(Sandbox& sandbox);

/// Every property of the latest selected body. A change goes to all the selected ones.
void draw_inspector(Sandbox& sandbox);

// Parts of it.
/// The body's velocity as a speed and an angle above the level.
void draw_launch_fields(Sandbox& sandbox, const SceneBody& body);
/// The coefficients with which it really meets the bodies that it touches.
void draw_contact_coefficients(Sandbox& sandbox);
/// Says where the friction that it meets another with is not its own.
void note_pair_friction(const Sandbox& sandbox);
/// The forces that act on it now, and the fields of those that are applied to it.
void draw_body_forces(Sandbox& sandbox);

/// The transport buttons, the scrubber and the tabs of the drawer.
void draw_timeline(Sandbox& sandbox, const Rect& rect);

/// Whether the simulation is running more slowly than its time scale asks.
bool falling_behind(const Sandbox& sandbox);
/// What the latest steps could not do as they should.
std::vector<std::string> solver_notices(const Sandbox& sandbox);

} // namespace carom::inline sandbox
