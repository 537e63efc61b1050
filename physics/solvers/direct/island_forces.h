#pragma once

#include "physics/forces/body_forces.h"
#include "physics/solvers/direct/members.h"

namespace carom::physics {

/// The forces on an island's bodies as its solve goes on.
class IslandForces {
public:
    void reset(const Members& members);
    /// Whether any body's change within the step.
    bool vary() const { return vary_; }
    /// Whether all that changes is attraction within a field so large that most of its pulls are held for the step.
    bool coarse() const;
    /// rad/s; the greatest of Forcing::rates.
    double driving() const { return driving_; }

    /// The part of a member's that does not, with gravity.
    Vec3 steady_acceleration(std::size_t member) const;
    Vec3 steady_torque(std::size_t member) const;
    /// The rest, for each dynamic member. `hold` is ForceInstant's.
    std::span<const Forces> evaluate(Poses poses, double time, double hold = 0);
    /// N, by which the Primary's pull in such forces is more than it is halfway through the step.
    Vec3 extra_pull(std::size_t member, const Forces& forces) const;
    /// rad/s; the greatest force_rate() or driving_rate().
    double rate(Poses poses, double time);

private:
    void set_instant(Poses poses, double time, double hold);

    const Members* members_ = nullptr;
    bool vary_ = false;
    double driving_ = 0;
    Poses poses_;
    ForceInstant instant_;
    std::vector<Forces> forces_;
};

/// W, of a load on a body that moves so.
inline double power(const Load& load, const Vec3& velocity, const Vec3& spin) {
    return dot(load.force, velocity) + dot(load.torque, spin);
}

} // namespace carom::physics
