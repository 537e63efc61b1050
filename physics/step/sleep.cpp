#include "physics/step/sleep.h"

#include "collision/base/parallel.h"
#include "physics/constraints/contact_law.h"
#include "physics/state/waking.h"

#include <utility>

namespace carom::physics {
namespace {

constexpr float patience = 0.5F; ///< s of stillness before sleep.
/// The share of its size that a still body may move in that time. The wide solver never gets quite as still.
constexpr double exact_stillness = 1e-4, bulk_stillness = 3e-3;

double stillness(const Status& status, const Traits& body) {
    return (status.bulk ? bulk_stillness : exact_stillness) * body.size;
}

/// Notes the island of whichever of two bodies sleeps, if the other passes `stirs`.
template <class Stirs>
void note_sleeper(const WorldState& state, Index a, Index b, const Stirs& stirs, std::vector<std::uint32_t>& islands) {
    for (const auto [sleeper, other] : {IndexPair{a, b}, IndexPair{b, a}})
        if (state.status[sleeper].asleep && (islands.empty() || islands.back() != state.status[sleeper].island) &&
            stirs(other))
            islands.push_back(state.status[sleeper].island);
}

template <class Stirs>
void note_joined(const WorldState& state, const Stirs& stirs, std::vector<std::uint32_t>& islands) {
    for (std::uint32_t slot = 0; slot < state.joints.size(); ++slot)
        if (const JointDef& joint = state.joints[slot].definition; state.holds(slot) && joint.b)
            note_sleeper(state, state.index_of(joint.a), state.index_of(joint.b), stirs, islands);
}

} // namespace

void wake_edited(WorldState& state) {
    if (!std::exchange(state.edited, false))
        return;
    state.dormant = false;
    std::vector<std::uint32_t> islands;
    bool sleepers = false;
    for (Status& status : state.status) {
        sleepers = sleepers || status.asleep;
        if (status.edited && status.asleep)
            islands.push_back(status.island);
        if (status.edited)
            status.still_time = 0;
    }
    if (!sleepers)
        return;
    const auto edited = [&](Index body) { return state.status[body].edited; };
    for (const ContactChunk& chunk : state.contacts)
        for (const Manifold& manifold : chunk.manifolds)
            if (manifold.count > 0)
                note_sleeper(state, manifold.pair.a, manifold.pair.b, edited, islands);
    note_joined(state, edited, islands);
    sort_unique(islands);
    wake_islands(state, islands);
}

bool wake_touched(StepContext& context) {
    const WorldState& state = context.state;
    std::vector<std::vector<std::uint32_t>> found(context.chunks());
    parallel_for(context.chunks(), [&](std::size_t chunk) {
        std::vector<Index> near;
        std::vector<Contact> touching;
        for (Index body = context.chunk_begin(chunk); body < context.chunk_end(chunk); ++body) {
            if (!context.proxies[body].active)
                continue;
            const auto touches = [&](Index sleeper) {
                const Traits &a = state.traits[body], &b = state.traits[sleeper];
                touching.clear();
                if (pair_material(state, body, sleeper))
                    find_contacts(context.shapes, a, state.kinetics[body], b, state.kinetics[sleeper],
                                  tolerance::touch * pair_size(a, b), touching);
                return !touching.empty();
            };
            near.clear();
            context.broad_phase->query(context.proxies[body], near);
            for (const Index other : near)
                if (context.roles[other] == Role::asleep)
                    note_sleeper(
                        state, other, body, [&](Index) { return touches(other); }, found[chunk]);
        }
    });
    std::vector<std::uint32_t> islands;
    for (const std::vector<std::uint32_t>& some : found)
        islands.insert(islands.end(), some.begin(), some.end());
    const auto active = [&](Index body) { return context.proxies[body].active; };
    note_joined(state, active, islands);
    for (const Coupling& coupling : context.forcing.couplings)
        note_sleeper(state, coupling.body, coupling.other, active, islands);
    sort_unique(islands);
    return !wake_islands(context.state, islands).empty();
}

void watch_stillness(Status& status, const Traits& body, const Kinetics& start, const Kinetics& end, double duration) {
    // A ball that spins steadily on the spot may sleep, and spins on in its sleep. But a joint may count its turns.
    const Vec3f turned =
        body.round() ? Vec3f{is_jointed(body) ? end.spin * duration : (end.spin - start.spin) * double{patience}}
                     : status.turned;
    const float fading = std::max(0.0F, 1 - static_cast<float>(duration) / patience);
    status.wander = status.wander * fading + status.moved;
    status.twist = status.twist * fading + turned;
    status.drowsy = false;
    const double limit = stillness(status, body);
    if (length(status.wander) + body.reach * length(status.twist) > limit) {
        status.still_time = status.top_speed = 0;
        // What it did before it stopped must not keep it awake for long after.
        status.wander = status.twist = Vec3f{0};
        return;
    }
    const auto speed = static_cast<float>(length(end.velocity) + body.turning_speed(length(end.spin)));
    status.still_time += static_cast<float>(duration);
    status.top_speed = std::max(status.top_speed, speed);
    // However slow, a steady drift or a steady acceleration would show in the end. Only what dies away may be dropped.
    const Vec3f acceleration{(end.velocity - start.velocity) / duration};
    const bool speeding = length(acceleration - status.acceleration) < 0.05F * length(acceleration) &&
                          length(acceleration) * patience * patience > tolerance::noise * body.size;
    const bool settled = status.supported
                             ? speed < 0.9F * status.top_speed || speed * patience < 10 * tolerance::noise * body.size
                             : speed == 0;
    status.drowsy = status.still_time >= patience && (status.bulk || (settled && !speeding));
}

void put_to_sleep(StepContext& context, Islands& islands) {
    WorldState& state = context.state;
    const auto awake = [&](Index i) { return context.roles[i] != Role::obstacle && context.roles[i] != Role::asleep; };
    // Bodies that touch would otherwise wake each other in turn for ever.
    for (const ChunkWork& work : context.work)
        for (const auto [a, b] : work.touching)
            islands.merge(a, b);
    std::vector<std::uint32_t> names(state.count(), 0);
    for (Index i = 0; i < state.count(); ++i)
        if (awake(i) && !state.status[i].drowsy)
            names[islands.root(i)] = no_index;
    for (Index i = 0; i < state.count(); ++i) {
        std::uint32_t& name = names[islands.root(i)];
        if (!awake(i) || name == no_index)
            continue;
        Status& status = state.status[i];
        Kinetics& k = state.kinetics[i];
        const Traits& body = state.traits[i];
        status.island = name = name == 0 ? ++state.last_island : name;
        status.asleep = true;
        status.moved = status.turned = status.acceleration = Vec3f{0};
        k.velocity = Vec3{0};
        if (length(k.spin) * body.radius * patience <= stillness(status, body))
            k.spin = Vec3{0};
    }
}

} // namespace carom::physics
