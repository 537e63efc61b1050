#pragma once

#include "collision/base/prefetch.h"
#include "physics/motion/forcing.h"
#include "physics/motion/trajectory.h"
#include "physics/state/lists.h"
#include "physics/state/world_state.h"

#include <glm/ext/vector_float4.hpp>

namespace carom::physics {

inline constexpr int most_intervals = 128; ///< In a step of the wide solver.

/// Who moves a body during a step.
enum class Role : std::uint8_t {
    obstacle, ///< Static or kinematic.
    asleep,
    flying,  ///< Nothing holds it: it follows its exact parabola from impact to impact.
    grouped, ///< In an island of the direct solver, which is solved again from the instant of any impact on it.
    pending, ///< Its island has just been struck, and waits for the other impacts of that instant.
    bulk     ///< In an island of the wide solver. Impacts only deflect its trajectory.
};

/// What the narrow phase needs of a plain, awake ball, and the islands of any body, in one cache line.
struct alignas(64) Ball {
    Vec3 centre{0};
    Vec3f velocity{0};
    float radius = 0; ///< Zero if the body is anything else, or has pair rules, static friction or a load.
    float travel = 0; ///< m, in its interval.
    float restitution = 0, friction = 0, rolling = 0;
    float inverse_mass = 0;
    bool bulk = false;
    std::uint8_t intervals = 1; ///< Its proxy and its margins serve for one of this many parts of the step.
    bool boxed = false;         ///< It has a MovingBox.
    bool box = false;           ///< Its shape is one.
};

/// An oriented box around a convex body of the bulk, and how it may move in its interval. All lengths are in m.
struct alignas(64) MovingBox {
    Vec3f centre{0}; ///< From the origin of the proxies.
    float swing = 0; ///< The most that its spin moves any of it.
    Vec3f travel{0};
    float reserve = 0; ///< How far it may close on a neighbour that moves with it, and is stopped short.
    Vec3f half{0};
    float pad = 0; ///< For its fall, the solver's doing and rounding.
    glm::vec4 orientation{0, 0, 0, 1};
};

/// The rest of what the narrow phase needs of a body, short of an exact test, in another.
struct alignas(64) Outline {
    Vec3f moved{0};           ///< m, over the last step.
    Vec3f spin{0}, turned{0}; ///< Zero for a ball, which they leave where it is.
    float spin_rate = 0;      ///< rad/s.
    float swing = 0;          ///< m; the most that `turned` moved any of its surface.
    float size = 0, reach = 0;
    TestClass tests = TestClass::primitive;
    Motion motion = Motion::fixed;
    bool round = false, jointed = false, asleep = false, edited = false, landing = false, crowded = false;
    bool supported = false;
    bool usual = false; ///< It has no pair rules and no static friction, so its Ball has all of its material.

    /// In place, since a copy of what has just been written piecemeal stalls the processor.
    void set(const Traits& body, const Kinetics& k, const Status& status, bool is_usual) {
        round = body.round();
        const Vec3f own_spin = round ? Vec3f{0} : Vec3f{k.spin}, own_turn = round ? Vec3f{0} : status.turned;
        moved = status.moved;
        spin = own_spin;
        turned = own_turn;
        spin_rate = length(own_spin);
        swing = static_cast<float>(body.turning_speed(length(own_turn)));
        size = static_cast<float>(body.size);
        reach = static_cast<float>(body.reach);
        tests = body.tests;
        motion = body.motion;
        jointed = body.joints > 0 && body.dynamic();
        asleep = status.asleep;
        edited = status.edited;
        landing = status.landing > 0;
        crowded = status.crowded > 0;
        supported = status.supported;
        usual = is_usual;
    }
    bool dynamic() const { return motion == Motion::dynamic; }
};

/// What a body asks of the wide solver.
struct Demand {
    std::uint8_t for_size = 1, for_speed = 1; ///< Intervals; see intervals.h.
    std::uint8_t refinement = 0;
    std::uint8_t calm = 0;
    bool fresh = false;
    float size = 0; ///< m.
    std::uint8_t landing = 0;
    std::uint8_t for_flight = 1; ///< Intervals that it needs even if it touches nothing.
    bool solid = false;          ///< It may be concave.
};

/// A pair that a solver holds.
struct Constraint {
    IndexPair pair;
    std::uint16_t weight = 0; ///< See constraint_weight.
    std::uint16_t count = 1;  ///< Over one where several have been merged.
    bool caught = false;      ///< It is not at rest, but is left to the wide solver because it meets the bulk.
    bool lasting = true;      ///< It makes one island of the two bodies.
    bool joint = false;
    bool bedded = false; ///< See bed_face.
};

/// What the phases find out about one chunk of bodies. Threads write neighbouring ones at once.
struct alignas(64) ChunkWork {
    std::vector<IndexPair> watched; ///< May collide, and no solver holds them.
    std::vector<Constraint> constraints;
    std::vector<IndexPair> touching; ///< Those of `watched` that are idle contacts.
    std::vector<Index> strays;       ///< The wide solver took them well out of their broad-phase boxes.
    std::vector<Index> nudged;       ///< It took them a little way out.
    /// Every body in it sleeps or stands still, and did in the last step too, so its data here needs no renewing.
    bool idle = false;
    bool obstacles = false; ///< It has a body that is not dynamic.

    int pairs = 0, points = 0, awake = 0, sleepers = 0, active = 0, drowsy = 0, sensors = 0, bulk = 0;
    int deferred = 0;        ///< Overlaps that are left for a later step.
    Index broken = no_index; ///< A body whose state is not finite.

