#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/ui/geometry.h"

#include <set>

namespace carom::inline assembly {

/// The tree of parts, with what can be done to those that are selected.
class PartsPanel {
public:
    void draw(const Rect& rect, AssemblyState& state);

private:
    /// A part, or a subassembly with the run of parts that it holds.
    struct Row {
        int first = 0, count = 1;
        std::size_t level = 0;
        bool is_branch = false;
    };

    std::vector<Row> rows_of(const AssemblyState& state) const;
    bool is_open(const AssemblyState& state, const Row& row) const;
    void draw_row(AssemblyState& state, std::span<const Row> rows, int index);
    static void click_row(AssemblyState& state, std::span<const Row> rows, int index);

    std::string query_;
    std::set<std::pair<int, std::size_t>> toggled_; ///< Subassemblies that are not folded as they were at first.
};

} // namespace carom::inline assembly
