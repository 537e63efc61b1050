#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// Select, and the three tools that add handles to it.
void add_handling_tools(Sandbox& sandbox);
void add_spawn_tools(Sandbox& sandbox);
void add_ruler(Sandbox& sandbox);

/// Asks for a part file and takes up the spawn tool with its mesh.
void offer_part_file(Sandbox& sandbox);

} // namespace carom::inline sandbox
