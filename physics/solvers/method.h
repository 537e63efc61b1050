#pragma once

#include "physics/motion/step_context.h"
#include "physics/solvers/island.h"

namespace carom::physics {

enum class Method : std::uint8_t {
    direct, ///< Factorised in doubles, with the shapes tested at every substep.
    wide    ///< Iterated in floats, eight constraints at a time.
};

/// What decides an island's method. It is all the island's own, so no other island has any say.
struct Structure {
    std::uint32_t bodies = 0;
    std::uint32_t edges = 0;     ///< Contacts and rigid joints between two of them.
    std::uint32_t contacts = 0;  ///< Pairs that touch, with obstacles too.
    std::uint32_t weight = 0;    ///< What its shape tests cost; see constraint_weight.
    std::uint32_t were_bulk = 0; ///< Bodies that the wide solver had in the last step.
    float least = std::numeric_limits<float>::infinity(), most = 0; ///< Inverse masses.
    bool jointed = false;

    static Structure of(float inverse_mass, bool bulk) {
        return {1, 0, 0, 0, bulk ? 1U : 0U, inverse_mass, inverse_mass};
    }
    void add(const Structure& other);
    /// Whether sweeps alone would fail it: it has joints, or very unequal masses.
    bool stiff() const { return jointed || uneven(); }
    bool uneven() const { return most > 20 * least; }
};

/// An island is solved directly if that takes about linear time, whatever its size. Chains, trees, towers and linkages
/// are; heaps and nets are not. `edges` join its bodies, numbered from zero. An island of the bulk is looked at again
/// only when it is `due`.
Method choose_method(const Structure& island, bool due, std::span<const IndexPair> edges);

inline bool is_due(const WorldState& state) {
    return state.steps % 32 == 0;
}

/// Whether choose_method() would say `wide` whatever the edges, which then need not be listed.
bool surely_wide(const Structure& island, bool due);

/// Of an island that has been listed. Changes the `places` of its bodies.
Method choose_method(StepContext& context, const Island& island);

/// See Island::leniency. It goes to an island with about as many constraints as bodies, or with very unequal masses.
double leniency_of(const WorldState& state, const Island& island, bool uneven);

/// What the direct solver met in an island.
struct Difficulty {
    bool restless;      ///< Contacts kept changing between sticking, slipping and lifting.
    bool indeterminate; ///< Friction left no single answer to converge on.
};

/// Counts a heap as bulk in the next choices, if the direct solver finds no answer for it, or a new one at every
/// substep for long. `first` is whether this is the step's first solve.
void note_difficulty(WorldState& state, const Island& island, const Difficulty& difficulty, bool first);

} // namespace carom::physics
