#pragma once

#include "app/assembly/parts/overlap_list.h"

namespace carom::inline assembly {

class MachineTool;

// Each fills the rest of the current panel.

/// The steps of the order, with the buttons that animate them. The state holds an analysis.
void order_tab(AssemblyState& state);

/// Changes, suggestions, overlaps, clearances, stuck groups and warnings. The state holds an analysis.
void findings_tab(AssemblyState& state, OverlapList& overlaps);
/// How many of those ask for the user's attention.
std::size_t finding_count(const AssemblyState& state);

/// The user's choices for the analysis. `new_direction` is the one being typed.
void choices_tab(AssemblyState& state, Vec3& new_direction);

/// The machine's controls, what it does, and its joints.
void run_tab(AssemblyState& state, MachineTool& tool);

/// Plays the order from where it stands, or back from its end, or pauses it.
void toggle_playing(AssemblyState& state);

} // namespace carom::inline assembly
