#include "physics/solvers/direct/integrator.h"

#include "physics/constraints/contact_law.h"
#include "physics/constraints/jam.h"
#include "physics/motion/tumbling.h"
#include "physics/solvers/direct/position_correction.h"
#include "physics/solvers/direct/work.h"

namespace carom::physics {
namespace {

constexpr double least_substeps = 4, most_substeps = 512; ///< To a step, for contacts.
constexpr double most_for_joints = 16384;                 ///< The same, for springs and tension.
constexpr double most_turn = 0.25;                        ///< rad in a substep, of a body or of a spring's oscillation.
constexpr double wanted_turn = 0.02; ///< The same, where it can be afforded: a swing is then timed within 1e-4.
constexpr double most_fall = 0.05;   ///< A substep's share of the time sqrt(size / gravity).
/// rad of swing after which a solve ends. A trajectory then strays from the arc by about a thousandth of its radius.
constexpr double most_bend = 0.5;
constexpr int most_looks = 4;           ///< Looks ahead at the contacts in one substep.
constexpr int most_closings = 12;       ///< Newton iterations on the joints, for each look.
constexpr int most_shortenings = 8;     ///< Of a substep, to land on a strike.
constexpr int most_halvings = 4;        ///< Of a substep that fails.
constexpr double shortest_retry = 0.02; ///< Of the usual substep.
/// Newton's method has failed if it is left with this many tolerances, or has the joints do this share of the energy
/// about as work: near a dead centre it may find a far-off root.
constexpr double acceptable_miss = 100, most_joint_work = 2e-3;
constexpr double convergence = 1e-8; ///< Of the speeds in the island.
/// Failures in one solve after which a linkage is taken to be pulled straight. Passing a dead centre takes fewer.
constexpr int most_failures = 6;
/// Multiplications that a solve may waste on each constraint, plus a few, before it makes do with less. A heap with
/// friction has no single right answer to converge on. A stiff island gets more, as sweeps alone would fail it.
constexpr double patience_per_constraint = 1e4, spare_constraints = 60, stiff_factor = 10;
/// What following curved surfaces may multiply the kinetic energy by in a kick, before it counts as a fault.
constexpr double most_gain = 1.2;
/// The slowest sway of a tower any taller could not be told from noise in its surfaces, and must not be let go as such.
constexpr std::size_t most_rough_bodies = 50;
/// Times that a kick is solved again for forces that depend on the speeds it leads to.
constexpr int most_force_passes = 3;
/// A slip counts from this many times the solver's tolerance.
constexpr double least_slip = 1000;
/// Over this share of a joint's breaking load the substeps are `breaking_refinement` times as short, to time the break.
constexpr double near_breaking = 0.7, breaking_refinement = 8;
constexpr double wanted_force_turn = 0.005; ///< As `wanted_turn`, for force_rate().

/// The length of the quickest pendulum that a body's substeps must follow. A tooth or a thread is thin, but it moves
/// with its whole solid, whose surface is too rough for its swing to be timed as closely as a ball's.
double swaying_length(const Traits& body) {
    return is_freeform(body) ? std::min(4 * body.reach, 64 * body.size) : body.size;
}

} // namespace

void Integrator::reset(StepContext& context, Island& island, double from) {
    const WorldState& state = context.state;
    context_ = &context;
    island_ = &island;
    from_ = from;
    nominal_ = 0;
    members_.reset(context, island.bodies);
    contacts_.reset(island, members_);
    joints_.reset(island, members_);
    forces_.reset(members_);
    friction_.reset(island, members_);
    solver_.reset();

    first_.clear();
    size_ = infinity;
    pull_ = mass_ = 0;
    double speed = 0;
    Structure structure{.jointed = !joints_.empty()};
    Aabb box;
    for (const Index index : members_.index) {
        const Traits& body = state.traits[index];
        const Kinetics& k = first_.emplace_back(context.at(index, from));
        speed = std::max(speed, length(k.velocity) + length(k.spin) * std::min(body.reach, 1.0));
        if (body.dynamic()) {
            size_ = std::min(size_, body.size);
            pull_ = std::max({pull_, length(state.free_acceleration(index)),
                              length(forces_.steady_acceleration(first_.size() - 1))});
            mass_ += 1 / body.inverse_mass;
            structure.add(Structure::of(static_cast<float>(body.inverse_mass), false));
            box.include({k.centre - body.reach, k.centre + body.reach});
        }
    }
    double fastest = 0;
    for (const Kinetics& obstacle : std::span{first_}.subspan(members_.dynamic))
        if (obstacle.moving())
            fastest = std::max(fastest, length(obstacle.velocity_at(box.centre())) +
                                            length(obstacle.spin) * 0.5 * length(box.size()));
    supply_ = 0.5 * mass_ * (most_leverage * fastest) * (most_leverage * fastest);
    const auto constraints = static_cast<double>(island.pairs.size() + island.joints.size());
    patience_ = patience_per_constraint * (constraints + spare_constraints) * (structure.stiff() ? stiff_factor : 1);
    patience_ *= island.leniency = leniency_of(state, island, structure.uneven());
    tolerance_ = convergence * (speed + pull_ * state.settings.step) + 1e-14 * size_;
    least_slip_ = least_slip * tolerance_;
    now_ = first_;
    joints_.begin(now_, size_);

    rough_ =
        members_.dynamic <= most_rough_bodies && std::ranges::any_of(island.pairs, [&](const ContactPair& each) {
            return std::max(state.traits[each.pair.a].tests, state.traits[each.pair.b].tests) != TestClass::primitive;
        });
    loose_ = island.pairs.empty();
    for (const std::uint32_t slot : island.joints) {
        const JointDef& joint = state.joints[slot].definition;
        if (!joint.b && joint.kind != JointKind::grab)
            box.include(joint.anchor_b);
        loose_ = loose_ && joint.b && state.traits[state.index_of(joint.a)].dynamic() &&
                 state.traits[state.index_of(joint.b)].dynamic();
    }
    balance_.scale = 0.1 * mass_ * pull_ * length(box.size());
}

Integrator::Rates Integrator::rates() {
    const StepContext& context = *context_;
    const double step = context.state.settings.step;
    double rate = least_substeps / step;
    for (std::size_t m = 0; m < members_.dynamic; ++m)
        rate = std::max(rate, std::sqrt(pull_ / swaying_length(members_.traits(m))) / most_fall);
    for (std::size_t m = 0; m < first_.size(); ++m)
        if (!members_.traits(m).round() || !joints_.empty())
            rate = std::max(rate, length(first_[m].spin) / most_turn);
    rate = std::min(std::max(rate, contacts_.least_rate(first_)), most_substeps / step);
    const double forcing = forces_.vary() ? forces_.rate(first_, from_) : 0;
    rate = std::max(rate, std::min(forcing / most_turn, most_for_joints / step));
    const double wanted = std::max(rate, forcing / wanted_force_turn);
    if (joints_.empty())
        return {rate, wanted};
    const IslandJoints::Rates of = joints_.rates(first_);
    rate = std::min(std::max({rate, std::max(of.swing, of.spring) / most_turn, of.sway}), most_for_joints / step);
    const double care = joints_.worst_strain(first_).share > near_breaking ? breaking_refinement : 1;
    return {rate, std::max({rate, wanted, care * of.swing / wanted_turn, care * of.spring / most_turn, 2 * of.rock})};
}

double Integrator::substep_cost() const {
    return static_cast<double>(members_.dynamic) + 2 * contacts_.test_costs();
}

bool Integrator::still() const {
    if (loose_ && forces_.vary())
        return false;
    const double step = context_->state.settings.step;
    const Vec3 shift = loose_ ? now_[0].centre - first_[0].centre : Vec3{0},
               velocity = loose_ ? now_[0].velocity : Vec3{0};
    for (std::size_t m = 0; m < (loose_ ? members_.dynamic : now_.size()); ++m) {
        const Kinetics& k = now_[m];
        const double reach = std::min(members_.traits(m).reach, 1e3 * size_);
        if (length(k.centre - first_[m].centre - shift) +
                step * (length(k.velocity - velocity) + length(k.spin) * reach) >
            tolerance::shut * size_)
            return false;
    }
    return true;
}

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
    if (joints_.empty())
        energy_before_contacts_ = solver_energy();
    else
        joints_.add_rows(solver_, now_, duration, substep);
    contacts_.add_rows(solver_, duration, substep);
    solver_.thorough = solver_.wasted < patience_;
    solver_.consistent = supply_ == 0; // A moving obstacle may be crushing the island.
    solver_.noise = rough_ ? 2 * tolerance::shut * size_ / nominal_ : 0;
    friction_.begin_kick();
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
    flung_ = joints_.empty() && solver_energy() > most_gain * energy_before_contacts_ + supply_ +
                                                      mass_ * tolerance_ * tolerance_ / convergence;
    if (!flung_ || !cautious)
        return !flung_;
    for (Row& row : solver_.rows) {
        row.target = std::min(row.target, 0.0);
        solver_.set_impulse(row, 0);
    }
    for (int pass = 0; pass < 24; ++pass)
        solver_.sweep();
    island_->unresolved = true;
    return true;
}

