#pragma once

#include "collision/kinematics/trial.h"

namespace carom::kinematics {

/// Whether any link has the look of a follower: it is no wheel and no rack.
bool may_have_followers(const Mechanism& mechanism);

/// As run_trial, but a link that is only ever pushed one way is held against what pushes it, as a spring or its weight
/// would hold it, if it then follows. The mechanism is replaced by one that has those followers.
Trial run_with_followers(std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options,
                         std::optional<double> travel, Progress& progress);

} // namespace carom::kinematics
