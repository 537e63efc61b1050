#pragma once

#include "app/report/instructions.h"

namespace carom::inline report {

/// How one part moves during a stage, with keys so close that straight lines between them will do.
struct PartTrack {
    struct Key {
        double time = 0;
        Vec3 centre{0}; ///< Where the middle of its box is.
        Quat orientation{1, 0, 0, 0};
    };
    int part = 0;
    std::vector<Key> keys;
};

/// One stage being taken apart.
struct Clip {
    double duration = 0; ///< In seconds.
    std::vector<PartTrack> tracks;
    std::vector<std::pair<int, Pose>> shifted; ///< Where its legs leave parts, the pulls apart.
};

/// The stages as movements, for pictures, films and files.
struct Storyboard {
    enum class Layout {
        in_place, ///< Each stage shows its own group alone, where that was modelled.
        spread    ///< Whatever has left stays in the picture, clear of all the rest.
    };

    std::vector<Aabb> boxes; ///< Of each part, as it was modelled.
    std::vector<Clip> clips; ///< For each stage.

    Storyboard(const Instructions& instructions, Layout layout);

    Pose pose_at(const PartTrack& track, double time) const;
};

} // namespace carom::inline report
