#pragma once

#include "physics/solvers/heap_impacts.h"
#include "physics/solvers/pacing.h"
#include "physics/solvers/wide/wide_solver.h"

namespace carom::physics {

/// Gives each heap to the wide solver with as many substeps as its own error calls for. Heaps that need the same share
/// a solve, and so its SIMD lanes.
class HeapSolver {
public:
    /// Moves the heaps through one interval of the round. Returns the kinematic bodies that had to be stalled.
    std::vector<Index> solve(StepContext& context, Islands& islands);

private:
    /// What the solves of this round have shown of a heap. Errors are multiples of their bounds.
    struct Progress {
        int refinement = 0, least_refinement = 0, weighing_passes = 0;
        Vec3 pull{0}; ///< m/s^2; the mean size, along each axis, of its bodies' free accelerations.
        float error = 0, last_error = 0;
        float surprise = 0; ///< The greatest among its concave solids; see WideSolver::surprise.
        float push = 0;     ///< m that a kinematic body goes in the interval, if it is squeezed.
        bool jointed = false;
        bool crushed = false; ///< That goes on into it, where it is too deep already.
        bool burst = false;   ///< Its joints flung it apart.
        bool settled = false; ///< More substeps would not help.
        bool done = false;
    };

    void prepare(const StepContext& context, const Islands& islands);
    void brace_towers(const StepContext& context, const Islands& islands);
    void try_group(StepContext& context, const Islands& islands);
    void measure(const StepContext& context, const Islands& islands);
    static bool shorten(const StepContext& context, Heap& heap, Progress& progress);
    bool refine(StepContext& context, const Islands& islands, std::uint32_t heap, std::vector<Index>& stalled);
    void keep_group(StepContext& context, const Islands& islands);
    void remember(StepContext& context, const Islands& islands);

    HeapImpacts impacts_;
    WideSolver solver_;
    std::vector<Progress> progress_;
    std::vector<std::uint32_t> group_; ///< The heaps being solved.
    std::vector<std::uint8_t> in_group_, chosen_;
    std::vector<JointEdge> joints_;
    std::vector<Drive> drives_;
    std::vector<IndexPair> crushers_; ///< (heap, kinematic body).
};

} // namespace carom::physics
