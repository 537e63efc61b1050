#pragma once

#include "physics/constraints/row_solver.h"
#include "physics/motion/step_context.h"

namespace carom::physics {

/// The bodies that one island's solve sees: its own first, then the obstacles that they meet.
struct Members {
    StepContext* context = nullptr;
    std::vector<Index> index;
    std::size_t dynamic = 0;

    void reset(StepContext& step, const std::vector<Index>& bodies) {
        context = &step;
        index = bodies;
        dynamic = bodies.size();
        for (std::uint32_t member = 0; member < dynamic; ++member)
            step.places[bodies[member]] = member;
    }
    /// Finds the member that is a body, or makes the body an obstacle member.
    std::uint32_t of(Index body) {
        if (context->state.traits[body].dynamic())
            return context->places[body];
        // Islands share obstacles, which so cannot have a place. One that comes up again after many others is listed
        // twice, which does no harm.
        for (std::size_t member = index.size(); member > dynamic && member + 16 > index.size(); --member)
            if (index[member - 1] == body)
                return static_cast<std::uint32_t>(member - 1);
        index.push_back(body);
        return static_cast<std::uint32_t>(index.size() - 1);
    }
    const Traits& traits(std::size_t member) const { return context->state.traits[index[member]]; }

    /// Starts a solver on new rows between the members, and then the world.
    void load(RowSolver& solver, std::span<const Kinetics> poses) const {
        constexpr double load_effort = 150; // Multiplications, to set up a row or a body.
        solver.effort += load_effort * static_cast<double>(solver.rows.size() + poses.size());
        solver.clear();
        for (std::size_t m = 0; m < poses.size(); ++m)
            solver.bodies.push_back(RowBody::of(traits(m), poses[m]));
        solver.bodies.emplace_back();
    }
    /// Gives the dynamic members trajectories that lead from one set of kinetics to another.
    void set_trajectories(std::span<const Kinetics> starts, std::span<const Kinetics> ends, double from,
                          double until) const {
        const bool instant = until - from < 1e-7 * context->state.settings.step;
        for (std::size_t m = 0; m < dynamic; ++m) {
            context->state.kinetics[index[m]] = instant ? ends[m] : starts[m];
            context->trajectories[index[m]] =
                instant ? Trajectory{until} : Trajectory::joining(traits(m), starts[m], ends[m], from, until - from);
        }
    }
};

using Poses = std::span<const Kinetics>; ///< One for each member.

} // namespace carom::physics
