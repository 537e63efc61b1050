#pragma once

#include "render/draw/batches.h"
#include "render/draw/shading.h"

namespace carom::inline render {

/// How the meshes of one frame are drawn.
struct MeshStyle {
    double error = 0;                    ///< Pixels, by which a surface may be out of place.
    std::optional<SectionPlane> section; ///< Relative to the eye.
};

bool is_ray_cast(const MeshInstance& mesh);
/// In fast quality, if it is opaque.
bool is_lit_by_vertex(const MeshInstance& mesh, const Projection& view, const MeshStyle& style);

/// Cut faces need a stencil buffer that is clear; it is left so.
void draw_meshes(Shading& shading, const std::vector<MeshInstance>& meshes, const MeshStyle& style, unsigned variant);

} // namespace carom::inline render
