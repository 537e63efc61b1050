#pragma once

#include "render/draw/mesh_painter.h"

namespace carom::inline render {

/// What the passes of one picture share.
struct Shot {
    const DrawList& list;
    const Camera& camera;
    Projection view;
    Light light;
    Batches batches;
    Aabb bounds; ///< Of the opaque bodies, relative to the eye.
    DrawList walls;
    MeshStyle mesh_style;
    bool shadowed = false;
};

} // namespace carom::inline render
