#pragma once

#include "app/shell/view.h"

#include <string>

namespace carom::inline app {

enum class HandleKind { move, rotate, scale };

/// What a drag of a handle has done since it began. Apply it to things as they were then.
struct HandleDrag {
    bool began = false; ///< The first frame: remember how things are.
    bool ended = false; ///< The last frame. After Escape the change is back to none.
    Vec3 pivot{0};
    Vec3 translation{0};
    Quat rotation{1, 0, 0, 0}; ///< About the pivot.
    Vec3 scale{1};             ///< Along the handles' own axes.

    /// Moves and turns a pose.
    Pose applied_to(const Pose& start) const {
        if (rotation == Quat{1, 0, 0, 0})
            return {start.position + translation, start.orientation};
        return {pivot + rotation * (start.position - pivot) + translation, normalize(rotation * start.orientation)};
    }
};

struct Snapping {
    bool on = false;     ///< Ctrl, held during a drag, does the opposite.
    double length = 0.1; ///< In the scene's unit.
    double angle = 15;   ///< Degrees.
    double scale = 0.1;
};

/// The arrows, rings and knobs that move, rotate and scale a selection.
class Handles {
public:
    HandleKind kind = HandleKind::move;
    Snapping snapping;
    /// Whether scaling may differ between the axes.
    bool stretch = true;
    /// Of the distance that a drag shows.
    std::string unit;

    /// Draws the handles at `pose` and follows the pointer. Call it before anything else that takes a press, which
    /// should then leave the press alone if View::captured().
    std::optional<HandleDrag> update(View& view, const Pose& pose);
    /// Whether the pointer is on a handle or dragging one.
    bool hot() const { return hot_.has_value(); }

    /// One arrow, plane, ring or knob.
    struct Grip {
        enum class Form { axis, plane, centre } form = Form::axis;
        int axis = 0;

        bool operator==(const Grip&) const = default;
    };

private:
    struct Drag {
        Pose pose;
        Vec3 start{0};    ///< Where the pointer met the grip.
        Vec3 latest{0};   ///< Where it last did.
        double angle = 0; ///< rad, turned so far.
    };

    HandleDrag follow(const View& view);

    std::optional<Grip> hot_;
    std::optional<Drag> drag_;
};

} // namespace carom::inline app
