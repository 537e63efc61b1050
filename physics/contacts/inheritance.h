#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Each point of a pair's `previous` manifolds hands its force to the nearest point of its new ones, so that the pair's
/// total stays as it was.
void inherit_forces(const ContactChunk& before, std::span<const Manifold> previous, ContactChunk& fresh,
                    std::span<Manifold> manifolds);

} // namespace carom::physics
