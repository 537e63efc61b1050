#pragma once

#include "app/ui/icons.h"

#include <span>

namespace carom::inline sandbox {

class Sandbox;

/// A solid about 1 m across. With its parameters anywhere in their ranges it stays within a cube of 2 m.
struct PaletteSolid {
    const char* name;
    ui::Icon icon;
    const char* formula;
};

std::span<const PaletteSolid> palette_solids();

/// Draws the tiles. A click bakes that solid in the background and hands it to the spawn tool.
void draw_palette(Sandbox& sandbox);

} // namespace carom::inline sandbox
