#pragma once

#include "collision/base/prefetch.h"
#include "physics/motion/course.h"
#include "physics/state/lists.h"
#include "physics/state/world_state.h"

namespace carom {

/// Who moves a body during a step.
enum class Role : std::uint8_t {
    obstacle, ///< Static or kinematic.
    asleep,
    flying,  ///< Nothing holds it: it follows its exact parabola from impact to impact.
    grouped, ///< In a small island, which is solved again from the instant of any impact on it.
    pending, ///< Its island has just been struck, and waits for the other impacts of that instant.
    bulk     ///< In a large island, which the wide solver moves once a step. Impacts only deflect its course.
};

/// What the narrow phase needs of a plain, awake ball, and the islands of any body, in one cache line.
struct alignas(64) Ball {
    Vec3 centre{0};
    Vec3f velocity{0};
    float radius = 0; ///< Zero if the body is anything else, or has pair rules.
    float travel = 0; ///< m, in this stage.
    float restitution = 0, friction = 0, rolling = 0;
    float inverse_mass = 0;
    bool bulk = false;
};

/// A pair that a solver holds.
struct Bond {
    IndexPair pair;
    std::uint32_t weight : 30 = 1; ///< What it costs the exact solver.
    bool caught : 1 = false;       ///< It is not at rest, but is left to the wide solver because it meets the bulk.
    bool lasting : 1 = true;       ///< It makes one island of the two bodies.
};

/// What the phases find out about one chunk of bodies. Threads write neighbouring ones at once.
struct alignas(64) ChunkWork {
    std::vector<IndexPair> watched; ///< May collide, and no solver holds them. The impacts drop those that cannot.
    std::vector<Bond> bonds;
    std::vector<Index> strays; ///< The wide solver took them well out of their broad-phase boxes.
    /// Every body in it sleeps or stands still, and did in the last stage too, so its stage data needs no renewing.
    bool idle = false;

    int pairs = 0, points = 0, awake = 0, sleepers = 0, active = 0, fresh = 0, drowsy = 0;
};

/// The working data of a step, shared by its phases. Nothing here outlives the step but the memory.
struct Stage {
    WorldState& state;
    const ShapeTable& shapes;
    std::unique_ptr<BroadPhase> broad_phase;

    double clock = 0; ///< The world's time at the stage's time zero.
    double duration = 0;
    double piece = 0;        ///< s. The stage is one of these, or what the event budget left of one.
    bool takeover = false;   ///< The event budget is spent: the wide solver holds every pair that comes near.
    bool budget_hit = false; ///< In any part of the step.
    Vec3 origin{0};          ///< Of the proxies.

    std::vector<Course> courses;
    std::vector<Role> roles;
    std::vector<std::uint8_t> lasting_bulk; ///< Whether the body is to count as bulk in the next step.
    std::vector<Proxy> proxies;
    std::vector<Ball> balls;
    std::vector<Kinetics> starts;
    std::vector<Index> ring; ///< The next body of the same small island, round in a circle.
    std::vector<ChunkWork> work;
    std::vector<Impact> impacts; ///< Of the whole step.
    /// (body, joint slot) for each dynamic end of each joint, sorted.
    std::vector<IndexPair> joint_ends;

    Index chunks() const { return static_cast<Index>(work.size()); }
    Index chunk_begin(std::size_t chunk) const { return static_cast<Index>(chunk) * chunk_size; }
    Index chunk_end(std::size_t chunk) const { return std::min(state.count(), chunk_begin(chunk + 1)); }

    /// A pass over the bodies uses more arrays at once than the processor follows unaided, so it asks for this one's.
    Index ahead_of(Index i) const { return std::min(i + 12, state.count() - 1); }
    /// Sends for what is needed to follow a body's course.
    void prefetch_course(Index i) const {
        prefetch(state.traits[i].radius);
        prefetch(state.traits[i].shape);
        prefetch(state.kinetics[i]);
        prefetch(courses[i]);
    }

    Kinetics at(Index i, double time) const { return courses[i].follow(state.traits[i], state.kinetics[i], time); }
    /// Moves the start of a body's course up to `time`.
    void bring_to(Index i, double time) {
        courses[i].advance(state.traits[i], state.kinetics[i], time);
        courses[i].start = time;
    }
    void set_flying(Index i, double time) {
        roles[i] = Role::flying;
        ring[i] = i;
        courses[i] = Course::flight(state.traits[i], state.free_acceleration(i), state.load_of(i).torque, time);
    }
    std::span<const IndexPair> joints_of(Index i) const { return run_of(joint_ends, i, &IndexPair::a); }
};

} // namespace carom
