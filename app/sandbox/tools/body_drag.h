#pragma once

#include "app/sandbox/core/editing.h"
#include "app/sandbox/tools/leeway.h"
#include "app/sandbox/tools/linkage.h"

namespace carom::inline sandbox {

/// Selects with clicks and boxes, and pulls, moves and resizes bodies with drags.
class BodyDrag {
public:
    /// Leaves alone a press that something else has captured.
    void update(Sandbox& sandbox);
    void end(Sandbox& sandbox);

private:
    struct Hold {
        std::string body;
        Vec3 point{0}; ///< Where it was pressed on, in the world,
        Vec3 local{0}; ///< and in its own frame.
        bool running = false;
        bool by_spring = false;
        std::vector<SceneBody> bodies; ///< The selection when the drag began; empty until then.
        Leeway leeway;
        DraggedAxes axes;
        std::shared_ptr<Linkage> linkage; ///< If the body is tied to something that stays.
    };

    void press(Sandbox& sandbox);
    void drag(Sandbox& sandbox);
    void take_along_joined(const Sandbox& sandbox, std::size_t index);
    void click(Sandbox& sandbox) const;
    void set_hints(Sandbox& sandbox) const;

    std::optional<Hold> hold_;
    std::string pressed_body_; ///< Empty for a press on empty space.
    bool owns_press_ = false, boxing_ = false;
};

} // namespace carom::inline sandbox
