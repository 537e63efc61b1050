#pragma once

#include "physics/constraints/joint_rows.h"
#include "physics/constraints/redundancy.h"
#include "physics/constraints/row_solver.h"
#include "physics/solvers/direct/members.h"
#include "physics/solvers/island.h"

namespace carom::physics {

/// The joints of an island as its solve moves from substep to substep. Their rows are the solver's first.
class IslandJoints {
public:
    /// Enters the joints' bodies as members.
    void reset(const Island& island, Members& members);
    /// Takes up the forces that the joints were left with. `size` is the island's, for the tolerances.
    void begin(Poses poses, double size);

    /// Adds the rows, for a kick that is followed by `substep` seconds of motion, or by none.
    void add_rows(RowSolver& solver, Poses poses, double kick, double substep);
    /// A rope that is going taut at these poses, or a limit that is being reached.
    std::optional<std::uint32_t> striking(Poses poses, double substep);

    struct Outlook {
        double miss = 0;  ///< The worst, in tolerances. Over one, rows have new targets and need solving again.
        double share = 1; ///< Of the substep, after which a rope or a limit strikes.
    };
    /// Gives the rows the targets that hold the joints together at the poses where the substep ends.
    Outlook look_ahead(RowSolver& solver, Poses ends, double substep, double speed_tolerance, bool full_length);

    /// Has the rows of the next kick hold to first order only, which can add no energy.
    void straighten() { std::ranges::fill(curvatures_, 0); }
    /// A loop that is pulled straight, as a chain between two posts can be, would need an infinite force to stay rigid.
    /// This lets the joints of loops give, as very stiff springs, until the linkage is clear of that pose. Returns
    /// false if there are none, or they give already.
    bool soften();
    bool soft() const { return soft_; }
    /// Notes the forces that a kick found.
    void read_forces(const RowSolver& solver, double kick, double substep);
    struct Strain {
        double share = 0; ///< Of the load that breaks it.
        std::uint32_t slot = 0;
    };
    /// The joint that those forces bring nearest to breaking. Follows add_rows() at the same poses.
    Strain worst_strain(Poses poses);
    /// Adds the rows that say something of position. Returns whether any is off by too much.
    bool add_position_rows(Poses poses, std::span<const RowBody> bodies, std::vector<Row>& rows);
    /// Also notes in the bodies whether the joints are to stay soft.
    void store_forces();

    /// Whether the solver's row `k` is a joint's that takes no energy: all but friction, motors and inelastic stops.
    bool conservative(const RowSolver& solver, std::size_t k) const;
    double spring_energy(Poses poses);

    /// rad/s. `swing` is how fast anchors go round, `spring` the highest frequency of a spring, and the other two
    /// those that tension gives to a sideways motion: of a body's centre, and of its turning.
    struct Rates {
        double swing = 0, spring = 0, sway = 0, rock = 0;
    };
    Rates rates(Poses poses);
    /// Tension turns a body back as a spring would. Where that is too quick for the substep, it is taken implicitly,
    /// by adding the stiffness times the square of the substep to the inertia. Unlike a damper that takes no energy,
    /// and it leaves a swing, in which the links hardly turn against each other, as it is. Follows rates().
    void stiffen(std::span<RowBody> bodies, double substep) const;

    bool may_break() const { return any_breaks_; }
    std::size_t rows() const { return forces_.size(); }
    bool empty() const { return joints_.empty(); }
    /// Whether a redundant row was left with an error, so that the joints contradict each other.
    bool contradictory() const { return contradictory_; }

private:
    struct Joint {
        JointRecord* record;
        std::uint32_t slot;
        std::array<std::uint32_t, 4> members; ///< For each end; no_index is the world.
        bool strikes;                         ///< It has a rope or limits, and reaching them is an impact.
        bool breaks;
    };

    template <class Visit>
    void for_each_joint(Poses poses, const Visit& visit) const;
    void write_rows(Poses poses, double kick, double substep);
    void add_tension(const JointEnd& a, const Vec3& anchor_a, const JointEnd& b, const Vec3& anchor_b, JointKind kind,
                     double force, Rates& rates);
    double gentle_speed(const Joint& joint, double substep) const;
    double shut(const Row& row) const;

    const Members* members_ = nullptr;
    std::vector<Joint> joints_;
    JointRows written_;
    std::vector<double> forces_, errors_;
    std::vector<double> curvatures_; ///< What each row's target was for each second of the last substep.
    std::vector<Mat3> stiffnesses_;  ///< N m/rad, that tension gives each body.
    std::vector<double> sways_;
    Redundancy redundancy_;
    double size_ = 0;
    bool prepared_ = false, any_strikes_ = false, any_breaks_ = false, contradictory_ = false, soft_ = false;
};

} // namespace carom::physics
