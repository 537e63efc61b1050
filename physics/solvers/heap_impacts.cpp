#include "physics/solvers/heap_impacts.h"

#include "physics/constraints/contact_law.h"
#include "physics/constraints/impact_law.h"
#include "physics/solvers/wide/wide_solver.h"

#include <functional>

namespace carom::physics {
namespace {

/// A body with more than this in an interval is in an inelastic collapse, which the wide solver finishes at once.
constexpr int most_impacts = 40;
/// Here every body falls freely between its impacts, even one that rests. So an approach must be this many times what
/// an interval's fall gives.
constexpr double least_falls = 1.5;
/// Of an impact's speeds. The normals that a heap carries are no better.
constexpr double precision = 3e-3;

Vec3 acceleration_of(const WorldState& state, Index body) {
    return state.traits[body].dynamic() ? state.free_acceleration(body) : Vec3{0};
}

/// Calls visit(chunk, manifold, heap) for the manifolds that hold the `chosen` bodies.
template <class Visit>
void for_each_held(WorldState& state, const Islands& islands, std::span<const std::uint8_t> chosen,
                   const Visit& visit) {
    for (ContactChunk& cache : state.contacts)
        for (Manifold& manifold : cache.manifolds)
            if (const auto [a, b] = manifold.pair; manifold.held && (chosen[a] != 0 || chosen[b] != 0))
                visit(cache, manifold, islands.heap_of[chosen[a] != 0 ? a : b]);
}

} // namespace

void HeapImpacts::find_bouncy(const Islands& islands, std::span<const std::uint8_t> chosen,
                              std::span<const JointEdge> joints) {
    for_each_held(context_->state, islands, chosen, [&](const ContactChunk&, Manifold& manifold, std::uint32_t heap) {
        if (islands.heaps[heap].solids && manifold.restitution > static_cast<float>(most_lumped_restitution))
            bouncy_[heap] = true;
    });
    for (const JointEdge& joint : joints)
        bouncy_[islands.heap_of[joint.body]] = false;
}

void HeapImpacts::watch(const Islands& islands, std::span<const std::uint8_t> chosen) {
    WorldState& state = context_->state;
    for_each_held(state, islands, chosen, [&](const ContactChunk& cache, Manifold& manifold, std::uint32_t heap) {
        if (!bouncy_[heap])
            return;
        manifold.approach = 0; // It is not to rebound twice.
        for (const Index body : {manifold.pair.a, manifold.pair.b})
            if (chosen[body] != 0)
                ends_.push_back({body, static_cast<Index>(watched_.size())});
        const double least =
            least_falls * state.pull(manifold.pair) * duration_ + tolerance::slop * manifold.size / duration_;
        watched_.push_back({&manifold, cache.points_of(manifold), least});
    });
    std::ranges::sort(ends_);
}

/// All but the pose, which stays that of the start.
Kinetics HeapImpacts::kinetics_at(Index body, double time) const {
    Kinetics k = context_->state.kinetics[body];
    k.velocity += deflections_[body].velocity + time * acceleration_of(context_->state, body);
    k.spin += deflections_[body].spin;
    return k;
}

HeapImpacts::Gap HeapImpacts::gap_at(const Manifold& manifold, const CachedPoint& point, double time) const {
    const WorldState& state = context_->state;
    Gap gap{point.separation, 0, 0};
    const auto add = [&](Index body, const Vec3& arm, const Vec3& normal) {
        const Kinetics& k = state.kinetics[body];
        const Deflection& deflection = deflections_[body];
        gap.width += dot(deflection.shift_at(arm), normal);
        gap.rate += dot(k.velocity + deflection.velocity + cross(k.spin + deflection.spin, arm), normal);
        gap.acceleration += dot(acceleration_of(state, body), normal);
    };
    add(manifold.pair.a, Vec3{point.arm_a}, -Vec3{manifold.normal});
    add(manifold.pair.b, Vec3{point.arm_b}, Vec3{manifold.normal});
    return {gap.width + time * (gap.rate + 0.5 * time * gap.acceleration), gap.rate + time * gap.acceleration,
            gap.acceleration};
}

void HeapImpacts::predict(std::uint32_t place, double now) {
    Watched& watched = watched_[place];
    // The solver's last kick would slow a contact that shuts in the substep after it.
    const double horizon = duration_ * (1 + 1.0 / WideSolver::least_substeps);
    double soonest = horizon;
    for (const CachedPoint& point : watched.points) {
        const auto [width, rate, acceleration] = gap_at(*watched.manifold, point, now);
        // The speed at which it would shut, or at which it is closing further.
        const double square = rate * rate - 2 * acceleration * std::max(width, 0.0);
        if (square > watched.least_approach * watched.least_approach && std::sqrt(square) > rate &&
            (width > 0 || rate < 0))
            soonest = std::min(soonest, now + 2 * std::max(width, 0.0) / (std::sqrt(square) - rate));
    }
    ++watched.version;
    if (soonest < horizon) {
        events_.push_back({soonest, place, watched.version});
        std::ranges::push_heap(events_, std::greater{});
    }
}

/// One that is `due` just after the interval is taken at its end.
void HeapImpacts::strike(const Watched& watched, double due) {
    const double time = std::min(due, duration_);
    const WorldState& state = context_->state;
    const Manifold& manifold = *watched.manifold;
    const auto [a, b] = manifold.pair;
    const Vec3 normal{manifold.normal};

    std::array<Contact, 4> touching;
    std::size_t count = 0;
    Impact impact{context_->clock + context_->round_start + time, state.id_of(a), state.id_of(b), {}, normal};
    for (const CachedPoint& point : watched.points)
        if (const Gap gap = gap_at(manifold, point, due); gap.width <= tolerance::touch * manifold.size) {
            touching[count++] = {Vec3{point.arm_a}, normal, gap.width};
            if (-gap.rate > impact.speed) {
                impact.speed = -gap.rate;
                impact.point = Vec3{point.arm_a};
            }
        }

    // The points are given from a's centre.
    const std::array before{kinetics_at(a, time), kinetics_at(b, time)};
    std::array after = before;
    after[0].centre = Vec3{0};
    after[1].centre = Vec3{watched.points[0].arm_a} - Vec3{watched.points[0].arm_b};
    const Material material = *pair_material(state, a, b);
    const Traits &first = state.traits[a], &second = state.traits[b];
    const Blow blow = apply_impact(first, after[0], second, after[1], {touching.data(), count}, material.restitution,
                                   material.friction, precision);
    impact.impulse = blow.impulse;
    impact.point += before[0].centre + deflections_[a].shift + time * before[0].velocity;
    impacts_.push_back(impact);
    deflections_[a].add(after[0].velocity - before[0].velocity, after[0].spin - before[0].spin, time);
    deflections_[b].add(after[1].velocity - before[1].velocity, after[1].spin - before[1].spin, time);
    if (first.dynamic() && second.dynamic())
        return;
    const std::size_t struck = first.dynamic() ? 0 : 1;
    const Traits& body = first.dynamic() ? first : second;
    pressed_.push_back(first.dynamic() ? a : b);
    if (manifold.driven)
        driven_work_ += body.kinetic_energy(after[struck]) - body.kinetic_energy(before[struck]) + blow.loss;
}

void HeapImpacts::take(StepContext& context, const Islands& islands, std::span<const std::uint8_t> chosen,
                       std::span<const JointEdge> joints, double duration) {
    context_ = &context;
    duration_ = duration;
    watched_.clear();
    ends_.clear();
    impacts_.clear();
    pressed_.clear();
    driven_work_ = 0;
    bouncy_.assign(islands.heaps.size(), false);
    if (std::ranges::any_of(islands.heaps, &Heap::solids))
        find_bouncy(islands, chosen, joints);
    if (std::ranges::none_of(bouncy_, std::identity{}))
        return;

    watch(islands, chosen);
    deflections_.assign(context.state.count(), {});
    counts_.assign(context.state.count(), 0);
    for (std::uint32_t place = 0; place < watched_.size(); ++place)
        predict(place, 0);
    while (!events_.empty()) {
        std::ranges::pop_heap(events_, std::greater{});
        const Event event = events_.back();
        events_.pop_back();
        const Watched& watched = watched_[event.watched];
        const auto [a, b] = watched.manifold->pair;
        if (event.version != watched.version || std::max(counts_[a], counts_[b]) >= most_impacts)
            continue;
        strike(watched, event.time);
        for (const Index body : {a, b}) {
            counts_[body] += chosen[body];
            for (const IndexPair& end : run_of(ends_, body, &IndexPair::a))
                predict(end.b, event.time);
        }
    }
}

void HeapImpacts::keep(std::vector<Index>& pressed) const {
    context_->impacts.insert(context_->impacts.end(), impacts_.begin(), impacts_.end());
    context_->accounts.drivers += driven_work_;
    pressed.insert(pressed.end(), pressed_.begin(), pressed_.end());
}

std::span<const Deflection> HeapImpacts::deflections() const {
    return impacts_.empty() ? std::span<const Deflection>{} : deflections_;
}

} // namespace carom::physics
