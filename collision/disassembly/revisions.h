#pragma once

#include "collision/base/progress.h"
#include "collision/interference/analysis.h"

namespace carom::inline interference {

/// A part that is not as it was. It has no earlier number if it was added, and no present one if it was removed.
struct PartChange {
    enum class Kind { added, removed, moved, changed };
    Kind kind = Kind::added;
    int before = -1, now = -1;
    double distance = 0; ///< That the centre of a moved part has gone.
};

/// How an assembly differs from an earlier revision. A clash is an overlap that nothing excuses.
struct Comparison {
    std::vector<std::string> earlier_names;
    std::vector<PartChange> changes;
    std::vector<Overlap> new_clashes, deeper_clashes;
    std::vector<Overlap> gone_clashes; ///< By the earlier numbers.

    bool is_worse() const { return !new_clashes.empty() || !deeper_clashes.empty(); }
};

/// Parts are paired by shape and place, then by name, then by shape alone. The earlier revision is analysed with the
/// present choices, as far as its parts go.
Comparison compare_revisions(std::span<const Part> earlier, std::span<const Part> parts, const AssemblyOptions& options,
                             const AssemblyAnalysis& analysis, Progress& progress);

} // namespace carom::inline interference
