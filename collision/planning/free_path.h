#pragma once

#include "collision/planning/slider.h"

#include <variant>

namespace carom::planning {

struct FreeProblem {
    const Tangle& tangle;
    int mover;
    Slider& slider;
    PairBook& book;
    Effort& effort;
};

/// Makes proven legs of a trail of poses, each about a stride from the last, that ends clear of the other pieces. The
/// trail is shortened, lifted off the surfaces, and bent wherever a proof fails. Where that does not help, the answer
/// is the pose at which it did not.
std::variant<WayOut, Pose> finish_free_path(std::vector<Pose> trail, const FreeProblem& problem);

} // namespace carom::planning
