#pragma once

#include "scenes/document/command.h"
#include "scenes/simulation/frame.h"

namespace carom::inline sandbox {

/// The dynamic bodies that joints other than springs tie to one that is dragged while time stands still.
class Linkage {
public:
    /// `point` is where the body is held, in the world.
    Linkage(const Frame& frame, std::size_t body, const Vec3& point);

    /// Their indices in the frame, the dragged one first.
    const std::vector<std::size_t>& members() const { return members_; }
    /// Whether some joint ties them to the world or to a body that stays, so that they cannot just move as one.
    bool anchored() const { return anchored_; }

    /// Draws the held point towards where this shift would take it, as far as the joints allow.
    SetStates follow(const Vec3& shift);

private:
    void gather(const Frame& frame);
    void build(const Frame& frame, const Vec3& point);

    std::vector<std::size_t> members_;
    bool anchored_ = false;
    World world_{{.gravity = Vec3{0}, .sleep = false}};
    std::vector<std::pair<std::string, BodyId>> moving_;
    JointId hand_;
    Vec3 held_{0};
};

} // namespace carom::inline sandbox
