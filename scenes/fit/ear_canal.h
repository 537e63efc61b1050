#pragma once

#include "scenes/fit/fit_document.h"

namespace carom {

/// The wall of a bent, tapering canal, open at both ends, in millimetres.
TriangleMesh ear_canal_wall(int rings, int segments);

/// That canal with a battery, a microphone, and a receiver that starts out poking through the wall.
FitDocument make_ear_canal();

} // namespace carom
