#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/ui/geometry.h"

namespace carom::inline assembly {

/// The list of parts, with what can be done to those that are selected.
class PartsPanel {
public:
    void draw(const Rect& rect, AssemblyState& state);

private:
    void draw_row(AssemblyState& state, std::span<const int> listed, int row);

    std::string query_;
};

} // namespace carom::inline assembly
