#pragma once

#include "collision/base/prefetch.h"
#include "physics/state/contact_cache.h"
#include "physics/state/contact_memory.h"
#include "physics/state/lists.h"

#include <carom/world.h>

#include <algorithm>
#include <unordered_map>

namespace carom::physics {

/// Hands out ids, and keeps a record for each.
template <class Key, class Record>
class Slots {
public:
    struct Slot {
        Record record{};
        std::uint32_t generation = 1;
        bool used = false;
    };

    Key add() {
        if (vacant_.empty()) {
            vacant_.push_back(static_cast<std::uint32_t>(slots_.size()));
            slots_.emplace_back();
        }
        const std::uint32_t slot = vacant_.back();
        vacant_.pop_back();
        slots_[slot].used = true;
        return id(slot);
    }
    void remove(std::uint32_t slot) {
        slots_[slot] = {{}, slots_[slot].generation + 1, false};
        vacant_.push_back(slot);
    }
    bool contains(Key key) const {
        return key.slot < slots_.size() && slots_[key.slot].used && slots_[key.slot].generation == key.generation;
    }
    bool used(std::uint32_t slot) const { return slots_[slot].used; }
    Key id(std::uint32_t slot) const { return {slot, slots_[slot].generation}; }
    void prefetch_id(std::uint32_t slot) const { prefetch(slots_[slot].generation); }
    bool empty() const { return vacant_.size() == slots_.size(); }
    std::uint32_t size() const { return static_cast<std::uint32_t>(slots_.size()); }
    Record& operator[](std::uint32_t slot) { return slots_[slot].record; }
    const Record& operator[](std::uint32_t slot) const { return slots_[slot].record; }

private:
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> vacant_;
};

class WettedShape;

/// The part of a body that only forces read in a step.
struct BodyRecord {
    Index index = no_index;
    ShapePtr shape;
    double density = 0;
    std::optional<double> given_mass;
    double mass = 0;
    Vec3 inertia{0};
    double linear_drag = 0, charge = 0;
    std::optional<double> drag_coefficient;
    std::shared_ptr<const WettedShape> wetted; ///< Of a dynamic body, while the world has fluids.

    bool sensitive() const { return linear_drag != 0 || charge != 0; }
};

struct JointRecord {
    static constexpr std::size_t most_rows = 11;
    std::array<double, most_rows> forces{}; ///< Of its rows, at the end of the last step.
    float substep = 0;                      ///< s, with which the wide solver found them; otherwise zero.
    JointDef definition;
    /// rad; recent ones, of a hinge that counts whole turns or of the two joints of a gear.
    std::array<double, 2> angles{};
    double phase = 0;                                      ///< Gear: the second position less `ratio` times the first.
    double keep_off = 0;                                   ///< m; how near a pulley's anchors may come to its wheels.
    std::shared_ptr<const std::array<JointDef, 2>> geared; ///< A gear's copy of its joints.
};

struct PairRule {
    MaterialOverride material;
    int parting_joints = 0; ///< How many joints keep the pair from colliding.
};

inline Load& operator+=(Load& sum, const Load& load) {
    sum.force += load.force;
    sum.torque += load.torque;
    return sum;
}

inline Accounts& operator+=(Accounts& sum, const Accounts& more) {
    for (const auto entry : {&Accounts::motors, &Accounts::applied, &Accounts::drivers, &Accounts::edits,
                             &Accounts::friction, &Accounts::drag, &Accounts::impacts, &Accounts::error})
        sum.*entry += more.*entry;
    return sum;
}

/// Everything that decides a world's future. A snapshot is a copy of it.
struct WorldState {
    WorldSettings settings;
    Vec3 gravity{0};           ///< As far as bodies are free to follow it.
    Vec3 up{0, 1, 0};          ///< Along which the fluids' levels are measured.
    std::vector<Fluid> layers; ///< The fluids, from the top down.
    double time = 0;
    double time_error = 0; ///< What the sum of the steps has lost to rounding.
    std::uint64_t steps = 0;

