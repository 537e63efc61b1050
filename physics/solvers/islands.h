#pragma once

#include "physics/solvers/method.h"

namespace carom::physics {

/// Islands of the wide solver that meet, and so must be solved together, with what their bodies ask of it.
struct Heap {
    std::uint32_t bodies = 0, fresh = 0;
    std::uint32_t for_size = 0;                     ///< Intervals, summed over the bodies.
    std::uint8_t for_speed = 1;                     ///< Intervals, the most.
    std::uint8_t intervals = 1, next_intervals = 1; ///< Of this step, and those that the next should expect.
    /// Summed over the bodies while the heap is formed, and then their means. A stray that comes from a hard landing
    /// has no say in a large heap's substeps, unless it gives that an error too.
    std::uint32_t refinement = 0, calm = 0;

    float size = Proxy::far, travel = 0; ///< m; the least, and the greatest in an interval.
    float summed_travel = 0;
    std::uint8_t for_flight = 1;        ///< Intervals, the most.
    std::uint8_t landing = 0;           ///< See Status::landing.
    bool solids = false;                ///< Some of its bodies may be concave.
    bool touching = false;              ///< It has contacts, and not only joints.
    float least = Proxy::far, most = 0; ///< Inverse masses.
    bool uneven = false;                ///< Its masses are very unequal.
    bool squeezed = false;              ///< It is between a kinematic body and another obstacle, or a joint.

    void add(const Heap& other);
};

/// Joins the bodies of a round into islands along their constraints, and gives each island to one of the two solvers.
class Islands {
public:
    void resize(const StepContext& context);
    /// Follows the constraints that stay within one chunk. Chunks may run at once.
    void join_within(const StepContext& context, std::size_t chunk);
    /// Follows the other constraints and the joints, and then sets the bodies' roles and the lists below.
    void assign(StepContext& context);

    /// A body that stands for the whole island.
    Index root(Index body) {
        while (parent_[body] != body)
            body = parent_[body] = parent_[parent_[body]];
        return body;
    }
    /// Makes one of two islands, once they have been assigned.
    void merge(Index a, Index b) {
        const auto [low, high] = ordered(root(a), root(b));
        parent_[high] = low;
    }

    std::vector<Island> direct; ///< Of the first round.
    std::vector<Heap> heaps;
    std::vector<Aabb> boxes;            ///< For each heap, about its bodies' centres.
    std::vector<std::uint32_t> heap_of; ///< For each body, its heap or no_index.

private:
    /// Of one body at first, then of the fragment of an island that lies in one chunk, and at a root of the island.
    struct Tally {
        Structure structure;
        Heap heap;
        bool constrained = false;
        Method method = Method::direct;
        std::uint32_t place = no_index; ///< In `listed_`, and later in `heaps`.

        void add(const Tally& other);
    };

    /// What the thread that has a chunk tells the one that joins them all, which then needs none of its other data.
    struct alignas(64) Chunk {
        std::vector<Constraint> crossing; ///< Its constraints to dynamic bodies of other chunks.
        std::vector<IndexPair> passing;   ///< Pairs of its fragments with constraints that do not last.
        std::vector<Index> fragments;     ///< The first body of each.
        /// What belongs to the islands in `listed_`, with their places.
        std::vector<std::pair<std::uint32_t, Index>> bodies;
        std::vector<std::pair<std::uint32_t, ContactPair>> pairs;
        std::vector<std::pair<std::uint32_t, Aabb>> boxes; ///< Parts of `boxes`.
    };

    void join(const StepContext& context, const Constraint& constraint);
    void join_fragments(const StepContext& context, Constraint constraint);
    void merge_crossing(std::size_t chunk);
    void join_joints(const StepContext& context);
    void sum_fragments();
    std::uint32_t place_of(Index body) const;
    void list_candidates(const StepContext& context);
    void decide(StepContext& context);
    void form_heaps(const StepContext& context);
    void set_roles(StepContext& context, std::size_t chunk);

    std::vector<Index> parent_;
    std::vector<Tally> tallies_;
    std::vector<Chunk> chunks_;
    std::vector<Index> roots_;

    std::vector<Island> listed_; ///< The islands that may be for the direct solver.
};

} // namespace carom::physics
