#pragma once

#include "physics/forces/mutual.h"
#include "physics/motion/step_context.h"

namespace carom::physics {

/// The source that may be the Primary, given the field's sum and the pairs that are to be coupled.
std::optional<Primary> find_primary(const WorldState& state, const Field& field, const FieldSum& sum,
                                    std::span<const IndexPair> pairs);

/// At the end of a step. The primary has felt its satellites as they were halfway, and gets the rest of their reaction.
void settle_primary(StepContext& context);

} // namespace carom::physics
