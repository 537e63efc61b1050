#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "render/view/camera.h"
#include "render/view/draw_list.h"

namespace carom::inline app {
class View;
}

namespace carom::inline assembly {

/// Nothing while the section is off.
std::optional<SectionPlane> section_plane(const AssemblyState& state);

/// The parts as the state shows them. `detail` is that of the examined cell, if it is known, and `blocker` the part
/// that is stopping a drag, or -1.
DrawList draw_list_of(const AssemblyState& state, const View& view, const std::shared_ptr<const CellDetail>& detail,
                      int blocker);

/// A box that, framed by the camera, just shows the parts. Their own bounds are mostly empty once they are apart.
Aabb framing_box(const AssemblyState& state, const Camera& camera);

/// A dimension line with its text.
void show_gap(const View& view, const std::array<Vec3, 2>& ends, std::string_view text, std::uint32_t colour);

/// The arrow of the examined cell or of the step under way, and the place of the examined overlap.
void annotate(const AssemblyState& state, const View& view);

} // namespace carom::inline assembly
