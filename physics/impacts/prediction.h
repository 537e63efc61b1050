#pragma once

#include "physics/step/stage.h"

namespace carom {

/// When two bodies next run into each other on their present courses, between `from` and `until`.
std::optional<double> predict_impact(const Stage& stage, const IndexPair& pair, double from, double until);

/// For a pair within the bulk, the approach speed below which an impact is left to the wide solver's next step.
/// Nothing for other pairs.
std::optional<double> bulk_threshold(const Stage& stage, const IndexPair& pair, double restitution);

} // namespace carom
