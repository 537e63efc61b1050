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
/// It ends too once the speed that a body has gained in it would have taken that body so many of its reaches.
constexpr double most_fling = 0.25;
/// Multiplications that a solve may waste on each constraint, plus a few, before it makes do with less. A heap with
/// friction has no single right answer to converge on. A stiff island gets more, as sweeps alone would fail it.
constexpr double patience_per_constraint = 1e4, spare_constraints = 60, stiff_factor = 10;
/// The slowest sway of a tower any taller could not be told from noise in its surfaces, and must not be let go as such.
constexpr std::size_t most_rough_bodies = 50;
/// Over this share of a joint's breaking load the substeps are `breaking_refinement` times as short, to time the break.
constexpr double near_breaking = 0.7, breaking_refinement = 8;
constexpr double wanted_force_turn = 0.005; ///< As `wanted_turn`, for force_rate().
constexpr double coarse_force_turn = 0.05;  ///< The same in a large field, whose other pulls are held for twice that.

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
            const double at_rim = body.reach * length(body.spin_of(state.load_of(index).torque, k.orientation));
            pull_ = std::max({pull_, at_rim, length(state.free_acceleration(index)),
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

/// m/s^2. Bodies that meet nothing else and have no joints do not feel the fall that they share.
double Integrator::swaying_pull() const {
    const WorldState& state = context_->state;
    if (members_.index.size() > members_.dynamic || !joints_.empty())
        return pull_;
    double pull = 0;
    for (std::size_t m = 0; m < members_.dynamic; ++m) {
        const Index body = members_.index[m];
        const Vec3 turning = members_.traits(m).spin_of(state.load_of(body).torque, first_[m].orientation);
        pull = std::max({pull, length(state.free_acceleration(body) - state.free_acceleration(members_.index[0])),
                         members_.traits(m).reach * length(turning)});
    }
    return std::min(pull, pull_);
}

Integrator::Rates Integrator::rates() {
    const StepContext& context = *context_;
    const double step = context.state.settings.step;
    double rate = least_substeps / step;
    const double pull = swaying_pull();
    for (std::size_t m = 0; m < members_.dynamic; ++m)
        rate = std::max(rate, std::sqrt(pull / swaying_length(members_.traits(m))) / most_fall);
    for (std::size_t m = 0; m < first_.size(); ++m)
        if (!members_.traits(m).round() || !joints_.empty())
            rate = std::max(rate, length(first_[m].spin) / most_turn);
    rate = std::min(std::max(rate, contacts_.least_rate(first_)), most_substeps / step);
    const double forcing = forces_.vary() ? forces_.rate(first_, from_) : 0;
    rate = std::max(rate, std::min(forcing / most_turn, most_for_joints / step));
    const double wanted = std::max(rate, forcing / (forces_.coarse() ? coarse_force_turn : wanted_force_turn));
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
    const double step = context_->state.settings.step;
    if ((loose_ && forces_.vary()) || forces_.driving() * step > most_turn)
        return false;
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

/// Kinetic, of the springs, and of the steady forces since the start.
double Integrator::energy() {
    double sum = joints_.spring_energy(now_);
    for (std::size_t m = 0; m < members_.dynamic; ++m) {
        const Traits& body = members_.traits(m);
        const Kinetics& k = now_[m];
        const double fall = dot(forces_.steady_acceleration(m), k.centre - first_[m].centre);
        sum += body.kinetic_energy(k) - fall / body.inverse_mass;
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
    island.extra_pull = Vec3{0};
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
    const double before = energy();
    balance_ = {-before, 0, std::max(balance_.scale, before)};

    double owed = 0, bend = 0, arrival = time_;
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
        if (arrival - time_ < 1e-3 * nominal_)
            arrival = time_ + std::max(contacts_.time_to_arrive(now_, left), 0.02 * nominal_);
        // A substep ends at an arrival, unless that would leave next to nothing.
        const double stretch = arrival < until - 0.02 * nominal_ ? arrival - time_ : left;
        const double substep = advance(owed, stretch / std::max(1.0, std::ceil(stretch / longest - 1e-6)));
        owed = substep > 0 ? substep / 2 : owed;
        time_ = substep >= left ? until : time_ + substep;
        if (island.interruption || time_ == until)
            break;
        bend += swing * substep;
        // A solve that is retraced to an impact must get there, and no one looks at its trajectories.
        const double stray =
            until < context_->duration ? 0 : (time_ - from_) * gain_in_speed(start_, now_, &Traits::reach);
        if (const auto slot = joints_.striking(now_, nominal_))
            island.interruption = {Interruption::Kind::joint, {}, *slot, time_};
        else if ((bend > most_bend || stray > most_fling) && until - time_ > 0.5 * substep)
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
    if (!struck &&
        !correct_positions(members_, contacts_, joints_, solver_, now_, size_, (time_ - from_) / state.settings.step))
        island.unresolved = true;
    island.unresolved = island.unresolved || joints_.contradictory() || joints_.soft();
    island.effort = solver_.effort + contacts_.effort();
    island.solid_tests = contacts_.solid_tests();

    for (const Index body : island.bodies)
        state.status[body].jolted = from_ > 0 || struck;
    members_.set_trajectories(start_, now_, from_, island.until = time_);
}

// The bodies coast for a moment, and the impulses that then put them right are that moment's forces. The first time
// round also takes up whatever error the velocities had.
bool Integrator::weigh() {
    if (rough_)
        return false;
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
    if (solver_.shortfall > 1e-3 * pull_ * moment + 100 * tolerance_)
        return false;
    contacts_.read_forces(solver_, moment);
    joints_.read_forces(solver_, moment, 0);
    contacts_.store_forces();
    joints_.store_forces();
    return true;
}

} // namespace carom::physics
