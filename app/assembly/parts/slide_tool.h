#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/shell/shell.h"
#include "app/shell/view.h"

namespace carom::inline assembly {

/// Picks parts with the pointer, and slides them along one of the analysed directions until another part blocks them.
class SlideTool {
public:
    explicit SlideTool(Shell& shell) : shell_(shell) {}
    SlideTool(const SlideTool&) = delete;
    SlideTool& operator=(const SlideTool&) = delete;
    ~SlideTool();

    /// The matrix whose line the parts keep to. Absent: whichever lies nearest to the start of the drag.
    std::optional<int> line;

    /// Returns whether it moved anything.
    bool update(View& view, AssemblyState& state);
    /// The part that is stopping the drag, or -1.
    int blocker() const { return drag_ ? drag_->blocker : -1; }

private:
    struct Drag {
        int part = 0;
        Vec3 grip{0}; ///< Where the pointer met the part.
        std::vector<int> parts;
        Vec3 direction{0}; ///< Zero until the pointer has moved far enough to show it.
        std::string name, opposite_name;
        std::optional<std::array<SlideLimit, 2>> limits; ///< Backwards and forwards; worked out in the background.
        double travel = 0;
        int blocker = -1;
        bool released = false;
    };

    void choose_direction(const View& view, const AssemblyState& state);
    void find_limits(const AssemblyState& state);
    bool follow(const View& view, AssemblyState& state);

    Shell& shell_;
    std::optional<Drag> drag_;
    Vec2 aim_{0}; ///< Where the pointer is, or was when it let go.
};

} // namespace carom::inline assembly
