// Rotations go by Munthe-Kaas's method: within a substep the orientation is exp(r) q, and r is integrated as a vector.

#include "physics/solvers/direct/free_flight.h"

#include "collision/pipeline/tolerances.h"
#include "physics/motion/tumbling.h"
#include "physics/solvers/direct/gyration.h"

namespace carom::physics {
namespace {

// The tableau of Dormand and Prince (1980). Its last row gives the result, so the last stage is the next substep's
// first.
constexpr std::array<double, 7> nodes{0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1};
constexpr std::array<std::array<double, 6>, 7> tableau{{
    {},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {44.0 / 45, -56.0 / 15, 32.0 / 9},
    {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
    {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
    {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
}};
constexpr std::array<double, 7> error_weights{71.0 / 57600,      0,          -71.0 / 16695, 71.0 / 1920,
                                              -17253.0 / 339200, 22.0 / 525, -1.0 / 40};

/// The estimated error that a substep may make, as a share of the change that it makes. The true one is far less.
constexpr double flight_accuracy = 1e-8;
/// It counts as no shorter than this share of a step, so that a jump in a force can be passed.
constexpr double shortest_counted = 0.01;
constexpr double most_flight_turn = 2;    ///< rad in a substep; the rotation vector is singular at a whole turn.
constexpr double shortest_leg = 1.0 / 32; ///< Of a step, that one trajectory lasts.
constexpr int most_tries = 4000;

/// The rate of the rotation vector `turn` at this spin.
Vec3 turning_rate(const Vec3& turn, const Vec3& spin) {
    const double square = length_squared(turn);
    const double angle = std::sqrt(square);
    const double share = square < 1e-4 ? 1.0 / 12 + square / 720 : (1 - 0.5 * angle / std::tan(0.5 * angle)) / square;
    const Vec3 across = cross(turn, spin);
    return spin - 0.5 * across + share * cross(turn, across);
}

} // namespace

/// Whether a body has no torque, and no force depends on how it is turned. Its spin is then left out of the substeps.
bool FreeFlight::turns_freely(std::size_t member) const {
    const StepContext& context = *members_.context;
    return context.forcing.force_ends.empty() && forces_.steady_torque(member) == Vec3{0} &&
           (context.state.layers.empty() || !context.state.records[members_.traits(member).slot].wetted);
}

void FreeFlight::find_slopes(std::size_t stage, double time, double hold) {
    const std::span<const Forces> forces = forces_.evaluate(trial_, time, hold);
    for (std::size_t m = 0; m < trial_.size(); ++m) {
        const Kinetics& k = trial_[m];
        const Forces& own = forces[m];
        slopes_[stage][m] = {k.velocity,
                             forces_.steady_acceleration(m) + own.total.force * members_.traits(m).inverse_mass,
                             k.spin == Vec3{0} ? Vec3{0} : turning_rate(turns_[m], k.spin),
                             forces_.steady_torque(m) + own.total.torque,
                             forces_.extra_pull(m, own),
                             own.slack,
                             power(own.drag, k.velocity, k.spin),
                             power(own.applied, k.velocity, k.spin)};
    }
}

void FreeFlight::move(std::span<const double> weights, double substep) {
    for (std::size_t m = 0; m < now_.size(); ++m) {
        Slope sum;
        for (std::size_t stage = 0; stage < weights.size(); ++stage) {
            const Slope& slope = slopes_[stage][m];
            sum.velocity += weights[stage] * slope.velocity;
            sum.acceleration += weights[stage] * slope.acceleration;
            sum.turn += weights[stage] * slope.turn;
            sum.torque += weights[stage] * slope.torque;
        }
        const Traits& body = members_.traits(m);
        Kinetics& k = trial_[m] = now_[m];
        k.centre += substep * sum.velocity;
        k.velocity += substep * sum.acceleration;
        turns_[m] = substep * sum.turn;
        if (turns_[m] == Vec3{0} && sum.torque == Vec3{0})
            continue;
        const Vec3 momentum = body.momentum_of(k.spin, k.orientation) + substep * sum.torque;
        k.orientation = normalize(from_rotation_vector(turns_[m]) * k.orientation);
        k.spin = body.spin_of(momentum, k.orientation);
    }
}

/// Returns the error, as a share of what is allowed.
double FreeFlight::try_substep(double substep) {
    for (std::size_t stage = 1; stage < stages; ++stage) {
        move(std::span{tableau[stage]}.first(stage), substep);
        find_slopes(stage, time_ + nodes[stage] * substep);
    }
    const WorldState& state = members_.context->state;
    const double step = state.settings.step, counted = std::max(1.0, shortest_counted * step / substep);
    double worst = 0;
    for (std::size_t m = 0; m < now_.size(); ++m) {
        const Traits& body = members_.traits(m);
        // Everything is measured as an acceleration of the body's rim.
        const auto at_rim = [&](const Vec3& torque) {
            return length(body.spin_of(torque, now_[m].orientation)) * body.reach;
        };
        Slope error;
        double pull = 0, slack = 0;
        for (std::size_t stage = 0; stage < stages; ++stage) {
            const Slope& slope = slopes_[stage][m];
            error.acceleration += error_weights[stage] * slope.acceleration;
            error.turn += error_weights[stage] * slope.turn;
            error.torque += error_weights[stage] * slope.torque;
            pull = std::max(pull, length_squared(slope.acceleration));
            slack = std::max(slack, slope.slack);
        }
        const double scale = std::sqrt(pull) + length(state.gravity) + at_rim(slopes_[0][m].torque) +
                             at_rim(slopes_[stages - 1][m].torque) + length(now_[m].spin) * body.reach / step;
        const double allowed = counted * (flight_accuracy * scale + slack * body.inverse_mass) +
                               1e-13 * (length(now_[m].velocity) + body.size / step) / step;
        const double share =
            (length(error.acceleration) + at_rim(error.torque) + length(error.turn) * body.reach / step) / allowed;
        worst = share <= worst ? worst : share;
    }
    return worst;
}

/// How far, as a share of what it may, a body strays from one parabola over a solve this long that ends with the
/// substep just tried. Under an acceleration that changes evenly by c, that is 0.008 c t^2.
double FreeFlight::bending(double duration) const {
    const double allowed = island_->rough ? rough_share : tolerance::touch;
    double worst = 0;
    for (std::size_t m = 0; m < now_.size(); ++m) {
        const Traits& body = members_.traits(m);
        for (const std::size_t stage : {std::size_t{2}, stages - 1}) {
            const Slope &first = first_slopes_[m], &slope = slopes_[stage][m];
            const double change =
                length(slope.acceleration - first.acceleration) +
                body.turning_speed(length(body.spin_of(slope.torque - first.torque, now_[m].orientation)));
            worst = std::max(worst, 0.01 * change * duration * duration / (allowed * body.size));
        }
    }
    return worst;
}

void FreeFlight::accept(std::span<const double> weights, double substep) {
    for (std::size_t stage = 0; stage < weights.size(); ++stage)
        for (const Slope& slope : slopes_[stage]) {
            island_->extra_pull += weights[stage] * substep * slope.extra_pull;
            island_->accounts.drag -= weights[stage] * substep * slope.drag_power;
            island_->accounts.applied += weights[stage] * substep * slope.applied_power;
        }
    now_ = trial_;
    std::swap(slopes_[0], slopes_[stages - 1]);
    for (std::size_t m = 0; m < now_.size(); ++m)
        slopes_[0][m].turn = now_[m].spin;
}

void FreeFlight::run(StepContext& context, Island& island, double from, double until) {
    island_ = &island;
    island.interruption.reset();
    island.unresolved = false;
    island.accounts = {};
    island.extra_pull = Vec3{0};
    if (gyrate(context, island, from, until))
        return;
    members_.reset(context, island.bodies);
    forces_.reset(members_);
    first_.clear();
    for (const Index body : island.bodies)
        first_.push_back(context.at(body, from));
    now_ = first_;
    for (std::size_t m = 0; m < now_.size(); ++m)
        now_[m].spin = turns_freely(m) ? Vec3{0} : now_[m].spin;
    trial_ = now_;
    turns_.assign(first_.size(), Vec3{0});
    for (std::vector<Slope>& slopes : slopes_)
        slopes.resize(first_.size());
    find_slopes(0, time_ = from);
    first_slopes_ = slopes_[0];

    const double shortest = shortest_leg * context.duration;
    int tries = 0;
    for (double wanted = until - from; time_ < until && tries < most_tries; ++tries) {
        wanted = std::min(wanted, 1 / (forces_.driving() + 1e-300)); // So that no pulse falls between the stages.
        for (const Kinetics& k : now_)
            wanted = std::min(wanted, most_flight_turn / (length(k.spin) + 1e-300));
        const double left = until - time_, substep = left / std::max(1.0, std::ceil(left / wanted - 1e-6));
        const double error = try_substep(substep), done = time_ - from;
        wanted = substep * (error < infinity ? std::clamp(0.8 / std::sqrt(std::sqrt(error + 1e-9)), 0.1, 4.0) : 0.1);
        if (!(error <= 1))
            continue;
        if (const double bend = bending(done + substep); bend > 1 && done + substep > 2 * shortest) {
            if (done >= shortest) {
                island.interruption = {Interruption::Kind::bend, {}, 0, time_};
                break;
            }
            wanted = std::max(shortest, 0.8 * (done + substep) / std::cbrt(bend)) - 0.99 * done;
            continue;
        }
        accept(tableau.back(), substep);
        time_ = substep >= left ? until : time_ + substep;
    }
    if (time_ < until && !island.interruption) {
        // A force that chatters, or a drag too quick for any substep, is held steady for the rest.
        const double left = until - time_;
        trial_ = now_;
        turns_.assign(first_.size(), Vec3{0});
        find_slopes(0, time_, left);
        move(std::array{1.0}, left);
        accept(std::array{1.0}, left);
        time_ = until;
        island.unresolved = true;
    }

    for (std::size_t m = 0; m < now_.size(); ++m)
        if (Kinetics turned = first_[m]; turned.spin != Vec3{0} && turns_freely(m)) {
            coast(members_.traits(m), turned, time_ - from);
            now_[m].orientation = turned.orientation;
            now_[m].spin = turned.spin;
        }
    island.effort = 400.0 * tries * static_cast<double>(first_.size());
    for (const Index body : island.bodies)
        context.state.status[body].supported = false;
    members_.set_trajectories(first_, now_, from, island.until = time_);
}

} // namespace carom::physics
