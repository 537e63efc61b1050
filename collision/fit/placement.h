#pragma once

#include "collision/fit/fit_check.h"

namespace carom::inline fit {

struct Placement {
    std::vector<Pose> poses;
    bool fits = false; ///< Otherwise these are the least bad poses that were found.
    int attempts = 0;  ///< The first starts from the given poses, and the others from shaken ones.
};

/// Searches translations and rotations, nearest to `start` first, for poses in which every component is inside the
/// shell and clear of the others. The same input gives the same answer. `locked` is empty, or marks the components that
/// must stay where they are.
Placement place_components(FitCheck& check, std::vector<Pose> start, const FitOptions& options,
                           const std::vector<bool>& locked, Progress& progress);

} // namespace carom::inline fit
