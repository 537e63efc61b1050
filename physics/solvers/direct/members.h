#pragma once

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
};

using Poses = std::span<const Kinetics>; ///< One for each member.

} // namespace carom::physics
