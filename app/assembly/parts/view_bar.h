#pragma once

#include "app/assembly/parts/measure_tool.h"
#include "app/shell/view.h"

namespace carom::inline assembly {

/// The cards over the assembly's picture: the exploded view, the line that drags keep to, the section plane and the
/// measuring tool.
/// Returns whether the user has asked to drop the parts into the sandbox.
bool view_bar(const View& view, AssemblyState& state, std::optional<int>& slide_line, MeasureTool& measure);

/// Turns the section on, cutting away the half that faces the camera, or turns it off.
void toggle_section(AssemblyState& state, const Camera& camera);

} // namespace carom::inline assembly
