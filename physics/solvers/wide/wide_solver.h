#pragma once

#include "physics/solvers/wide/wide_joints.h"

namespace carom::physics {

/// Moves heaps and nets: a warm-started leapfrog of several substeps with one Gauss-Seidel pass each, in SIMD batches
/// of floats, and then passes on the displacements that correct overlap without adding speed.
///
/// Space is halved again and again. Each piece's own contacts form a region, as do those across each cut; a cut is
/// solved after its two sides. The sides share no body, so threads can take them without changing any result.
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
    };
    /// Moves the bodies through one interval in thought. It may be called again, until a result is kept.
    void solve(StepContext& context, const Plan& plan);
    /// Calls visit(manifold, growth) for the strained contacts, with how much deeper each went.
    template <class Visit>
    void for_each_strain(const Visit& visit) const {
        for (std::size_t node = 1; node < nodes_.size(); ++node)
            for (const auto& [manifold, growth] : nodes_[node].strains)
                visit(*manifold, growth);
    }
    /// m; how far the change in a body's velocity would take it in the interval.
    float shock(const StepContext& context, Index body) const {
        return length(bodies_.velocities[body].linear - Vec3f{context.state.kinetics[body].velocity}) *
               static_cast<float>(duration_);
    }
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
    /// Gives the bodies their trajectories, and leaves the forces in the cache.
    void keep(StepContext& context);

private:
    /// Node 1 is the root and node n has the sides 2n and 2n + 1.
    struct Node {
        Index first = 0, last = 0; ///< Its runs, in `runs_`.
        Region region;
        std::array<std::vector<Manifold*>, 5> handed_up; ///< A leaf's manifolds for the cuts above it, by their depth.
        std::vector<Impact> impacts;
        std::vector<std::pair<const Manifold*, float>> strains;
        alignas(64) unsigned sides_done = 0; ///< Counts on from pass to pass.
    };

    /// Neighbouring bodies of one chunk.
    struct Run {
        Index begin, end;

        Index chunk() const { return begin / chunk_size; }
    };

    WideBody unhindered(const StepContext& context, Index body) const;
    void list_runs(const StepContext& context, bool jointed);
    void divide(const StepContext& context);
    template <class Visit>
    void traverse(const Visit& visit);
    template <class Visit>
    void for_each_run(std::size_t node, const Visit& visit) const;
    bool is_leaf(std::size_t node) const { return node >> depth_ != 0; }
    Region::Workspace workspace(StepContext& context, std::size_t node);
    void load_bodies(const StepContext& context, const Run& run, bool at_rest);
    void begin(StepContext& context, bool at_rest);
    void run(const Pass& pass, const std::optional<Substep>& substep = {});
    void find_weights(StepContext& context, int passes);
    void collect(StepContext& context, std::size_t node);
    void set_trajectories(StepContext& context, const Run& run) const;

    std::span<const std::uint8_t> chosen_;
    /// The chunks with work for this solver or, if the chosen bodies are `scattered_`, little more than those.
    std::vector<Run> runs_;
    bool scattered_ = false;
    std::vector<std::uint8_t> leaves_; ///< The leaf of each chunk.
    std::vector<Node> nodes_;
    unsigned depth_ = 0;
    double duration_ = 0;
    float substep_ = 0, share_ = 1, slop_ = 0;
    WideBodies bodies_;
    WideJoints joints_;
};

} // namespace carom::physics
