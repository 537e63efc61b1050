#pragma once

#include "physics/solvers/islands.h"

namespace carom::physics {

/// Keeps the angular momentum of heaps on which nothing outside can exert a torque, about a point or an axis.
///
/// The wide solver's normals and lever arms stand still while a heap turns, so its contacts have a net torque against
/// the turning. What that has taken is given back as a rigid rotation, which changes no speed at a contact or a joint.
class SpinBalance {
public:
    /// Before the solved `heaps` get their trajectories. `pressed` are bodies that an obstacle has pushed.
    SpinBalance(const StepContext& context, const Islands& islands, std::span<const std::uint32_t> heaps,
                std::span<const JointEdge> joints, std::span<const Index> pressed);

    /// After they have them, until the time `end` of the step.
    void restore(StepContext& context, double end);

private:
    struct Account {
        bool free = false;
        std::optional<Vec3> pivot; ///< Absent: it turns about its centre of mass.
        std::optional<Vec3> axis;  ///< Absent: any.
        double size = 0;           ///< m; the least of its bodies'.

        std::optional<Vec3> origin;   ///< Near the heap. The sums are about it.
        Vec3 owed{0};                 ///< Angular momentum.
        Vec3 momentum{0}, turning{0}; ///< Linear and angular, at the end.
        double lost = 0;              ///< J, that the contacts have taken.
        bool jointed = false;         ///< Its joints may do work.
        double mass = 0;
        Vec3 moment{0}; ///< Of the mass.
        Mat3 inertia{0};

        void hold_at(const Vec3& point);
        void hold_along(const Vec3& direction);
        void hold_by(const WorldState& state, const JointRecord& record);
        /// The spin that makes up what is owed, and the point that it leaves still.
        std::pair<Vec3, Vec3> remedy() const;
    };
    struct Member {
        Index body;
        std::uint32_t heap;
        Kinetics start;
        Vec3 end{0}; ///< Where it gets to, from the heap's origin.
    };

    std::vector<Account> accounts_; ///< By heap.
    std::vector<Member> members_;
};

} // namespace carom::physics
