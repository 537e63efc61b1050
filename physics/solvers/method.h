#pragma once

#include "physics/constraints/contact_law.h"
#include "physics/motion/step_context.h"
#include "physics/solvers/island.h"

// Every rule for which solver gets an island is here. The phases describe an island, or what happened to it, and follow
// the answer. All that is described is the island's own, so no other island has any say.
namespace carom::physics {

enum class Method : std::uint8_t {
    direct, ///< Factorised in doubles, with the shapes tested at every substep.
    guest,  ///< It would be direct, but is about to meet the bulk, and is solved with it for this round.
    wide    ///< Iterated in floats, eight constraints at a time.
};

struct Structure {
    std::uint32_t bodies = 0;
    std::uint32_t edges = 0;     ///< Contacts and rigid joints between two of them.
    std::uint32_t contacts = 0;  ///< Pairs that touch, with obstacles too.
    std::uint32_t weight = 0;    ///< What its shape tests cost; see constraint_weight.
    std::uint32_t were_bulk = 0; ///< Bodies that the wide solver had in the last step.
    float least = std::numeric_limits<float>::infinity(), most = 0; ///< Inverse masses.
    bool jointed = false;
    bool meets_bulk = false;
    bool bedded = false; ///< Some face of it lies on a much larger round body.

    static Structure of(float inverse_mass, bool bulk, bool meets_bulk = false) {
        return {1, 0, 0, 0, bulk ? 1U : 0U, inverse_mass, inverse_mass, false, meets_bulk};
    }
    void add(const Structure& other);
    /// Whether sweeps alone would fail it: it has joints, or very unequal masses.
    bool stiff() const { return jointed || uneven(); }
    bool uneven() const { return most > 20 * least; }
};

/// An island is solved directly if that takes about linear time, whatever its size. Chains, trees, towers and linkages
/// are; heaps and nets are not. Changes the `places` of its bodies.
Method choose_method(StepContext& context, const Island& island, bool meets_bulk);

/// What choose_method() would say, where the counts are enough to tell. The island then need not be listed.
std::optional<Method> evident_method(const WorldState& state, const Structure& island);

/// The wide solver takes an interval's impacts together. Bouncier ones than this would lose too much energy so.
inline constexpr double most_lumped_restitution = 0.7;

/// Work on impacts taken one at a time, in impacts of two balls.
struct ImpactWork {
    double lossy = 0;
    /// No series of these is endless unless something is being crushed, and only taking them singly is right.
    double elastic = 0;
    double solving = 0;  ///< Of solving an island again, after an impact that lost energy.
    int solid_tests = 0; ///< Looks at two solids, likewise, by solid_test_weight. Each takes very long.
    int jostles = 0;     ///< See note_jostling.

    ImpactWork& operator+=(const ImpactWork& other);
    bool exceeds(const ImpactWork& allowance) const;
};

/// What a neighbourhood may spend in a step before the wide solver takes it over. `bodies` are in order, and `edges`
/// join their places. It is `grounded` if any is near an obstacle.
ImpactWork allowance_for(const StepContext& context, std::span<const Index> bodies, std::span<const IndexPair> edges,
                         bool grounded);

/// The least of that for so many bodies.
ImpactWork least_allowance(std::uint32_t bodies);

/// m beyond its swept box, within which others that have such a margin are of a body's neighbourhood.
double neighbourhood_margin(const StepContext& context, Index body);

/// See Island::leniency. It goes to an island with about as many constraints as bodies, or with very unequal masses.
double leniency_of(const WorldState& state, const Island& island, bool uneven);

/// Whether a pair is left wholly to the wide solver until its next round, so that no impact of it is looked for.
bool passes_no_impacts(const StepContext& context, const IndexPair& pair);

/// Whether it is a concave solid whose heap is landing. Those near each other keep in step, in short intervals.
inline bool is_landing_solid(const StepContext& context, Index body) {
    return is_freeform(context.state.traits[body]) &&
           (context.state.status[body].landing > 0 || context.is_taken_over(body));
}

/// m/s; the speed by which a solid or a jointed body of the bulk gets its intervals.
inline double pace_of(const Traits& body, const Kinetics& k) {
    return length(k.velocity) + (is_freeform(body) ? body.turning_speed(length(k.spin)) : 0);
}

/// Whether an impact at this time of the step calls for a new round, for a neighbourhood of landing solids or chains.
/// It may have flung one too fast for its interval, or show that two solids are out of step.
bool outruns_heap(const StepContext& context, const IndexPair& pair, double time);
/// The same for a link of the bulk that an impact has left spinning, whose joints would open before its interval ends.
bool is_wrenched(const StepContext& context, Index body, double time);

// What a step leaves for the next choice.

/// Of an impact that lost energy. Returns whether it leaves the two tumbling against each other.
bool note_jostling(WorldState& state, const IndexPair& pair);
/// These have spent their neighbourhood's event budget. If some were jostling, all that may tumble land with them.
void note_takeover(WorldState& state, std::span<const Index> bodies);

/// What the direct solver met in an island.
struct Difficulty {
    bool restless;      ///< Contacts kept changing between sticking, slipping and lifting.
    bool indeterminate; ///< Friction left no single answer to converge on.
};

/// Counts a heap as bulk in the next choices, if the direct solver finds no answer for it, or a new one at every
/// substep for long. `first` is whether this is the step's first solve.
void note_difficulty(WorldState& state, const Island& island, const Difficulty& difficulty, bool first);

/// The next Status::landing of a heap whose bodies cover this share of their size in an interval, on average.
std::uint8_t landing_after(std::uint8_t landing, float travel);

/// Sets whether a dynamic body counts as bulk in the next step. Impacts changed its trajectory `changes` times.
void note_step(StepContext& context, Index body, std::uint32_t changes);

} // namespace carom::physics
