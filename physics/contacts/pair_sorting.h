#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// What becomes of a run of pairs. The lists and counts are those of ChunkWork.
struct alignas(64) Findings {
    ContactChunk contacts;
    std::vector<IndexPair> watched, touching;
    std::vector<Constraint> constraints;
    int points = 0, deferred = 0;
    std::vector<Contact> scratch;
};

/// Finds the manifolds of `pairs`, and whether each is to be held or watched. They are all those from `from` to before
/// `to`, in rising order. The `old` manifolds in that range hand on their forces, or stay if the round has no part in
/// them.
void sort_pairs(StepContext& context, const ContactChunk& old, std::span<const IndexPair> pairs, const IndexPair& from,
                const IndexPair& to, Findings& findings);

} // namespace carom::physics
