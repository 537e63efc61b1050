#pragma once

// What turns a scene into a lesson.

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

inline constexpr const char* energy_overlay = "Energy bars";

/// The panel in which parameters, measures and the handout are made.
void add_lab_panel(Sandbox& sandbox);
void add_plot_panel(Sandbox& sandbox);
void add_impacts_panel(Sandbox& sandbox);
/// Free-body diagrams, and the forces in ropes and springs.
void add_diagrams(Sandbox& sandbox);
/// Paths, the stroboscope and the energy bars.
void add_run_overlays(Sandbox& sandbox);
void add_meters(Sandbox& sandbox);
void add_force_tool(Sandbox& sandbox);
void add_outline_tool(Sandbox& sandbox);
/// Holds the camera square to a flat world, and numbers the grid.
void add_flat_view(Sandbox& sandbox);

/// Whether the scene has a question, sliders or readings, or else is locked.
bool has_handout(const Sandbox& sandbox);
/// Fills the current panel with them.
void draw_handout(Sandbox& sandbox);
/// Those that present the scene and unlock it, in a row.
void draw_handout_buttons(Sandbox& sandbox, double width);
/// The time, the sliders' values and the readings on a card, for a picture that has no panel beside it.
/// `corner` remembers where the card lies, from one picture of a sequence to the next.
void draw_readouts_on_view(Sandbox& sandbox, std::size_t& corner);

} // namespace carom::inline sandbox
