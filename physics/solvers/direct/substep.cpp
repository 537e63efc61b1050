// One substep of the integrator: it is tried, looked at where it ends, and shortened if need be.

#include "physics/motion/tumbling.h"
#include "physics/solvers/direct/integrator.h"
#include "physics/solvers/direct/work.h"

namespace carom::physics {
namespace {

constexpr int most_looks = 4;           ///< Looks ahead at the contacts in one substep.
constexpr int most_closings = 12;       ///< Newton iterations on the joints, for each look.
constexpr int most_shortenings = 8;     ///< Of a substep, to land on a strike.
constexpr int most_halvings = 4;        ///< Of a substep that fails.
constexpr double shortest_retry = 0.02; ///< Of the usual substep.
/// Newton's method has failed if it is left with this many tolerances, or has the joints do this share of the energy
/// about as work: near a dead centre it may find a far-off root.
constexpr double acceptable_miss = 100, most_joint_work = 2e-3;
/// Failures in one solve after which a linkage is taken to be pulled straight. Passing a dead centre takes fewer.
constexpr int most_failures = 6;
/// Of its half thickness: how far the speed that a body has gained within a solve may take it in one substep.
constexpr double most_stray = 0.5;

} // namespace

void Integrator::move_ends(double substep) {
    ends_ = now_;
    take_velocities(ends_);
    for (std::size_t m = 0; m < now_.size(); ++m) {
        if (m < members_.dynamic)
            coast(members_.traits(m), ends_[m], substep);
        else if (now_[m].moving())
            ends_[m] = context_->at(members_.index[m], time_ + substep);
    }
}

/// What the joints, which should do none, have done in the present kick.
double Integrator::joint_work() const {
    double work = 0;
    for (const Row& row : std::span{solver_.rows}.first(joints_.rows()))
        if (row.kind <= Row::Kind::inequality)
            work += work_of(row, solver_, now_, members_.dynamic).inside;
    return work;
}

/// Newton's method, with the rows as they are at the start. Returns false if it diverges or is too slow.
bool Integrator::close_joints(double substep, Trial& trial) {
    const double about = balance_.scale + balance_.exchanged + solver_energy();
    double last = infinity;
    for (int closing = 0;; ++closing) {
        const auto outlook = joints_.look_ahead(solver_, ends_, substep, std::max(tolerance_, solver_.shortfall),
                                                substep > 0.1 * nominal_);
        trial.share = outlook.share;
        const bool stuck = closing == most_closings || (closing > 1 && !(outlook.miss < 2 * last));
        if (outlook.miss <= 1 || stuck)
            return outlook.miss < acceptable_miss && joint_work() <= most_joint_work * about + supply_;
        last = outlook.miss;
        solve(false);
        move_ends(substep);
    }
}

/// A body that is pinched may be flung at speeds that neither the substeps nor its list of obstacles were chosen for.
/// Returns the most that any has gained, beyond what the forces give, in its `measure` a second.
double Integrator::gain_in_speed(Poses before, Poses after, double Traits::*measure) const {
    double most = 0;
    for (std::size_t m = 0; m < members_.dynamic && joints_.empty(); ++m) {
        const Traits& body = members_.traits(m);
        const double gained = length(after[m].velocity - before[m].velocity) +
                              body.turning_speed(std::max(length(after[m].spin) - length(before[m].spin), 0.0));
        most = std::max(most, (gained - 2 * pull_ * context_->state.settings.step) / body.*measure);
    }
    return most;
}

Integrator::Trial Integrator::try_substep(double duration, double substep, bool cautious) {
    contacts_.retry();
    kick(duration, substep, cautious);
    Trial trial;
    for (int look = 1; !flung_ || cautious; ++look) {
        move_ends(substep);
        if (!joints_.empty() && !close_joints(substep, trial)) {
            if (!cautious)
                break;
            // The joints' rows hold to first order at least, and the position correction has the rest.
            island_->unresolved = true;
            joints_.straighten();
            kick(duration, substep, true);
            move_ends(substep);
        }
        const bool may_adjust = look < (solver_.thorough ? most_looks : 2);
        trial.contacts = contacts_.look_ahead(solver_, ends_, duration, substep, may_adjust);
        if (!trial.contacts.changed)
            return trial;
        solve(cautious);
    }
    trial.failed = true;
    return trial;
}

/// Takes one substep, or a part of it if it fails or something strikes, and returns its length.
double Integrator::advance(double owed, double substep) {
    for (int shortenings = 0, halvings = 0;;) {
        const Trial trial = try_substep(owed + substep / 2, substep, halvings == most_halvings);
        if (jammed())
            return contacts_.retry(), 0;
        if (trial.failed) {
            ++island_->retries;
            if ((++failures_ > most_failures || halvings + 1 == most_halvings) && joints_.soften())
                halvings = 0;
            else
                substep *= ++halvings < most_halvings && substep > shortest_retry * nominal_ ? 0.5 : 1;
            continue;
        }
        if (const double stray = substep * gain_in_speed(first_, ends_, &Traits::size);
            stray > most_stray && shortenings++ < most_shortenings) {
            substep *= std::max(0.7 * most_stray / stray, shortest_retry);
            continue;
        }
        const auto& strike = trial.contacts.strike;
        const double share = std::min(trial.share, strike ? trial.contacts.share : 1);
        if (share < 1 && shortenings++ < most_shortenings) {
            substep *= share;
            if (substep > 1e-7 * nominal_)
                continue;
            if (strike && trial.contacts.share == share) {
                island_->interruption = {Interruption::Kind::contact, *strike, 0, time_};
                return contacts_.retry(), 0;
            }
            substep = 1e-7 * nominal_;
            continue;
        }
        if (strike)
            island_->interruption = {Interruption::Kind::contact, *strike, 0, std::min(time_ + substep, until_)};
        accept_kick(owed + substep / 2, substep);
        std::swap(now_, ends_);
        contacts_.commit(solver_, now_, nominal_);
        return substep;
    }
}

} // namespace carom::physics