    void clear_lists() {
        clear_and_trim(watched);
        constraints.clear();
        strays.clear();
        nudged.clear();
    }
};

/// What a step needs of a joint to sort it, without reading its long record.
struct JointEdge {
    IndexPair pair; ///< The world is entered as the other body again.
    Index body;     ///< One that is dynamic.
    std::uint32_t slot;
    JointKind kind;
    bool springy; ///< See has_spring.
};

/// A stretch of a body's path that has been replaced by another.
struct Leg {
    Index body;
    double until;
    Kinetics kinetics;
    Trajectory trajectory;
};

/// The working data of a step, shared by its phases. Nothing here outlives the step but the memory.
///
/// Contacts are found and solved in rounds. The first is at time zero, for all bodies. A later one is for the bulk
/// alone, and only for the `selected` bodies: when their interval is over, or their neighbourhood's event budget is.
struct StepContext {
    WorldState& state;
    const ShapeTable& shapes;
    std::unique_ptr<BroadPhase> broad_phase;

    double clock = 0; ///< The world's time at the context's time zero.
    double duration = 0;
    Vec3 origin{0}; ///< Of the proxies.
    StepStatistics statistics;

    double round_start = 0;
    bool later_round = false;
    std::vector<std::uint8_t> selected;
    /// For each body, whether its neighbourhood's event budget is spent. The wide solver then holds every pair of such
    /// bodies that comes near. Empty until that first happens.
    std::vector<std::uint8_t> taken_over;

    /// For each body, the time within the step at which the wide solver will give it a new trajectory, or infinity.
    /// Empty if there is none.
    std::vector<double> interval_ends;

    std::vector<Trajectory> trajectories;
    std::vector<Role> roles;
    std::vector<std::uint8_t> lasting_bulk; ///< Whether the body is to count as bulk in the next step.
    std::vector<Proxy> proxies;
    std::vector<Ball> balls;
    std::vector<Outline> outlines; ///< Not kept for the plain balls, which seldom need theirs.
    std::vector<MovingBox> moving_boxes;
    std::vector<Demand> demands;
    std::vector<Kinetics> starts;
    std::vector<std::uint32_t> places; ///< Of each body in its island, while that is being worked on.
    std::vector<ChunkWork> work;
    std::vector<Impact> impacts; ///< Of the whole step.
    /// (body, joint slot) for each dynamic end of each joint, sorted.
    std::vector<IndexPair> joint_ends;
    std::vector<JointEdge> joint_edges;   ///< Of the joints that have a dynamic end, in the order of those.
    std::vector<std::uint32_t> breakable; ///< The slots of those that can break.
    std::vector<JointBreak> breaks;       ///< Of the whole step.
    Forcing forcing;
    Accounts accounts;    ///< Of the whole step, if the settings ask for them.
    bool sensing = false; ///< There are sensors, so `legs` are kept.
    std::vector<Leg> legs;
    std::vector<std::pair<Index, Kinetics>> stalled; ///< Kinematic bodies that wait, with the motion they were given.

    Index chunks() const { return static_cast<Index>(work.size()); }
    Index chunk_begin(std::size_t chunk) const { return static_cast<Index>(chunk) * chunk_size; }
    Index chunk_end(std::size_t chunk) const { return std::min(state.count(), chunk_begin(chunk + 1)); }
    bool in_round(Index i) const { return !later_round || selected[i] != 0; }
    bool is_taken_over(Index i) const { return !taken_over.empty() && taken_over[i] != 0; }
    double interval_end(Index i) const { return interval_ends.empty() ? infinity : interval_ends[i]; }

    /// s that this round covers for bodies that take a step in so many intervals.
    double interval(int intervals) const {
        const double left = duration - round_start;
        return intervals == 1 ? left : left / std::max(1.0, std::ceil(left / duration * intervals - 1e-6));
    }

    /// A pass over the bodies uses more arrays at once than the processor follows unaided, so it asks for this one's.
    /// The next chunk may be another thread's.
    Index ahead_of(Index i) const { return std::min({i + 12, i | (chunk_size - 1), state.count() - 1}); }
    /// Sends for what is needed to follow a body's trajectory.
    void prefetch_trajectory(Index i) const {
        prefetch(state.traits[i].radius);
        prefetch(state.traits[i].shape);
        prefetch(state.kinetics[i]);
        prefetch(trajectories[i]);
    }

    Kinetics at(Index i, double time) const { return trajectories[i].follow(state.traits[i], state.kinetics[i], time); }
    /// Moves the start of a body's trajectory up to `time`, where it has the kinetics `k`.
    void restart(Index i, double time, const Kinetics& k) {
        if (sensing && time > trajectories[i].start)
            legs.push_back({i, time, state.kinetics[i], trajectories[i]});
        state.kinetics[i] = k;
        trajectories[i].start = time;
    }
    void bring_to(Index i, double time) { restart(i, time, at(i, time)); }
    void set_flying(Index i, double time) {
        roles[i] = Role::flying;
        trajectories[i] =
            Trajectory::flight(state.traits[i], state.free_acceleration(i), state.load_of(i).torque, time);
    }
    /// Halts a kinematic body for the rest of the step.
    void stall(Index i, double time) {
        bring_to(i, time);
        stalled.emplace_back(i, state.kinetics[i]);
        state.kinetics[i].velocity = state.kinetics[i].spin = Vec3{0};
        balls[i].velocity = outlines[i].spin = Vec3f{0};
        balls[i].travel = outlines[i].spin_rate = 0;
    }
    std::span<const IndexPair> joints_of(Index i) const { return run_of(joint_ends, i, &IndexPair::a); }
};

} // namespace carom::physics
