#include "physics/wide/wide_solver.h"

#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "collision/pipeline/tolerances.h"
#include "physics/state/spatial_order.h"
#include "physics/wide/wide_joints.h"

#include <atomic>
#include <bit>
#include <utility>

namespace carom {
namespace {

constexpr int strides = 7;
constexpr int easing_passes = 2;
constexpr unsigned deepest = 5;
constexpr Index chunks_per_leaf = 4; ///< At least, but for the first cut. Smaller leaves waste lanes.

/// Passes that find the forces in a structure that has just been created, for each square root of its bodies.
constexpr double weighing_passes = 6, most_weighing_passes = 300;
/// The share of a body's ringing that each step removes; see quietened().
constexpr double ringing_loss = 0.25;

/// A few passes cannot make a large structure rigid, and it would ring like a soft solid for minutes. This takes speed
/// from a body that swings slowly about a fixed place, while it is slowing anyway. A body that moves steadily, speeds
/// up or slows down steadily is left alone, because its recent mean velocity is no smaller than its present one.
Vec3 quietened(const Vec3& before, const Vec3& after, const Vec3& mean, double slow) {
    const double square = length_squared(after);
    const bool rings = dot(after, after - before) < 0 && square < slow * slow && 2 * dot(mean, after) < square;
    return rings ? after * (1 - ringing_loss) : after;
}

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
void WideSolver::for_each_chunk(std::size_t node, const Visit& visit) const {
    for (Index k = nodes_[node].first; k < nodes_[node].last && is_leaf(node); ++k)
        visit(chunks_[k]);
}

void WideSolver::divide(const Stage& stage) {
    chunks_.clear();
    for (Index chunk = 0; chunk < stage.chunks(); ++chunk)
        if (!stage.work[chunk].bonds.empty() ||
            std::any_of(&chosen_[stage.chunk_begin(chunk)], chosen_.data() + stage.chunk_end(chunk), std::identity{}))
            chunks_.push_back(chunk);
    const auto count = static_cast<Index>(chunks_.size());
    depth_ = count < 2 ? 0 : std::clamp<unsigned>(std::bit_width(count / chunks_per_leaf), 2, deepest + 1) - 1;
    nodes_.resize(2U << depth_);
    leaves_.resize(stage.chunks());
    nodes_[1].first = 0;
    nodes_[1].last = count;
    for (std::size_t node = 1; node < nodes_.size(); ++node) {
        for_each_chunk(node, [&](Index chunk) { leaves_[chunk] = static_cast<std::uint8_t>(node); });
        nodes_[node].sides_done = 0;
        if (!is_leaf(node)) {
            nodes_[2 * node].first = nodes_[node].first;
            nodes_[2 * node].last = nodes_[2 * node + 1].first = middle_chunk(nodes_[node].first, nodes_[node].last);
            nodes_[2 * node + 1].last = nodes_[node].last;
        }
    }
}

Region::Context WideSolver::context(Stage& stage, std::size_t node) {
    return {stage, bodies_, stage.state.count() + Region::spare_bodies * static_cast<Index>(node), stride_};
}

void WideSolver::load_bodies(const Stage& stage, Index chunk, bool at_rest) {
    const WorldState& state = stage.state;
    for (Index i = stage.chunk_begin(chunk); i < stage.chunk_end(chunk); ++i) {
        const Index ahead = stage.ahead_of(i);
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
                bodies_.scales[chunk].resize(chunk_size);
                bodies_.scales[chunk][i - stage.chunk_begin(chunk)] =
                    transpose(Mat3{axes[0] * root.x, axes[1] * root.y, axes[2] * root.z});
            }
            if (!at_rest)
                start = {Vec3f{k.velocity}, 0, bodies_.scaled_spin(i, k.spin)};
            kicked = {start.linear + Vec3f{state.free_acceleration(i)} * (0.5F * stride_), 0,
                      start.angular + bodies_.scaled(i, Vec3f{state.load_of(i).torque}) * (0.5F * stride_)};
        }
        bodies_.before_kick[i] = start;
        bodies_.velocities[i] = kicked;
        bodies_.shifts[i] = {};
    }
}

