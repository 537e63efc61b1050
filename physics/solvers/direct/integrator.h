#pragma once

#include "physics/solvers/direct/island_contacts.h"
#include "physics/solvers/direct/island_forces.h"
#include "physics/solvers/direct/island_joints.h"
#include "physics/solvers/direct/static_friction.h"
#include "physics/solvers/method.h"

namespace carom::physics {

/// Moves one island through substeps, and changes nothing in the world until it is told to keep the result.
///
/// The method is leapfrog with constraints (RATTLE): half a kick, then substeps of free motion with whole kicks between
/// them, and half a kick to finish. It is exact for steady forces, keeps momentum, and does not drain energy.
class Integrator {
public:
    /// Takes up an island whose bodies' trajectories start at `from`.
    void reset(StepContext& context, Island& island, double from);

    /// 1/s. Substeps must come at the `least` rate, and would follow the joints closely at the `wanted` one.
    struct Rates {
        double least = 0, wanted = 0;
    };
    Rates rates();
    /// What a substep costs, in bodies.
    double substep_cost() const;
    /// Whether no body has moved measurably since the start against what bears or holds it, and none is moving so. That
    /// is true of an island that stands still, and of one that falls as a whole.
    bool still() const;

    /// Goes from the start to `until` or to an interruption, at `rate` substeps a second or more.
    void run(double until, double rate);

    /// J. The method's `error` is the change in energy that nothing accounts for; without joints, contacts' work too.
    /// `exchanged` is what friction, motors and the like gave or took, and `scale` is how much energy is about.
    struct Balance {
        double error = 0, exchanged = 0, scale = 0;
    };
    const Balance& balance() const { return balance_; }
    Difficulty difficulty() const { return {solver_.hard_solves > 2, !solver_.thorough}; }
    /// Whether it touches an obstacle that moves.
    bool driven() const { return supply_ > 0; }
    double time() const { return time_; }

    /// Corrects the positions, and gives the bodies trajectories that lead to where the run ended.
    void keep();
    /// Instead of a run: finds the forces of the first instant, and keeps them. Returns false if they did not converge.
    bool weigh();

private:
    /// What came of trying one substep.
    struct Trial {
        IslandContacts::Outlook contacts;
        double share = 1;    ///< Of the substep, after which something strikes.
        bool failed = false; ///< The joints did not close, or the contacts flung a body.
    };

    static constexpr double convergence = 1e-8; ///< Of the speeds in the island.
    static constexpr double least_slip = 1000;  ///< A slip counts from this many times the solver's tolerance.

    // integrator.cpp
    double swaying_pull() const;
    void integrate(double until, double rate);
    double energy();

    // substep.cpp
    double advance(double owed, double substep);
    double gain_in_speed(Poses before, Poses after, double Traits::*measure) const;
    Trial try_substep(double duration, double substep, bool cautious);
    void move_ends(double substep);
    bool close_joints(double substep, Trial& trial);
    double joint_work() const;

    // kick.cpp
    void kick(double duration, double substep, bool cautious);
    void push(std::span<const Forces> forces, double duration);
    void follow_speeds(double duration, double substep, bool cautious);
    bool solve(bool cautious);
    bool insist();
    bool jammed();
    double solver_energy() const;
    void take_velocities(std::vector<Kinetics>& poses) const;
    void accept_kick(double duration, double substep);
    void watch_strain(double time);

    StepContext* context_ = nullptr;
    Island* island_ = nullptr;
    Members members_;
    IslandContacts contacts_;
    IslandJoints joints_;
    IslandForces forces_;
    StaticFriction friction_;
    RowSolver solver_;

    std::vector<std::pair<Vec3, Vec3>> unhindered_; ///< Velocities and spins in the present kick, before the contacts.

    double from_ = 0, until_ = 0, time_ = 0, nominal_ = 0;
    double size_ = 0, pull_ = 0, mass_ = 0, tolerance_ = 0;
    double least_slip_ = 0;             ///< m/s, of a pair that is taken to be sliding as a run begins.
    double patience_ = 0;               ///< The effort that may be wasted on solves that do not converge.
    double supply_ = 0;                 ///< The most energy that moving obstacles may give the island in a kick.
    double energy_before_contacts_ = 0; ///< Kinetic, in the present kick.
    bool loose_ = false;                ///< Nothing from outside bears or holds it.
    bool rough_ = false;                ///< It touches a solid, whose surface is known only to about `tolerance::shut`.
    bool may_insist_ = false;           ///< Sweeps may be too few for it, and insist() has not failed in this run.
    int failures_ = 0;
    bool stiffened_ = false, flung_ = false, converged_ = true;
    Balance balance_;
    std::vector<Kinetics> first_, start_, now_, ends_; ///< `start_` is `first_` after the impulses of that instant.
    std::vector<Forces> pushed_;                       ///< The varying forces in the present kick.
    std::vector<Kinetics> midway_;

    /// The greatest share of its breaking load that a joint had in the last kick, and when. Negative before the first.
    double strain_ = -1, strain_time_ = 0;
    bool may_snap_ = false;
};

} // namespace carom::physics
