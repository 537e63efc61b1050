// The integrator's change of the velocities at one instant.

#include "collision/pipeline/tolerances.h"
#include "physics/constraints/jam.h"
#include "physics/solvers/direct/integrator.h"
#include "physics/solvers/direct/work.h"

namespace carom::physics {
namespace {

/// What following curved surfaces may multiply the kinetic energy by in a kick, before it counts as a fault.
constexpr double most_gain = 1.2;
/// Times that a kick is solved again for forces that depend on the speeds it leads to.
constexpr int most_force_passes = 3;

} // namespace

/// Changes the varying forces of the present kick to these.
void Integrator::push(std::span<const Forces> forces, double duration) {
    for (std::size_t m = 0; m < forces.size(); ++m) {
        RowBody& body = solver_.bodies[m];
        body.velocity += (forces[m].total.force - pushed_[m].total.force) * (duration * body.inverse_mass);
        body.spin += body.inverse_inertia * (forces[m].total.torque - pushed_[m].total.torque) * duration;
        pushed_[m] = forces[m];
    }
}

/// A kick's instant lies between the velocities before and after it. Drag and the like are taken there, by iteration.
void Integrator::follow_speeds(double duration, double substep, bool cautious) {
    const double share = 1 - 0.5 * substep / duration;
    midway_ = now_;
    for (int pass = 0; pass < most_force_passes && share > 1e-9; ++pass) {
        for (std::size_t m = 0; m < members_.dynamic; ++m) {
            midway_[m].velocity = mix(now_[m].velocity, solver_.bodies[m].velocity, share);
            midway_[m].spin = mix(now_[m].spin, solver_.bodies[m].spin, share);
        }
        const std::span<const Forces> forces = forces_.evaluate(midway_, time_);
        double change = 0;
        for (std::size_t m = 0; m < forces.size(); ++m)
            change = std::max(change, (length(forces[m].total.force - pushed_[m].total.force) +
                                       length(forces[m].total.torque - pushed_[m].total.torque) / size_) *
                                          solver_.bodies[m].inverse_mass);
        const double before = solver_energy();
        push(forces, duration);
        energy_before_contacts_ += std::abs(solver_energy() - before);
        if (change * duration <= 0.01 * tolerance_)
            return;
        solve(cautious);
    }
}

/// Finds the velocities after `duration` seconds of force, for a substep to follow.
void Integrator::kick(double duration, double substep, bool cautious) {
    const WorldState& state = context_->state;
    members_.load(solver_, now_);
    if (stiffened_ && duration > 0)
        joints_.stiffen(solver_.bodies, std::max(duration, substep > 0 ? substep : 2 * duration));
    for (std::size_t m = 0; m < members_.dynamic; ++m) {
        RowBody& body = solver_.bodies[m];
        body.velocity += duration * forces_.steady_acceleration(m);
        if (!state.loads.empty())
            body.spin += duration * (body.inverse_inertia * forces_.steady_torque(m));
    }
    const bool forced = forces_.vary() && duration > 0;
    pushed_.assign(forced ? members_.dynamic : 0, {});
    if (forced)
        push(forces_.evaluate(now_, time_), duration);
    if (joints_.empty()) {
        energy_before_contacts_ = solver_energy();
        unhindered_.clear();
        for (const RowBody& body : solver_.bodies)
            unhindered_.push_back({body.velocity, body.spin});
    } else {
        joints_.add_rows(solver_, now_, duration, substep);
    }
    contacts_.add_rows(solver_, duration, substep);
    solver_.thorough = solver_.wasted < patience_;
    solver_.consistent = supply_ == 0; // A moving obstacle may be crushing the island.
    solver_.noise = rough_ ? 2 * tolerance::shut * size_ / nominal_ : 0;
    friction_.begin_kick(nominal_);
    if (solve(cautious) && forced)
        follow_speeds(duration, substep, cautious);
}

double Integrator::solver_energy() const {
    double twice = 0;
    for (std::size_t m = 0; m < members_.dynamic; ++m) {
        const Traits& body = members_.traits(m);
        const RowBody& moving = solver_.bodies[m];
        twice += length_squared(moving.velocity) / body.inverse_mass +
                 dot(moving.spin, body.momentum_of(moving.spin, now_[m].orientation));
    }
    return 0.5 * twice;
}

/// Beside a moving obstacle, a solve that sweeps cannot finish is either a jam or a push that has far to go. This tries
/// the stronger methods, which would answer a jam with any speed, and keeps their result only if it is a plain push.
bool Integrator::insist() {
    constexpr double plain_share = 4 / (most_leverage * most_leverage); // Of `supply_`: twice the obstacle's speed.
    const RowSystem swept = solver_;
    const double most_energy = solver_energy() + plain_share * supply_, shortfall = solver_.shortfall;
    solver_.consistent = true;
    const bool plain = solver_.solve(tolerance_) && solver_energy() <= most_energy;
    solver_.consistent = false;
    if (!plain) {
        static_cast<RowSystem&>(solver_) = swept;
        solver_.shortfall = shortfall;
    }
    return plain;
}

/// Contacts can only take energy, or pass on what moving obstacles supply. But a body that is pinched can get rows that
/// contradict each other, and their solution flings it out. Then this returns false or, when it is the last resort,
/// uses plain sweeps from nothing, which only stop the approach.
bool Integrator::solve(bool cautious) {
    const double slip = least_slip * tolerance_ + solver_.noise;
    do {
        friction_.apply(solver_, now_, least_slip_ + solver_.noise);
        const double wasted = solver_.wasted;
        converged_ = solver_.solve(tolerance_);
        if (!converged_ && !solver_.consistent && may_insist_ && (converged_ = may_insist_ = insist()))
            solver_.wasted = wasted;
    } while (friction_.revise(solver_, now_, slip + 10 * solver_.shortfall));
    // What obstacles supply must not add up from kick to kick.
    const double most_energy = std::max(supply_, most_gain * energy_before_contacts_ + 0.1 * supply_);
    flung_ = joints_.empty() && !(solver_energy() <= most_energy + mass_ * tolerance_ * tolerance_ / convergence);
    if (!flung_ || !cautious)
        return !flung_;
    // The impulses may be so large that taking them off again would leave their rounding errors as speed.
    for (std::size_t m = 0; m < unhindered_.size(); ++m)
        std::tie(solver_.bodies[m].velocity, solver_.bodies[m].spin) = unhindered_[m];
    for (Row& row : solver_.rows) {
        row.target = std::min(row.target, 0.0);
        row.impulse = 0;
    }
    for (int pass = 0; pass < 24; ++pass)
        solver_.sweep();
    island_->unresolved = true;
    return true;
}

/// Whether the solve has gone wrong because a kinematic body is crushing the island. If so that is its interruption.
bool Integrator::jammed() {
    if (supply_ == 0)
        return false;
    // A wedge that is squeezed out gathers speed by degrees, and every solve converges.
    const bool squeezed =
        joints_.empty() && solver_energy() > std::max(0.25 * supply_, 1.001 * energy_before_contacts_);
    if (converged_ && !flung_ && !squeezed)
        return false;
    std::vector<Driver> drivers;
    for (std::size_t m = members_.dynamic; m < now_.size(); ++m)
        if (now_[m].moving())
            drivers.push_back({static_cast<std::uint32_t>(m), std::min(members_.traits(m).reach, 1e3 * size_)});
    const auto member = find_jam(solver_, drivers, tolerance::touch * size_);
    if (member)
        island_->interruption = {Interruption::Kind::jam, {}, members_.index[*member], time_};
    return member.has_value();
}

void Integrator::take_velocities(std::vector<Kinetics>& poses) const {
    for (std::size_t m = 0; m < members_.dynamic; ++m) {
        poses[m].velocity = solver_.bodies[m].velocity;
        poses[m].spin = solver_.bodies[m].spin;
    }
}

/// Notes the forces of a kick, and the work that they did. A very short kick says little about forces: it is mostly
/// the correction of what came before.
void Integrator::accept_kick(double duration, double substep) {
    for (std::size_t k = 0; k < solver_.rows.size() && !joints_.empty(); ++k) {
        const Row& row = solver_.rows[k];
        const bool conservative = joints_.conservative(solver_, k);
        if (row.impulse == 0 || (conservative && supply_ == 0))
            continue;
        const RowWork work = work_of(row, solver_, now_, members_.dynamic);
        const double given = conservative ? -work.outside : work.inside;
        balance_.error -= given;
        balance_.exchanged += std::abs(given);
    }
    for (std::size_t m = 0; m < members_.dynamic && !context_->state.loads.empty(); ++m)
        balance_.error -= substep * dot(forces_.steady_torque(m), solver_.bodies[m].spin);
    for (std::size_t m = 0; m < pushed_.size(); ++m) {
        const Vec3 shift = (now_[m].velocity + solver_.bodies[m].velocity) * (0.5 * duration),
                   turn = (now_[m].spin + solver_.bodies[m].spin) * (0.5 * duration);
        balance_.error -= power(pushed_[m].total, shift, turn);
        balance_.exchanged += std::abs(power(pushed_[m].total, shift, turn));
        island_->extra_pull += forces_.extra_pull(m, pushed_[m]) * duration;
        island_->accounts.drag -= power(pushed_[m].drag, shift, turn);
        island_->accounts.applied += power(pushed_[m].applied, shift, turn);
    }
    if (context_->state.settings.keep_accounts)
        enter_work(solver_, now_, members_.dynamic, island_->accounts);
    friction_.commit();
    // An error that would pile up to a visible overlap within a step. The rows then contradict each other, and their
    // impulses, which may be of any size, are no start for the next kick.
    const bool astray = solver_.shortfall * context_->state.settings.step > tolerance::slack * size_;
    island_->unresolved = island_->unresolved || astray;
    if (duration < 0.05 * nominal_)
        return;
    for (std::size_t k = 0; k < solver_.rows.size() && astray && !joints_.empty(); ++k)
        solver_.rows[k].impulse = solver_.rows[k].target = 0;
    contacts_.read_forces(solver_, duration);
    joints_.read_forces(solver_, duration, substep);
    // A kick's force is that of a third of the way towards the side on which it has more of its duration.
    if (may_snap_)
        watch_strain(time_ + (2 * substep - 2 * duration) / 3);
}

/// Makes it the island's interruption if a joint's load has passed its limit, at the time when it did.
void Integrator::watch_strain(double time) {
    const auto [share, slot] = joints_.worst_strain(now_);
    if (share > 1) {
        const double passed = strain_ < 0 ? from_ : glm::mix(strain_time_, time, (1 - strain_) / (share - strain_));
        island_->interruption = {Interruption::Kind::snap, {}, slot, std::clamp(passed, from_, until_)};
        may_snap_ = false;
    }
    strain_ = share;
    strain_time_ = time;
}

} // namespace carom::physics
