#include "physics/solvers/wide/wide_solver.h"

#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "collision/pipeline/tolerances.h"

namespace carom::physics {
namespace {

constexpr int correction_passes = 2;
/// rad in an interval. The rows, which are fixed, know little of a body that turns further. It tumbles as in flight,
/// since a steady spin would change its energy on the way, and its obstacles are made sure of.
constexpr double most_steady_turn = 0.25;

} // namespace

Region::Workspace WideSolver::workspace(StepContext& context, std::size_t node) {
    return {context, bodies_, partition_.stand_in(node), substep_, static_cast<float>(duration_),
            share_,  slop_,   partition_.border_of(node)};
}

void WideSolver::load_bodies(const StepContext& context, const Run& run, bool at_rest) {
    const WorldState& state = context.state;
    for (Index i = run.begin; i < run.end; ++i) {
        const Index ahead = context.ahead_of(i);
        prefetch(state.traits[ahead]);
        prefetch(state.kinetics[ahead]);
        prefetch_to_write(bodies_.responses[ahead]);
        prefetch_to_write(bodies_.velocities[ahead]);
        prefetch_to_write(bodies_.shifts[ahead]);
        WideBody start, kicked, shift;
        bodies_.responses[i] = {};
        if (chosen_[i]) {
            const Traits& body = state.traits[i];
            const Kinetics& k = state.kinetics[i];
            bodies_.responses[i] = {static_cast<float>(body.inverse_mass),
                                    std::sqrt(static_cast<float>(body.inverse_inertia.x)),
                                    static_cast<float>(body.reach),
                                    body.round(),
                                    true,
                                    body.isotropic,
                                    state.status[i].jolted};
            if (!body.isotropic) {
                const Mat3 axes = mat3_cast(k.orientation * body.axes);
                const Vec3 root = sqrt(body.inverse_inertia);
                bodies_.scales[run.chunk()].resize(chunk_size);
                prefetch_to_write(bodies_.scales[run.chunk()][ahead % chunk_size]);
                bodies_.scales[run.chunk()][i % chunk_size] =
                    transpose(Mat3{axes[0] * root.x, axes[1] * root.y, axes[2] * root.z});
            }
            if (bodies_.deflections.empty()) {
                start = at_rest ? WideBody{} : WideBody{Vec3f{k.velocity}, 0, bodies_.scaled_spin(i, k.spin)};
            } else {
                const Deflection& by = bodies_.deflections[i];
                start = {Vec3f{k.velocity + by.velocity}, 0, bodies_.scaled_spin(i, k.spin + by.spin)};
                shift = {Vec3f{by.shift}, 0, bodies_.scaled_spin(i, by.turn)};
            }
            kicked = {start.linear + Vec3f{state.free_acceleration(i)} * (0.5F * substep_), 0,
                      start.angular + bodies_.scaled(i, Vec3f{state.load_of(i).torque}) * (0.5F * substep_)};
        }
        bodies_.before_kick[i] = start;
        bodies_.velocities[i] = kicked;
        bodies_.shifts[i] = shift;
    }
}

void WideSolver::set_trajectories(StepContext& context, const Run& run) const {
    const double duration = duration_, rate = 1 / duration;
    for (Index i = run.begin; i < run.end; ++i) {
        if (!chosen_[i])
            continue;
        const Index ahead = context.ahead_of(i);
        prefetch_to_write(context.state.kinetics[ahead]);
        prefetch_to_write(context.trajectories[ahead]);
        const Traits& body = context.state.traits[i];
        Kinetics& k = context.state.kinetics[i];
        if (bodies_.responses[i].jolted)
            context.state.status[i].jolted = false;
        const bool jointed = bodies_.responses[i].jointed;
        const Vec3 shift{bodies_.shifts[i].linear}, turn = bodies_.spin_of(i, bodies_.shifts[i].angular);
        Vec3 velocity = k.velocity + Vec3{bodies_.velocities[i].linear - Vec3f{k.velocity}};
        Vec3 spin = bodies_.spin_of(i, bodies_.velocities[i].angular);
        const bool whirls = !body.round() && !jointed &&
                            length_squared(spin) * duration * duration > most_steady_turn * most_steady_turn;
        if (!body.isotropic && !whirls)
            spin = bodies_.turned_spin(i, jointed ? bodies_.rotation_of(i) : from_rotation_vector(turn));

        const Vec3 foreseen = k.velocity * duration,
                   beyond = max(shift - max(foreseen, 0.0), min(foreseen, 0.0) - shift);
        const double swing = body.round() ? 0 : (length(turn) - length(k.spin) * duration) * body.reach;
        const double excess = std::max({beyond.x, beyond.y, beyond.z}) + swing;
        if (whirls || excess > tolerance::deep * body.size)
            context.work[run.chunk()].strays.push_back(i);
        else if (excess > tolerance::dent * body.size)
            context.work[run.chunk()].nudged.push_back(i);

        // The solver's impulses are all in at once, so that an impact within the step cannot count them twice.
        Vec3 misfit = jointed
                          ? to_rotation_vector(bodies_.rotation_of(i) * from_rotation_vector(-duration * spin)) * rate
                          : turn * rate - spin;
        if (whirls)
            misfit *= std::min(1.0, most_steady_turn * rate / (length(misfit) + 1e-300));
        context.trajectories[i] = {context.round_start,       Vec3{0}, shift * rate - velocity, Vec3{0}, misfit,
                                   whirls && !body.isotropic, true};
        if (!context.forcing.attracted_until.empty())
            context.forcing.attracted_until[i] = context.round_start + duration;
        k.velocity = velocity;
        k.spin = spin;
    }
}

void WideSolver::run_region(StepContext& context, const Stage& stage, std::size_t node) {
    Region& region = partition_[node].region;
    const Pass::Kind kind = stage.pass.kind;
    if (kind == Pass::Kind::warm) {
        partition_.collect(context, bodies_, node);
        region.pack(workspace(context, node));
    }
    const bool on_shifts = kind == Pass::Kind::correct || kind == Pass::Kind::measure;
    WideBody* values = (on_shifts ? bodies_.shifts : bodies_.velocities).data();
    partition_.receive(node, values);
    const std::span<const Run> runs = partition_.runs_of(node);
    const bool backward = partition_.goes_backward(node);
    for (std::size_t k = 0; k < runs.size() && stage.substep; ++k) {
        const auto [begin, end] = runs[backward ? runs.size() - 1 - k : k];
        substep_bodies(*stage.substep, backward, {values + begin, end - begin}, &bodies_.before_kick[begin],
                       &bodies_.shifts[begin]);
    }
    if (kind == Pass::Kind::measure)
        region.measure(stage.pass.threshold, values, partition_[node].strains);
    else if (kind != Pass::Kind::rebound || region.bouncy())
        region.run(stage.pass, values);
    partition_.pass_on(node, values);
}

/// Loads the bodies, and takes them through `stages_`.
void WideSolver::run_stages(StepContext& context, bool jointed, bool at_rest) {
    if (partition_.is_scattered())
        for (const Run& run : partition_.runs())
            load_bodies(context, run, at_rest);
    else
        parallel_for(context.chunks(), [&](std::size_t chunk) {
            load_bodies(context, {context.chunk_begin(chunk), context.chunk_end(chunk)}, at_rest);
        });
    // The joints have one thread, so the others must meet before each pass over them.
    const std::size_t together = jointed ? 1 : stages_.size();
    for (const Stage* first = stages_.data(); first != stages_.data() + stages_.size(); first += together) {
        partition_.traverse(together, [&](std::size_t k, std::size_t node) { run_region(context, first[k], node); });
        if (first->pass.kind == Pass::Kind::warm)
            joints_.begin(context, bodies_, substep_, at_rest);
        else if (first->pass.kind != Pass::Kind::measure)
            joints_.run(first->pass, first->time);
    }
}

/// Structures that have just been created have no forces to start from, and would sag and bounce while they found them.
/// So the forces are found first, by letting the bodies settle in thought, with heavy damping and without moving.
void WideSolver::find_weights(StepContext& context, const Plan& plan) {
    const int passes = plan.weighing_passes;
    stages_ = {{{Pass::Kind::warm, 0.5F, substep_}}};
    for (int pass = 0; pass < passes; ++pass)
        stages_.push_back({{Pass::Kind::kick, 1, substep_, false, true},
                           0,
                           Substep{0, pass == 0 ? 2.0F : 1.0F, 1 - 16.0F / static_cast<float>(passes)}});
    run_stages(context, !plan.joints.empty(), true);
    joints_.store_forces(1);
    partition_.traverse(1, [&](std::size_t, std::size_t node) {
        partition_[node].region.unpack(workspace(context, node), partition_[node].outcome);
    });
}

void WideSolver::solve(StepContext& context, const Plan& plan) {
    chosen_ = plan.chosen;
    const int substeps = least_substeps << plan.refinement;
    slop_ = static_cast<float>(std::ldexp(tolerance::slop, -2 * plan.refinement));
    duration_ = context.interval(plan.intervals);
    share_ = static_cast<float>(std::min(1.0, duration_ * plan.intervals / context.duration));
    substep_ = static_cast<float>(duration_ / substeps);
    partition_.divide(context, chosen_, !plan.joints.empty());
    const Index count = context.state.count();
    for (std::vector<WideBody>* values : {&bodies_.velocities, &bodies_.before_kick, &bodies_.shifts}) {
        values->resize(partition_.first_copy() + partition_.most_copies());
        std::fill(values->begin() + count, values->begin() + partition_.first_copy(), WideBody{});
    }
    bodies_.responses.resize(count);
    bodies_.scales.resize(context.chunks());

    joints_.choose(context, plan.joints);

    bodies_.deflections = {};
    if (plan.weighing_passes > 0)
        find_weights(context, plan);
    bodies_.deflections = plan.deflections;
    stages_ = {{{Pass::Kind::warm, 0.5F, substep_}}, {{Pass::Kind::kick, 0.5F, substep_}}};
    for (int kick = 1; kick <= substeps; ++kick) {
        const bool last = kick == substeps;
        const float share = last ? 0.5F : 1;
        stages_.push_back({{Pass::Kind::kick, share, substep_, true, last},
                           duration_ * kick / substeps,
                           Substep{substep_, kick == 1 ? 2 : share}});
    }
    const double end = stages_.back().time;
    stages_.push_back({{Pass::Kind::rebound, 1, substep_}, end});
    stages_.push_back({{.kind = Pass::Kind::measure, .threshold = plan.threshold}});
    stages_.insert(stages_.end(), correction_passes << plan.refinement, {{Pass::Kind::correct, 1, substep_}, end});
    run_stages(context, !plan.joints.empty(), false);
    joints_.run({Pass::Kind::measure, 1, substep_}, end);
}

float WideSolver::surprise(const StepContext& context, Index body) const {
    const Kinetics& start = context.state.kinetics[body];
    const WideBody& shift = bodies_.shifts[body];
    const double reach = context.state.traits[body].reach;
    return static_cast<float>(length(shift.linear) + reach * length(bodies_.spin_of(body, shift.angular)) -
                              duration_ * (length(start.velocity) + reach * length(start.spin)));
}

/// The velocity that a body would end with if nothing held it.
WideBody WideSolver::unhindered(const StepContext& context, Index body) const {
    const WorldState& state = context.state;
    return {Vec3f{state.kinetics[body].velocity + state.free_acceleration(body) * duration_}, 0,
            bodies_.scaled_spin(body, state.kinetics[body].spin) +
                bodies_.scaled(body, Vec3f{state.load_of(body).torque * duration_})};
}

WideSolver::Energy WideSolver::energy(const StepContext& context, Index body) const {
    const auto product = [&](const WideBody& p, const WideBody& q) {
        return double{dot(p.linear, q.linear)} / bodies_.responses[body].inverse_mass + dot(p.angular, q.angular);
    };
    const WideBody free = unhindered(context, body), &end = bodies_.velocities[body];
    const WideBody change{end.linear - free.linear, 0, end.angular - free.angular};
    return {0.5 * product(free, free), product(free, change), product(change, change)};
}

void WideSolver::temper(const StepContext& context, Index body, float share) {
    const WideBody free = unhindered(context, body);
    WideBody& end = bodies_.velocities[body];
    end = {mix(free.linear, end.linear, share), 0, mix(free.angular, end.angular, share)};
}

std::vector<Index> WideSolver::keep_forces(StepContext& context) {
    joints_.store_forces(share_);
    partition_.traverse(1, [&](std::size_t, std::size_t node) {
        partition_[node].region.unpack(workspace(context, node), partition_[node].outcome);
    });
    std::vector<Index> pressed;
    for (const Partition::Node& node : partition_.nodes()) {
        context.impacts.insert(context.impacts.end(), node.outcome.impacts.begin(), node.outcome.impacts.end());
        pressed.insert(pressed.end(), node.outcome.pressed.begin(), node.outcome.pressed.end());
    }
    return pressed;
}

void WideSolver::keep_motion(StepContext& context) {
    const std::span<const Run> runs = partition_.runs();
    parallel_ranges(runs.size(), partition_.is_scattered() ? runs.size() : 1, [&](std::size_t begin, std::size_t end) {
        for (const Run& run : runs.subspan(begin, end - begin))
            set_trajectories(context, run);
    });
}

} // namespace carom::physics
