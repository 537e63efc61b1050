#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <cstdint>
#include <span>
#include <vector>

namespace carom::inline interference {

/// An orthographic view of a box, looking along its z axis.
struct SweepView {
    Mat3 frame{1}; ///< Takes world coordinates to the view's. A rotation.
    Aabb box;      ///< In the view's coordinates: x and y span the image, z the depth range.
    int width = 0;
    int height = 0;
};

/// Per pixel, row by row from the bottom: 0 outside the moving part's outline, 1 inside it, and 2 or more where the
/// other part lies in its way. Shown as blue, green and red.
struct StencilImage {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> values;
};

/// The least and greatest z of a mesh at the centre of each pixel, row by row from the bottom, from 0 at the front of
/// the view's box to 1 at its back. Where nothing was drawn, `nearest` is greater than `farthest`.
struct DepthImage {
    std::vector<float> nearest;
    std::vector<float> farthest;
};

/// The image-space passes of the interference methods. The render folder implements them with OpenGL.
class InterferenceCamera {
public:
    virtual ~InterferenceCamera() = default;

    /// Names the meshes that the passes refer to by index. They must stay in place until the next call.
    virtual void set_meshes(std::span<const TriangleMesh* const> meshes) = 0;

    /// Draws the trailing face of `moving`, then whatever of `fixed` lies beyond it. Returns false if nothing does,
    /// in which case the stencil is read only if `always_read` is set.
    virtual bool stencil_pass(int moving, int fixed, const SweepView& view, bool always_read, StencilImage& image) = 0;

    virtual DepthImage depth_pass(int mesh, const SweepView& view) = 0;

    /// Whether drawing a mesh costs less than searching this many of its pairs for a collision would.
    virtual bool depth_pass_pays(std::size_t triangles, std::size_t pairs) const = 0;
};

} // namespace carom::inline interference