/// Whether the solve has gone wrong because a kinematic body is crushing the island. If so that is its interruption.
bool Integrator::jammed() {
    if ((converged_ && !flung_) || supply_ == 0)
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

/// Kinetic, of the springs, and of the steady forces since the start.
double Integrator::energy() {
    double sum = joints_.spring_energy(now_);
    for (std::size_t m = 0; m < members_.dynamic; ++m) {
        const Traits& body = members_.traits(m);
        const Kinetics& k = now_[m];
        const double fall = dot(forces_.steady_acceleration(m), k.centre - first_[m].centre);
        sum += (0.5 * length_squared(k.velocity) - fall) / body.inverse_mass +
               0.5 * dot(k.spin, body.momentum_of(k.spin, k.orientation));
    }
    return sum;
}

void Integrator::run(double until, double rate) {
    may_snap_ = joints_.may_break();
    integrate(until, rate);
    const std::optional<Interruption> snap = island_->interruption;
    if (!snap || snap->kind != Interruption::Kind::snap)
        return;
    integrate(snap->time, rate);
    if (!island_->interruption)
        island_->interruption = snap;
}

void Integrator::integrate(double until, double rate) {
    Island& island = *island_;
    const double step = context_->state.settings.step;
    if (time_ = from_; nominal_ != 0) {
        now_ = first_;
        joints_.begin(now_, size_);
    }
    until_ = until;
    failures_ = 0;
    may_insist_ = members_.dynamic > few_bodies;
    nominal_ = 1 / rate;
    island.interruption.reset();
    island.unresolved = stiffened_ = false;
    island.accounts = {};
    strain_ = -1;
    contacts_.begin(now_, nominal_);
    friction_.forget();
    if (const auto slot = joints_.striking(now_, 0)) {
        island.interruption = {Interruption::Kind::joint, {}, *slot, time_};
    } else {
        kick(0, 0, true); // Whatever already approaches stops at once, so that the trajectories begin after that jump.
        if (!jammed()) {
            if (context_->state.settings.keep_accounts)
                enter_work(solver_, now_, members_.dynamic, island.accounts);
            take_velocities(now_);
        }
    }
    start_ = now_;
    const double before = joints_.empty() ? 0 : energy();
    balance_ = {-before, 0, std::max(balance_.scale, before)};

    double owed = 0, bend = 0;
    for (int count = 0; time_ < until && !island.interruption; ++count) {
        if (count == static_cast<int>(4 * (most_substeps + rate * step)))
            contacts_.lock();
        double swing = 0, longest = nominal_;
        if (!joints_.empty()) {
            const IslandJoints::Rates of = joints_.rates(now_);
            swing = of.swing;
            longest = 1 / std::clamp(0.5 * std::max(of.swing / most_turn, 1.5 * of.sway), rate,
                                     std::max(rate, most_for_joints / step));
            stiffened_ = of.rock * longest > 1;
            island.unresolved = island.unresolved || of.spring * longest > 1;
        }
        const double left = until - time_;
        const double substep = advance(owed, left / std::max(1.0, std::ceil(left / longest - 1e-6)));
        owed = substep > 0 ? substep / 2 : owed;
        time_ = substep >= left ? until : time_ + substep;
        if (island.interruption || time_ == until)
            break;
        if (const auto slot = joints_.striking(now_, nominal_))
            island.interruption = {Interruption::Kind::joint, {}, *slot, time_};
        else if ((bend += swing * substep) > most_bend && until - time_ > 0.5 * substep)
            island.interruption = {Interruption::Kind::bend, {}, 0, time_};
    }
    if (owed > 0) {
        kick(owed, 0, true);
        // Rows that a jam has made contradictory would leave the bodies with any speed.
        if (!jammed()) {
            accept_kick(owed, 0);
            take_velocities(now_);
        }
    }
    if (!joints_.empty())
        balance_.error += energy();
    if (island.interruption && island.interruption->kind == Interruption::Kind::jam)
        island.unresolved = false;
}

void Integrator::keep() {
    WorldState& state = context_->state;
    Island& island = *island_;
    contacts_.store_forces();
    joints_.store_forces();
    const bool struck = island.interruption && island.interruption->kind != Interruption::Kind::bend;
    if (!struck)
        correct_positions(members_, contacts_, joints_, solver_, now_, size_, (time_ - from_) / state.settings.step);
    island.unresolved = island.unresolved || joints_.contradictory() || joints_.soft();
    island.effort = solver_.effort + contacts_.effort();
    island.solid_tests = contacts_.solid_tests();

    for (const Index body : island.bodies)
        state.status[body].jolted = from_ > 0 || struck;
    members_.set_trajectories(start_, now_, from_, time_);
}

// The bodies coast for a moment, and the impulses that then put them right are that moment's forces. The first time
// round also takes up whatever error the velocities had.
bool Integrator::weigh() {
    const double step = context_->state.settings.step, moment = 5e-5 * step;
    tolerance_ = 1e-8 * pull_ * moment + 1e-7 * tolerance_;
    nominal_ = moment;
    time_ = from_;
    friction_.forget();
    for (const double duration : {0.0, moment, moment}) {
        for (std::size_t m = 0; m < now_.size(); ++m)
            coast(members_.traits(m), now_[m], duration);
        time_ += duration;
        contacts_.begin(now_, step / least_substeps);
        kick(duration, 0, true);
        take_velocities(now_);
    }
    if (rough_ || solver_.shortfall > 1e-3 * pull_ * moment + 100 * tolerance_)
        return false;
    contacts_.read_forces(solver_, moment);
    joints_.read_forces(solver_, moment, 0);
    contacts_.store_forces();
    joints_.store_forces();
    return true;
}

} // namespace carom::physics
