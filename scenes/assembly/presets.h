#pragma once

#include "collision/mesh/part.h"

#include <span>
#include <string_view>

namespace carom::inline scenes {

/// An assembly that is built into the program. Lengths are millimetres and y is up.
struct AssemblyPreset {
    const char* name;
    const char* title;
    const char* description;
    std::vector<Part> (*make_parts)();
    int base; ///< The part that stands still.
};

std::span<const AssemblyPreset> assembly_presets();

/// Null if there is none of that name.
const AssemblyPreset* find_assembly_preset(std::string_view name);

} // namespace carom::inline scenes
