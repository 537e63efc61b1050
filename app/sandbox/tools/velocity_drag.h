#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// While paused, lets the tips of the velocity arrows be dragged. A selected body with no arrow to speak of gets a
/// knob beside it, from which one can be drawn out.
class VelocityDrag {
public:
    void update(Sandbox& sandbox);

private:
    void drag(Sandbox& sandbox, std::size_t index) const;

    std::string body_; ///< The one being dragged, or empty.
    Vec3 tip_{0};      ///< Where its arrow ended when the drag began.
};

} // namespace carom::inline sandbox
