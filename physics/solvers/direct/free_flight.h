#pragma once

#include "physics/solvers/direct/island_forces.h"
#include "physics/solvers/island.h"

namespace carom::physics {

/// Moves an island that has no contacts and no joints, but forces that vary.
///
/// The method is Dormand and Prince's of fifth order, with substeps that its own estimate of the error chooses.
class FreeFlight {
public:
    /// Gives the bodies trajectories from `from` to `until`, or to where one parabola could follow them no further.
    void run(StepContext& context, Island& island, double from, double until);

private:
    static constexpr std::size_t stages = 7;

    /// How fast a body's state changes. `turn` is of the rotation vector from the substep's start.
    struct Slope {
        Vec3 velocity{0}, acceleration{0}, turn{0}, torque{0}, extra_pull{0};
        double slack = 0;
        double drag_power = 0, applied_power = 0;
    };

    bool turns_freely(std::size_t member) const;
    void find_slopes(std::size_t stage, double time, double hold = 0);
    void move(std::span<const double> weights, double substep);
    double try_substep(double substep);
    double bending(double duration) const;
    void accept(std::span<const double> weights, double substep);

    Island* island_ = nullptr;
    Members members_;
    IslandForces forces_;
    double time_ = 0;
    std::vector<Kinetics> first_, now_, trial_;
    std::vector<Vec3> turns_; ///< From `now_` to `trial_`.
    std::vector<Slope> first_slopes_;
    std::array<std::vector<Slope>, stages> slopes_;
};

} // namespace carom::physics
