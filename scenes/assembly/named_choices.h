#pragma once

#include "collision/interference/options.h"
#include "collision/mesh/part.h"

#include <carom/assembly.h>

namespace carom::inline scenes {

/// `options` with choices that name some of `parts`. Throws Error.
AssemblyOptions with_choices(AssemblyOptions options, const AssemblyChoices& choices, std::span<const Part> parts);

} // namespace carom::inline scenes