void WideSolver::collect(Stage& stage, std::size_t node) {
    Region& region = nodes_[node].region;
    region.clear();
    const auto add = [&](Patch& patch) {
        region.add(patch, bodies_.responses[patch.pair.a], bodies_.responses[patch.pair.b]);
    };
    if (!is_leaf(node)) {
        const unsigned depth = std::bit_width(node) - 1, below = depth_ - depth;
        for (std::size_t leaf = node << below; leaf < (node + 1) << below; ++leaf)
            for (Patch* patch : nodes_[leaf].handed_up[depth])
                add(*patch);
        return;
    }
    for (std::vector<Patch*>& list : nodes_[node].handed_up)
        list.clear();
    for_each_chunk(node, [&](Index chunk) {
        std::vector<Patch>& patches = stage.state.contacts[chunk].patches;
        for (std::size_t k = 0; k < patches.size(); ++k) {
            prefetch(patches[std::min(k + patches_ahead, patches.size() - 1)]);
            prefetch(bodies_.responses[patches[std::min(k + patches_ahead / 2, patches.size() - 1)].pair.b]);
            Patch& patch = patches[k];
            const auto [a, b] = patch.pair;
            if (!patch.held || !(chosen_[a] || chosen_[b]))
                continue;
            if (bodies_.responses[a].jolted || bodies_.responses[b].jolted)
                stage.state.contacts[chunk].unload(patch);
            const std::size_t other = chosen_[b] ? leaves_[b / chunk_size] : node;
            if (other == node)
                add(patch);
            else
                nodes_[node].handed_up[depth_ - std::bit_width(other ^ node)].push_back(&patch);
        }
    });
}

void WideSolver::set_courses(Stage& stage, Index chunk) const {
    const double duration = stage.duration, rate = 1 / duration, slow = length(stage.state.settings.gravity) * duration;
    for (Index i = stage.chunk_begin(chunk); i < stage.chunk_end(chunk); ++i) {
        if (!chosen_[i])
            continue;
        const Index ahead = stage.ahead_of(i);
        prefetch_to_write(stage.state.kinetics[ahead]);
        prefetch_to_write(stage.courses[ahead]);
        const Traits& body = stage.state.traits[i];
        Kinetics& k = stage.state.kinetics[i];
        if (bodies_.responses[i].jolted)
            stage.state.status[i].jolted = false;
        const Vec3 shift{bodies_.shifts[i].linear}, turn = bodies_.spin_of(i, bodies_.shifts[i].angular);
        Vec3 velocity = k.velocity + Vec3{bodies_.velocities[i].linear - Vec3f{k.velocity}};
        Vec3 spin = bodies_.spin_of(i, bodies_.velocities[i].angular);
        if (!body.isotropic) {
            // The inertia turns with the body. Keep the angular momentum, unless that would add energy.
            const Vec3 momentum = body.momentum_of(spin, k.orientation);
            const Vec3 turned = body.spin_of(momentum, from_rotation_vector(turn) * k.orientation);
            const double before = dot(spin, momentum), after = dot(turned, momentum);
            spin = after > before ? turned * std::sqrt(before / after) : turned;
        }

        const Vec3 foreseen = k.velocity * duration,
                   beyond = max(shift - max(foreseen, 0.0), min(foreseen, 0.0) - shift);
        const double swing = body.round() ? 0 : (length(turn) - length(k.spin) * duration) * body.reach;
        if (std::max({beyond.x, beyond.y, beyond.z}) + swing > tolerance::deep * body.size)
            stage.work[chunk].strays.push_back(i);

        if (stage.roles[i] == Role::bulk) {
            velocity = quietened(k.velocity, velocity, stage.state.status[i].mean_velocity, slow);
            // The solver's impulses are all in at once, so that an impact within the step cannot count them twice.
            stage.courses[i] = {0, Vec3{0}, shift * rate - velocity, Vec3{0}, turn * rate - spin};
            k.velocity = velocity;
            k.spin = spin;
        } else {
            stage.courses[i] = {0, (velocity - k.velocity) * rate, shift * rate - 0.5 * (k.velocity + velocity),
                                (spin - k.spin) * rate, turn * rate - 0.5 * (k.spin + spin)};
        }
    }
}

/// Loads the bodies, packs the contacts and applies the forces of the last step for half a kick.
void WideSolver::begin(Stage& stage, bool at_rest) {
    parallel_for(stage.chunks(), [&](std::size_t chunk) { load_bodies(stage, static_cast<Index>(chunk), at_rest); });
    traverse([&](std::size_t node) {
        collect(stage, node);
        nodes_[node].region.pack(context(stage, node), {Pass::Kind::warm, 0.5F, stride_});
    });
}

