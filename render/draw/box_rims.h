#pragma once

#include "render/draw/batches.h"

namespace carom::inline render {

/// Smooth lines over the silhouettes of boxes. Where there is one sample to a pixel, they hide the long steps of
/// nearly level edges, which no small filter can. Empty if the boxes are too many for that to be cheap.
DrawList box_rims(const std::vector<Instance>& boxes, const Camera& camera, const Projection& view);

} // namespace carom::inline render
