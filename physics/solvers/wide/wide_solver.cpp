#include "physics/solvers/wide/wide_solver.h"

#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "collision/pipeline/tolerances.h"

#include "physics/state/spatial_order.h"

#include <atomic>
#include <bit>
#include <utility>

namespace carom::physics {
namespace {

constexpr int correction_passes = 2;
/// rad in an interval. The rows, which are fixed, know little of a body that turns further. It tumbles as in flight,
/// since a steady spin would change its energy on the way, and its obstacles are made sure of.
constexpr double most_steady_turn = 0.25;
constexpr unsigned deepest = 5;
constexpr Index chunks_per_leaf = 4; ///< At least, but for the first cut. Smaller leaves waste lanes.
/// Up to so many bodies among several chunks, such as those that bounce off a heap, are picked out one by one.
constexpr Index most_scattered = 48;

} // namespace

template <class Visit>
void WideSolver::traverse(const Visit& visit) {
    const std::size_t leaves = 1U << depth_;
    parallel_for(leaves, [&](std::size_t k) {
        // Whichever thread finishes the second side of a cut goes on to the cut.
        std::size_t node = leaves + k;
        do
            visit(node);
        while ((node /= 2) > 1 && std::atomic_ref(nodes_[node].sides_done).fetch_add(1) % 2 == 1);
    });
    // Either thread might finish last here, and the first cut's batches would keep moving between their caches.
    if (depth_ > 0)
        visit(1);
}

template <class Visit>
void WideSolver::for_each_run(std::size_t node, const Visit& visit) const {
    for (Index k = nodes_[node].first; k < nodes_[node].last && is_leaf(node); ++k)
        visit(runs_[k]);
}

void WideSolver::list_runs(const StepContext& context, bool jointed) {
    scattered_ = !jointed && context.chunks() > 1 && std::ranges::count(chosen_, 1) <= most_scattered;
    runs_.clear();
    for (Index chunk = 0; chunk < context.chunks(); ++chunk) {
        const Run whole{context.chunk_begin(chunk), context.chunk_end(chunk)};
        // A manifold is kept with its first body, which may be an obstacle.
        if ((context.work[chunk].obstacles && !context.work[chunk].constraints.empty()) ||
            (!scattered_ &&
             std::ranges::any_of(chosen_.subspan(whole.begin, whole.end - whole.begin), std::identity{})))
            runs_.push_back(whole);
        else
            for (Index i = whole.begin; i < whole.end && scattered_; ++i)
                if (chosen_[i])
                    runs_.push_back({i, i + 1});
    }
}

void WideSolver::divide(const StepContext& context) {
    const auto count = static_cast<Index>(runs_.size());
    depth_ =
        count < 2 || scattered_ ? 0 : std::clamp<unsigned>(std::bit_width(count / chunks_per_leaf), 2, deepest + 1) - 1;
    nodes_.resize(2U << depth_);
    leaves_.resize(context.chunks());
    nodes_[1].first = 0;
    nodes_[1].last = count;
    for (std::size_t node = 1; node < nodes_.size(); ++node) {
        for_each_run(node, [&](const Run& run) { leaves_[run.chunk()] = static_cast<std::uint8_t>(node); });
        nodes_[node].sides_done = 0;
        if (!is_leaf(node)) {
            nodes_[2 * node].first = nodes_[node].first;
            nodes_[2 * node].last = nodes_[2 * node + 1].first = middle_chunk(nodes_[node].first, nodes_[node].last);
            nodes_[2 * node + 1].last = nodes_[node].last;
        }
    }
}

Region::Workspace WideSolver::workspace(StepContext& context, std::size_t node) {
    return {context,
            bodies_,
            context.state.count() + Region::spare_bodies * static_cast<Index>(node),
            substep_,
            static_cast<float>(duration_),
            share_,
            slop_};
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
        WideBody start, kicked;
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
                bodies_.scales[run.chunk()][i % chunk_size] =
                    transpose(Mat3{axes[0] * root.x, axes[1] * root.y, axes[2] * root.z});
            }
            if (!at_rest)
                start = {Vec3f{k.velocity}, 0, bodies_.scaled_spin(i, k.spin)};
            kicked = {start.linear + Vec3f{state.free_acceleration(i)} * (0.5F * substep_), 0,
                      start.angular + bodies_.scaled(i, Vec3f{state.load_of(i).torque}) * (0.5F * substep_)};
        }
        bodies_.before_kick[i] = start;
        bodies_.velocities[i] = kicked;
        bodies_.shifts[i] = {};
    }
}

