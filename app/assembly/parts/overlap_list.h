#pragma once

#include "app/assembly/parts/assembly_state.h"

namespace carom::inline assembly {

/// The overlaps, to be sorted, filtered, examined and accepted. The state holds an analysis.
class OverlapList {
public:
    void draw(AssemblyState& state);

private:
    void draw_filters(AssemblyState& state);
    void draw_acceptance(AssemblyState& state);

    std::string query_;
    Acceptance draft_{-1, -1}; ///< For the overlap that is being examined.
};

/// One row, which a click examines.
void overlap_row(AssemblyState& state, const Overlap& overlap);

/// "a and b", cut to fit a row beside its detail.
std::string pair_name(const AssemblyState& state, int first, int second);

} // namespace carom::inline assembly