void WideSolver::run(const Stage& stage, const Pass& pass, const std::optional<Stride>& stride) {
    std::vector<WideBody>& values = pass.kind == Pass::Kind::ease ? bodies_.shifts : bodies_.velocities;
    traverse([&](std::size_t node) {
        // The bodies along a cut go from core to core and back in every pass. Two share a cache line.
        for_each_chunk(node, [&](Index chunk) {
            for (Index i = stage.chunk_begin(chunk); i < stage.chunk_end(chunk); i += 2)
                prefetch_to_write(values[i]);
        });
        if (!is_leaf(node))
            nodes_[node].region.prefetch_bodies(values.data());
        for_each_chunk(node, [&](Index chunk) {
            if (const Index first = stage.chunk_begin(chunk); stride)
                stride_bodies(*stride, {&values[first], stage.chunk_end(chunk) - first}, &bodies_.before_kick[first],
                              &bodies_.shifts[first]);
        });
        nodes_[node].region.run(pass, values.data());
    });
}

/// Structures that have just been created have no forces to start from, and would sag and bounce while they found them.
/// So the forces are found first, by letting the bodies settle in thought, with heavy damping and without moving.
void WideSolver::find_weights(Stage& stage) {
    if (std::ranges::none_of(stage.work, &ChunkWork::fresh))
        return;
    double fresh = 0, all = 0;
    for (Index i = 0; i < stage.state.count(); i += 7)
        if (chosen_[i]) {
            fresh += stage.state.status[i].fresh ? 7 : 0;
            all += 7;
        }
    if (2 * fresh < all || fresh < chunk_size / 4.0 || stage.state.settings.gravity == Vec3{0})
        return;
    const int passes = static_cast<int>(std::min(weighing_passes * std::sqrt(fresh), most_weighing_passes));
    begin(stage, true);
    for (int pass = 0; pass < passes; ++pass)
        run(stage, {Pass::Kind::kick, 1, stride_, false},
            Stride{0, pass == 0 ? 2.0F : 1.0F, 1 - 16.0F / static_cast<float>(passes)});
    std::vector<Impact> none;
    for (std::size_t node = 1; node < nodes_.size(); ++node)
        nodes_[node].region.unpack(context(stage, node), none);
}

void WideSolver::solve(Stage& stage, std::span<const std::uint8_t> chosen, std::span<const std::uint32_t> joint_slots) {
    chosen_ = chosen;
    stride_ = static_cast<float>(stage.duration / strides);
    divide(stage);
    const Index count = stage.state.count();
    for (std::vector<WideBody>* values : {&bodies_.velocities, &bodies_.before_kick, &bodies_.shifts}) {
        values->resize(count + Region::spare_bodies * nodes_.size());
        std::fill(values->begin() + count, values->end(), WideBody{});
    }
    bodies_.responses.resize(count);
    bodies_.scales.resize(stage.chunks());

    find_weights(stage);
    begin(stage, false);
    WideJoints joints(stage, bodies_, joint_slots, stride_);
    joints.run({Pass::Kind::warm, 0.5F, stride_});
    const auto run_all = [&](const Pass& pass, const std::optional<Stride>& stride) {
        run(stage, pass, stride);
        joints.run(pass);
    };
    run_all({Pass::Kind::kick, 0.5F, stride_}, {});
    for (int kick = 1; kick <= strides; ++kick) {
        const float share = kick == strides ? 0.5F : 1;
        run_all({Pass::Kind::kick, share, stride_}, Stride{stride_, kick == 1 ? 2 : share});
    }
    if (std::any_of(nodes_.begin() + 1, nodes_.end(), [](const Node& node) { return node.region.bouncy(); }))
        run(stage, {Pass::Kind::rebound, 1, stride_});
    for (int pass = 0; pass < easing_passes; ++pass)
        run_all({Pass::Kind::ease, 1, stride_}, {});

    joints.store_forces();
    traverse([&](std::size_t node) {
        nodes_[node].region.unpack(context(stage, node), nodes_[node].impacts);
        if (const Node& leaf = nodes_[node]; is_leaf(node))
            parallel_for(leaf.last - leaf.first, [&](std::size_t k) { set_courses(stage, chunks_[leaf.first + k]); });
    });
    for (Node& node : nodes_) {
        const std::vector<Impact> impacts = std::exchange(node.impacts, {});
        stage.impacts.insert(stage.impacts.end(), impacts.begin(), impacts.end());
    }
}

} // namespace carom