void WideSolver::collect(StepContext& context, std::size_t node) {
    Region& region = nodes_[node].region;
    region.clear();
    const auto add = [&](Manifold& manifold) {
        region.add(manifold, bodies_.responses[manifold.pair.a], bodies_.responses[manifold.pair.b]);
    };
    if (!is_leaf(node)) {
        const unsigned depth = std::bit_width(node) - 1, below = depth_ - depth;
        for (std::size_t leaf = node << below; leaf < (node + 1) << below; ++leaf)
            for (Manifold* manifold : nodes_[leaf].handed_up[depth])
                add(*manifold);
        return;
    }
    for (std::vector<Manifold*>& list : nodes_[node].handed_up)
        list.clear();
    for_each_run(node, [&](const Run& run) {
        ContactChunk& cache = context.state.contacts[run.chunk()];
        const auto from = [&](Index body) {
            return std::ranges::lower_bound(cache.manifolds, IndexPair{body, 0}, {}, &Manifold::pair);
        };
        const std::span manifolds{from(run.begin), from(run.end)};
        for (std::size_t k = 0; k < manifolds.size(); ++k) {
            prefetch(manifolds[std::min(k + manifolds_ahead, manifolds.size() - 1)]);
            prefetch(bodies_.responses[manifolds[std::min(k + manifolds_ahead / 2, manifolds.size() - 1)].pair.b]);
            Manifold& manifold = manifolds[k];
            const auto [a, b] = manifold.pair;
            if (!manifold.held || !(chosen_[a] || chosen_[b]))
                continue;
            if (scattered_ && !chosen_[b])
                bodies_.responses[b] = {};
            if (bodies_.responses[a].jolted || bodies_.responses[b].jolted)
                cache.unload(manifold);
            const std::size_t other = chosen_[b] ? leaves_[b / chunk_size] : node;
            if (other == node)
                add(manifold);
            else
                nodes_[node].handed_up[depth_ - std::bit_width(other ^ node)].push_back(&manifold);
        }
    });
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
        if (whirls || std::max({beyond.x, beyond.y, beyond.z}) + swing > tolerance::deep * body.size)
            context.work[run.chunk()].strays.push_back(i);

        // The solver's impulses are all in at once, so that an impact within the step cannot count them twice.
        Vec3 misfit = jointed
                          ? to_rotation_vector(bodies_.rotation_of(i) * from_rotation_vector(-duration * spin)) * rate
                          : turn * rate - spin;
        if (whirls)
            misfit *= std::min(1.0, most_steady_turn * rate / (length(misfit) + 1e-300));
        context.trajectories[i] = {context.round_start,      Vec3{0}, shift * rate - velocity, Vec3{0}, misfit,
                                   whirls && !body.isotropic};
        if (!context.forcing.attracted_until.empty())
            context.forcing.attracted_until[i] = context.round_start + duration;
        k.velocity = velocity;
        k.spin = spin;
    }
}

/// Loads the bodies, packs the contacts and applies the forces of the last step for half a kick.
void WideSolver::begin(StepContext& context, bool at_rest) {
    if (scattered_)
        for_each_run(1, [&](const Run& run) { load_bodies(context, run, at_rest); });
    else
        parallel_for(context.chunks(), [&](std::size_t chunk) {
            load_bodies(context, {context.chunk_begin(chunk), context.chunk_end(chunk)}, at_rest);
        });
    traverse([&](std::size_t node) {
        collect(context, node);
        nodes_[node].region.pack(workspace(context, node), {Pass::Kind::warm, 0.5F, substep_});
    });
}

void WideSolver::run(const Pass& pass, const std::optional<Substep>& substep) {
    std::vector<WideBody>& values = pass.kind == Pass::Kind::correct ? bodies_.shifts : bodies_.velocities;
    traverse([&](std::size_t node) {
        // The bodies along a cut go from core to core and back in every pass. Two share a cache line.
        for_each_run(node, [&](const Run& run) {
            for (Index i = run.begin; i < run.end; i += 2)
                prefetch_to_write(values[i]);
        });
        if (!is_leaf(node))
            nodes_[node].region.prefetch_bodies(values.data());
        for_each_run(node, [&](const Run& run) {
            if (const Index first = run.begin; substep)
                substep_bodies(*substep, {&values[first], run.end - first}, &bodies_.before_kick[first],
                               &bodies_.shifts[first]);
        });
        nodes_[node].region.run(pass, values.data());
    });
}

