#pragma once

#include "collision/interference/analysis.h"
#include "collision/interference/camera.h"

#include <memory>

namespace carom::inline interference {

/// Why one cell of a matrix is what it is.
struct CellDetail {
    Interference entry = Interference::free; ///< By the definitions, with no regard to fastenings.
    /// The triangles of each part that run into the other, or for a contact those that rub on it.
    std::vector<std::uint32_t> moving_triangles;
    std::vector<std::uint32_t> fixed_triangles;
    /// The same surface to draw, with each colliding triangle cut down to the patch that is hit.
    TriangleMesh moving_region;
    TriangleMesh fixed_region;
};

/// The published method's view of one cell.
struct CellStencils {
    SweepView view;
    StencilImage before; ///< Empty where the bounding boxes alone settle the pair.
    StencilImage after;  ///< Red pixels that the erosion removed have become green.
    Interference entry = Interference::free;
};

struct SlideLimit {
    double distance = infinity; ///< How far the parts can go; infinite if nothing blocks them.
    int moving = -1;            ///< The pair that meets there.
    int blocker = -1;
};

/// Answers a viewer's questions about an analysed assembly. It is cheap to make and its const functions may be called
/// from several threads. The parts must outlive it.
class AssemblyProbe {
public:
    AssemblyProbe(std::span<const Part> parts, const AssemblyAnalysis& analysis);
    AssemblyProbe(const AssemblyProbe&) = delete;
    AssemblyProbe& operator=(const AssemblyProbe&) = delete;
    ~AssemblyProbe();

    /// `direction` is any unit vector. Takes milliseconds for ordinary parts, and longer for finely meshed ones.
    CellDetail cell(int moving, int fixed, const Vec3& direction) const;

    /// The surface of the material that the two share.
    TriangleMesh overlap_region(const Overlap& overlap) const;

    /// How far the parts `moving` can slide together before one meets a part of `obstacles` that it collides with.
    /// Contacts and declared fastenings stop nothing. `offsets` is empty, or says how far each part of the assembly
    /// has already been shifted.
    SlideLimit slide_limit(std::span<const int> moving, std::span<const int> obstacles, const Vec3& direction,
                           std::span<const Vec3> offsets = {}) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Runs the published method on one pair, keeping its images. It replaces the camera's meshes.
CellStencils cell_stencils(const TriangleMesh& moving, const TriangleMesh& fixed, const Vec3& direction,
                           InterferenceCamera& camera);

} // namespace carom::inline interference
