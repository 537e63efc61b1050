#pragma once

#include "collision/interference/analysis.h"

namespace carom::inline interference {

class InterferenceCamera;
class PathFinder;

/// Works out the matrices, the overlaps and a disassembly order. The result does not depend on the thread count.
/// `camera` is used on the calling thread only. Without one, `refined` draws no images and `paper` throws Error, as do
/// options that make no sense. Without `paths`, only straight pulls are tried.
AssemblyAnalysis analyse_assembly(std::span<const Part> parts, const AssemblyOptions& options,
                                  InterferenceCamera* camera, Progress& progress, PathFinder* paths = nullptr);

} // namespace carom::inline interference
