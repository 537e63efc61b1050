#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/shell/shell.h"
#include "render/gl/objects.h"

namespace carom::inline assembly {

class WorkerGl;

/// The colours of a cell's two parts, and of where they meet.
inline constexpr Rgba moving_part_colour = rgb(0xf0a43c), fixed_part_colour = rgb(0x5b8fd6);
inline constexpr Rgba collision_region_colour = rgb(0xe01b2e), contact_region_colour = rgb(0x16b0a0);

/// Works out, in the background, why the chosen cell is what it is, and shows that.
class CellInspector {
public:
    /// How much of a panel's height draw() wants.
    static constexpr double height = 190;

    CellInspector(Shell& shell, WorkerGl& gl) : shell_(shell), gl_(gl) {}
    CellInspector(const CellInspector&) = delete;
    CellInspector& operator=(const CellInspector&) = delete;
    ~CellInspector();

    /// Call it in every frame.
    void follow(const AssemblyState& state);
    /// Null until the answer for the chosen cell is in.
    const std::shared_ptr<const CellDetail>& detail() const { return detail_; }
    /// The verdict and the stencil images of the state's cell, in the rest of the current panel.
    void draw(AssemblyState& state);

private:
    struct Stencils {
        GlTexture small[2], large[2]; ///< Before and after the erosion.
        SweepView view;
        Interference entry = Interference::free;
    };

    void draw_images(const GlTexture (&textures)[2], const Vec3& up, double side);

    Shell& shell_;
    WorkerGl& gl_;
    std::optional<MatrixCell> cell_;
    std::shared_ptr<const AnalysedAssembly> analysed_;
    std::shared_ptr<const CellDetail> detail_;
    std::optional<Stencils> stencils_;
    bool has_opengl_ = true;
    bool enlarged_ = false;
};

} // namespace carom::inline assembly
