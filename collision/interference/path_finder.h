#pragma once

#include "collision/interference/blocking_graph.h"

namespace carom::inline interference {

/// How much a path is worth looking for.
enum class SearchDepth {
    full,
    past_a_clip, ///< A circlip or the like explains why the group is stuck. It may yet be a thread or a bayonet.
    shortcut,    ///< A path could only shorten an order that is known.
};

/// Units that no endless straight pull along the matrices' directions splits.
struct PathQuery {
    const AssemblyAnalysis& analysis; ///< Complete but for the order.
    std::span<const Unit> units;
    /// For every part of the assembly, where the legs of earlier steps have left it. The final pulls do not count.
    std::span<const Pose> poses;
    std::optional<int> base; ///< A part that is not to move. Without it, the largest stays.
    SearchDepth depth = SearchDepth::full;
};

struct PathAnswer {
    std::optional<DisassemblyStep> step;              ///< Splits the units in two.
    StuckReason reason = StuckReason::search_ran_out; ///< Where there is no step.
};

/// What the order of steps asks of collision/planning.
class PathFinder {
public:
    virtual ~PathFinder() = default;

    virtual PathAnswer split(const PathQuery& query, Progress& progress) = 0;
    /// Stands in for the matrices, which hold only between parts of the same pose: whether one part collides with
    /// another on an endless pull. Only for use once `split` has given a step.
    virtual bool collides(int moving, int fixed, std::span<const Pose> poses, const Vec3& direction) = 0;
    /// Those of the units that a step of `split` would run into, if all stood as they were modelled.
    virtual std::vector<int> in_the_way(const DisassemblyStep& step, std::span<const Unit> units,
                                        Progress& progress) = 0;
};

} // namespace carom::inline interference
