#pragma once

#include "scenes/parts/part_files.h"

#include <set>

namespace carom::inline scenes {

/// Gives each surface that belongs to a solid to that solid, and leaves it without triangles. One belongs if it touches
/// a solid of its own STEP product, or lies wholly on one of its subassembly. Those named in `kept` stay as they are.
/// Returns which were taken.
std::vector<bool> absorb_loose_surfaces(LoadedParts& loaded, const std::set<std::string>& kept);

} // namespace carom::inline scenes
