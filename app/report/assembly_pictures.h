#pragma once

#include "collision/interference/analysis.h"

namespace carom::inline report {

/// PNG files, as bytes.
struct AssemblyPictures {
    /// Later steps and groups go without, which keeps a report to a few megabytes.
    static constexpr std::size_t max_steps = 120, max_groups = 12;

    std::string assembled;
    std::string exploded;
    std::vector<std::string> steps;
    std::vector<std::string> stuck_groups;
};

/// Needs a current OpenGL context.
AssemblyPictures draw_assembly_pictures(std::span<const Part> parts, const AssemblyOptions& options,
                                        const AssemblyAnalysis& analysis, Progress& progress);

} // namespace carom::inline report
