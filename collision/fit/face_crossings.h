#pragma once

#include "collision/fit/wall_check.h"

#include <functional>

namespace carom::inline fit {

/// Where the triangles of the given leaves of a model cross the wall, or come within `clearance` of it. This catches a
/// spike that is thin enough to pass between all the samples. There is at most one entry for each leaf.
std::vector<Penetration> face_crossings(const FitShell& shell, const ObbModel& model, const Pose& pose,
                                        std::span<const std::uint32_t> leaves, double clearance,
                                        const std::function<bool(const Penetration&)>& excused = {});

/// The deepest cut of an obstacle's triangle through one of a model's, if that is clearly deeper than `known`. No point
/// lies deeper in a rib or a board than half its thickness, however far the one goes through the other.
std::optional<Penetration> deepest_cut(const TriangleTree& obstacle, const Pose& obstacle_pose, const ObbModel& model,
                                       const Pose& pose, double known);

/// The same for a finely meshed wall, from the samples of faces that lie in it. Each face of the model would have to
/// back away until all of its samples were free, and the one with the least way to go counts.
std::optional<Penetration> shortest_retreat(const FitShell& shell, const ObbModel& model, const Pose& pose,
                                            std::span<const Penetration> samples);

} // namespace carom::inline fit
