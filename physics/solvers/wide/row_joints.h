#pragma once

#include "physics/constraints/joint_rows.h"
#include "physics/constraints/row_solver.h"
#include "physics/solvers/wide/region.h"

namespace carom::physics {

/// How far a joint is out after a solve, and how far it was before. Both are shares of its bodies' size.
struct JointStrain {
    Index body;
    float before, after;
};

/// The share of a joint's forces that a solve with this substep starts from. To the wide solver a force is a wound
/// spring, whose energy goes as the square of the substep, and the loops of a net wind up great forces in very short
/// ones.
inline double kept_share(const JointRecord& record, double substep) {
    constexpr double most_lengthening = 2;
    const double ratio = record.substep > 0 ? std::min(1.0, most_lengthening * record.substep / substep) : 1;
    return ratio * ratio;
}

/// The wide solver's joints of any kind. Their rows are written anew for every kick, and swept in doubles.
class RowJoints {
public:
    /// Applies the forces of the last step for half a kick.
    void begin(StepContext& context, WideBodies& bodies, std::span<const std::uint32_t> slots, double substep,
               bool at_rest);
    /// `time` is from the start of the round.
    void run(const Pass& pass, double time);
    void add_strains(std::vector<JointStrain>& out) const;
    void store_forces(double share) const;

private:
    struct Joint {
        JointRecord record; ///< A copy, whose angle goes on with the solve.
        std::uint32_t slot;
        std::array<std::uint32_t, 4> members; ///< For each end.
        double size;
        float first_error = 0;
    };
    /// What is remembered of a row, besides its force.
    struct History {
        double approach = 0; ///< Of a rope or a limit, at the start.
        bool acted = false;
    };

    template <class Visit>
    void for_each_joint(std::span<const Kinetics> poses, const Visit& visit);
    void find_poses(double time);
    void write_rows(double kick);
    void exchange(std::vector<WideBody>& values, bool reading);
    void replace_rows();
    void follow_arcs();
    void kick(const Pass& pass, bool moved);
    void rebound();
    void correct();
    float error_of(std::size_t joint) const;

    StepContext* context_ = nullptr;
    WideBodies* bodies_ = nullptr;
    double substep_ = 0;
    double share_ = 1; ///< Of a whole kick, which the solver's impulses stand for.
    bool at_rest_ = false;
    std::vector<Index> members_; ///< Sorted, so that the world comes last.
    std::vector<Joint> joints_;
    std::vector<Kinetics> poses_, ends_;
    JointRows written_;
    std::vector<History> histories_;
    std::vector<double> forces_, errors_;
    RowSolver solver_;
};

} // namespace carom::physics