/// Structures that have just been created have no forces to start from, and would sag and bounce while they found them.
/// So the forces are found first, by letting the bodies settle in thought, with heavy damping and without moving.
void WideSolver::find_weights(StepContext& context, int passes) {
    begin(context, true);
    joints_.begin(context, bodies_, substep_, true);
    for (int pass = 0; pass < passes; ++pass) {
        const Pass kick{Pass::Kind::kick, 1, substep_, false, true};
        run(kick, Substep{0, pass == 0 ? 2.0F : 1.0F, 1 - 16.0F / static_cast<float>(passes)});
        joints_.run(kick, 0);
    }
    joints_.store_forces(1);
    std::vector<Impact> none;
    for (std::size_t node = 1; node < nodes_.size(); ++node)
        nodes_[node].region.unpack(workspace(context, node), none);
}

void WideSolver::solve(StepContext& context, const Plan& plan) {
    chosen_ = plan.chosen;
    const int substeps = least_substeps << plan.refinement;
    slop_ = static_cast<float>(std::ldexp(tolerance::slop, -2 * plan.refinement));
    duration_ = context.interval(plan.intervals);
    share_ = static_cast<float>(std::min(1.0, duration_ * plan.intervals / context.duration));
    substep_ = static_cast<float>(duration_ / substeps);
    list_runs(context, !plan.joints.empty());
    divide(context);
    const Index count = context.state.count();
    for (std::vector<WideBody>* values : {&bodies_.velocities, &bodies_.before_kick, &bodies_.shifts}) {
        values->resize(count + Region::spare_bodies * nodes_.size());
        std::fill(values->begin() + count, values->end(), WideBody{});
    }
    bodies_.responses.resize(count);
    bodies_.scales.resize(context.chunks());

    joints_.choose(context, plan.joints);

    if (plan.weighing_passes > 0)
        find_weights(context, plan.weighing_passes);
    begin(context, false);
    joints_.begin(context, bodies_, substep_, false);
    double time = 0;
    const auto run_all = [&](const Pass& pass, const std::optional<Substep>& substep) {
        run(pass, substep);
        joints_.run(pass, time);
    };
    run_all({Pass::Kind::kick, 0.5F, substep_}, {});
    for (int kick = 1; kick <= substeps; ++kick) {
        const bool last = kick == substeps;
        const float share = last ? 0.5F : 1;
        time = duration_ * kick / substeps;
        run_all({Pass::Kind::kick, share, substep_, true, last}, Substep{substep_, kick == 1 ? 2 : share});
    }
    if (std::any_of(nodes_.begin() + 1, nodes_.end(), [](const Node& node) { return node.region.bouncy(); }))
        run({Pass::Kind::rebound, 1, substep_});
    joints_.run({Pass::Kind::rebound, 1, substep_}, time);
    traverse([&](std::size_t node) {
        nodes_[node].strains.clear();
        nodes_[node].region.measure(plan.threshold, bodies_.shifts.data(), nodes_[node].strains);
    });
    for (int pass = 0; pass < correction_passes << plan.refinement; ++pass)
        run_all({Pass::Kind::correct, 1, substep_}, {});
    joints_.run({Pass::Kind::measure, 1, substep_}, time);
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

void WideSolver::keep(StepContext& context) {
    joints_.store_forces(share_);
    // The impacts are listed from the kinetics at the start, which the trajectories replace.
    traverse([&](std::size_t node) { nodes_[node].region.unpack(workspace(context, node), nodes_[node].impacts); });
    parallel_ranges(runs_.size(), scattered_ ? runs_.size() : 1, [&](std::size_t begin, std::size_t end) {
        for (const Run& run : std::span{runs_}.subspan(begin, end - begin))
            set_trajectories(context, run);
    });
    for (Node& node : nodes_) {
        const std::vector<Impact> impacts = std::exchange(node.impacts, {});
        context.impacts.insert(context.impacts.end(), impacts.begin(), impacts.end());
    }
}

} // namespace carom::physics
