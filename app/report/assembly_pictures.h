#pragma once

#include "app/report/instructions.h"
#include "render/view/camera.h"

namespace carom::inline report {

/// An item's number, and where it and the end of its line stand, as shares of the picture's sides.
struct Balloon {
    int number = 0;
    Pixel place{0}, anchor{0};
};

struct Illustration {
    std::string png; ///< The file's bytes.
    std::vector<Balloon> balloons;
};

struct AssemblyPictures {
    /// Any more go without, which keeps a report to a size that can be mailed.
    static constexpr std::size_t max_stages = 400, max_findings = 12;

    Illustration assembled, exploded;
    std::vector<Illustration> stages; ///< In the order of assembly.
    std::vector<Illustration> stuck_groups;
    std::vector<Illustration> overlaps; ///< As the report lists them.
};

/// Needs a current OpenGL context.
AssemblyPictures draw_assembly_pictures(const Instructions& instructions, Progress& progress);

} // namespace carom::inline report
