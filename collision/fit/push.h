#pragma once

#include "collision/fit/fit_check.h"

namespace carom::inline fit {

/// A translation of one component, while the others stay.
struct Push {
    Vec3 shift{0};
    bool fits = false; ///< It brings the component inside and clear of the others.
};

/// The translation that best relieves some penetrations, judged from them alone.
Vec3 estimate_push(const WallFit& faults);

/// The shortest push that was found to fit. Failing that, one that at least brings the component inside, or the least
/// bad that was tried.
Push find_push(FitCheck& check, std::vector<Pose> poses, std::size_t component, const FitOptions& options);

} // namespace carom::inline fit
