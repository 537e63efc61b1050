#pragma once

#include "scenes/document/command.h"

namespace carom::inline scenes {

/// Plays on for `duration` seconds. Returns whether it went round from one end to the other.
bool advance(Playhead& playhead, double duration);

/// Returns whether the playhead jumped.
bool control(Playhead& playhead, const Track& track, const ControlTrack& command);

/// The playhead of a track that has been edited from `before` to `after`.
Playhead revised(Playhead playhead, const Track& before, const Track& after);

} // namespace carom::inline scenes
