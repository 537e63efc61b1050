#pragma once

#include "render/draw/shaded_mesh.h"

namespace carom::inline render {

/// A mesh of few triangles that keeps within about `error` of the given one, in an order that is quick to draw.
ShadedMesh simplified(const ShadedMesh& mesh, float error);

/// The same with its vertices evenly spread, on flat faces too, so that colours on them keep their detail.
ShadedMesh thinned(const ShadedMesh& mesh, float error);

} // namespace carom::inline render
