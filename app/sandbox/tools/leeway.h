#pragma once

#include "scenes/simulation/frame.h"

#include <span>

namespace carom::inline sandbox {

/// The moves that a group of bodies can make without sinking into a floor or an endless wall, where they would be lost
/// from sight. What is already sunk can go no deeper.
class Leeway {
public:
    Leeway() = default;
    Leeway(const Frame& frame, std::span<const SceneBody> bodies);

    /// `move`, taken back by a share of `retreat` to where the bodies are clear. If all of it would not be enough, they
    /// slide along what stops them.
    Vec3 allowed(Vec3 move, const Vec3& retreat) const;

private:
    struct Gap {
        Vec3 normal{0, 1, 0};
        double width = 0; ///< m

        double overrun(const Vec3& move) const { return -dot(move, normal) - width; }
    };

    std::vector<Gap> gaps_;
};

} // namespace carom::inline sandbox
