#pragma once

#include "physics/solvers/wide/partition.h"
#include "physics/solvers/wide/wide_joints.h"

namespace carom::physics {

/// Moves heaps and nets: a warm-started leapfrog of several substeps with one Gauss-Seidel pass each, in SIMD batches
/// of floats, and then passes on the displacements that correct overlap without adding speed.
class WideSolver {
public:
    static constexpr int least_substeps = 7;

    struct Plan {
        std::span<const std::uint8_t> chosen; ///< For each body, whether it is to be moved.
        std::span<const JointEdge> joints;    ///< Theirs.
        int intervals = 1;
        int refinement = 0;      ///< Each doubles the substeps and the position passes, and quarters the slop.
        int weighing_passes = 0; ///< For structures that have just been created, and have no forces to start from.
        float threshold = 0;     ///< m; a contact that goes less deep than this is not listed as strained.
        std::span<const Deflection> deflections; ///< For each body, or for none.
    };
    /// Moves the bodies through one interval in thought. It may be called again, until a result is kept.
    void solve(StepContext& context, const Plan& plan);
    /// Calls visit(manifold, growth) for the strained contacts, with how much deeper each went.
    template <class Visit>
    void for_each_strain(const Visit& visit) const {
        for (const Partition::Node& node : partition_.nodes())
            for (const auto& [manifold, growth] : node.strains)
                visit(*manifold, growth);
    }
    /// m; how far the change in a body's velocity would take it in the interval.
    float shock(const StepContext& context, Index body) const {
        return length(bodies_.velocities[body].linear - Vec3f{context.state.kinetics[body].velocity}) *
               static_cast<float>(duration_);
    }
    /// m/s, at the end.
    float speed(Index body) const { return length(bodies_.velocities[body].linear); }
    /// m; how much farther any of a body may have moved than its speeds at the start would have taken it.
    float surprise(const StepContext& context, Index body) const;
    /// What a share s of the impulses on a body would leave it with: the kinetic energy free + s work + s^2 stiffness
    /// / 2.
    struct Energy {
        double free = 0, work = 0, stiffness = 0;
    };
    Energy energy(const StepContext& context, Index body) const;
    /// Leaves a body the velocity that such a share gives. It goes as far as before.
    void temper(const StepContext& context, Index body, float share);
    const WideJoints& joints() const { return joints_; }
    /// Leaves the forces in the cache and lists the impacts. Returns the bodies that an obstacle has pushed.
    std::vector<Index> keep_forces(StepContext& context);
    /// Then gives the bodies their trajectories, in place of the kinetics at the start.
    void keep_motion(StepContext& context);

private:
    using Run = Partition::Run;

    /// A pass over the contacts and then the joints. The first, `warm`, also packs them.
    struct Stage {
        Pass pass;
        double time = 0;                ///< From the start of the round.
        std::optional<Substep> substep; ///< That the bodies take before it.
    };

    WideBody unhindered(const StepContext& context, Index body) const;
    Region::Workspace workspace(StepContext& context, std::size_t node);
    void load_bodies(const StepContext& context, const Run& run, bool at_rest);
    void run_region(StepContext& context, const Stage& stage, std::size_t node);
    void run_stages(StepContext& context, bool jointed, bool at_rest);
    void find_weights(StepContext& context, const Plan& plan);
    void set_trajectories(StepContext& context, const Run& run) const;

    std::span<const std::uint8_t> chosen_;
    Partition partition_;
    std::vector<Stage> stages_;
    double duration_ = 0;
    float substep_ = 0, share_ = 1, slop_ = 0;
    WideBodies bodies_;
    WideJoints joints_;
};

} // namespace carom::physics
