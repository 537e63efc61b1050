#pragma once

#include "scenes/fit/fit_document.h"

namespace carom::inline scenes {

/// The canal's centre line, which makes two bends from the mouth at `along` = 0 to the tip at 1.
Vec3 ear_canal_centre(double along);

/// The wall of a bent, tapering canal, open at both ends, in millimetres.
TriangleMesh ear_canal_wall(int rings, int segments);

/// That canal with a battery, a microphone, and a receiver that starts out poking through the wall.
FitDocument make_ear_canal();

} // namespace carom::inline scenes
