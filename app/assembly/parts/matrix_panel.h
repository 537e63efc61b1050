#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/ui/geometry.h"

namespace carom::inline assembly {

/// "collides with", "rubs on" or "clears".
const char* verb_of(Interference entry);

/// Each kind of entry has its own shape and lightness as well as its own hue.
void draw_entry(ImDrawList& list, const Rect& cell, Interference entry);

/// The interference matrix of one direction, as a grid whose headings stay put while it scrolls.
class MatrixPanel {
public:
    /// A width at which the whole grid can be read.
    static double natural_width(int parts);

    /// Draws into the current panel, taking no more of its height than it needs. The state holds an analysis.
    void draw(AssemblyState& state);

private:
    void draw_legend(double fitted);

    std::optional<double> zoom_; ///< A cell's size in points; absent fits the grid to the panel.
};

} // namespace carom::inline assembly