    Slots<BodyId, BodyRecord> records;
    std::vector<Kinetics> kinetics;
    std::vector<Traits> traits;
    std::vector<Status> status;
    std::vector<Load> applied;      ///< By slot and only as long as needed: from outside, for the next step.
    std::vector<Load> loads;        ///< During a step, if there are any: all but gravity, as it is expected halfway.
    std::vector<Load> waking_loads; ///< By slot: what does not depend on speed, when the body was last awake and still.
    Slots<ForceId, ForceDef> forces;
    Index sensitive = 0; ///< How many bodies are.
    std::vector<ContactChunk> contacts;
    ContactMemory memory;
    Slots<JointId, JointRecord> joints;
    int gears = 0;                                          ///< How many of them are.
    std::unordered_map<std::uint64_t, PairRule> pair_rules; ///< By pair_key() of the slots.
    std::vector<IndexPair> sensed; ///< The slots of each sensor and of a body that touches it, sorted.

    Index sorted_count = 0;   ///< The bodies after these were added since the last sort.
    double sorted_spread = 0; ///< What spread() gave just after it.
    bool edited = false;      ///< Some body's status says so.
    bool removed = false;     ///< The dense arrays still hold a removed body.
    bool dormant = false;     ///< Nothing was awake or moving in the last step.
    std::uint32_t last_island = 0;

    Accounts accounts;
    std::optional<double> counted_energy; ///< J, when the accounts were last brought up to date.

    Index count() const { return static_cast<Index>(traits.size()); }
    Index index_of(BodyId id) const { return id ? records[id.slot].index : no_index; }
    BodyId id_of(Index index) const { return records.id(traits[index].slot); }
    Load load_of(Index index) const { return loads.empty() ? Load{} : loads[index]; }
    Load applied_to(Index index) const {
        return traits[index].slot < applied.size() ? applied[traits[index].slot] : Load{};
    }
    /// The acceleration of a dynamic body that nothing holds.
    Vec3 free_acceleration(Index index) const {
        return loads.empty() ? gravity : gravity + loads[index].force * traits[index].inverse_mass;
    }
    /// m/s^2, the greater of a pair's free accelerations.
    double pull(const IndexPair& pair) const {
        const auto of = [&](Index i) { return traits[i].dynamic() ? length_squared(free_acceleration(i)) : 0; };
        return std::sqrt(std::max(of(pair.a), of(pair.b)));
    }
    /// The chunk that has a pair's manifolds, and those.
    const ContactChunk& cache_of(const IndexPair& pair) const { return contacts[pair.a / chunk_size]; }
    ContactChunk& cache_of(const IndexPair& pair) { return contacts[pair.a / chunk_size]; }
    std::span<Manifold> manifolds_of(const IndexPair& pair) {
        return run_of(cache_of(pair).manifolds, pair, &Manifold::pair);
    }
    std::span<const Manifold> manifolds_of(const IndexPair& pair) const {
        return run_of(cache_of(pair).manifolds, pair, &Manifold::pair);
    }
    /// Whether anything but gravity, gravitation and `applied` may act.
    bool has_own_forces() const { return sensitive > 0 || !layers.empty() || !forces.empty(); }
    /// The same, or gravitation.
    bool forced() const { return has_own_forces() || settings.gravitational_constant != 0; }
    /// Whether a slot has a joint that is not broken.
    bool holds(std::uint32_t joint) const { return joints.used(joint) && !joints[joint].definition.broken; }
};

inline IndexPair ordered(std::uint32_t a, std::uint32_t b) {
    return {std::min(a, b), std::max(a, b)};
}

/// The same number for both orders.
inline std::uint64_t pair_key(std::uint32_t a, std::uint32_t b) {
    return std::uint64_t{std::min(a, b)} << 32U | std::max(a, b);
}

} // namespace carom::physics
