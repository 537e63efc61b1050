#include "physics/solvers/islands.h"

#include "collision/base/disjoint_sets.h"
#include "collision/base/parallel.h"
#include "physics/constraints/contact_law.h"
#include "physics/constraints/joint_rows.h"

#include <utility>

namespace carom::physics {
namespace {

/// Following this many constraints between chunks one by one takes no longer than having the threads merge them first.
constexpr std::size_t few_crossing_constraints = 300;

} // namespace

void Heap::add(const Heap& other) {
    bodies += other.bodies;
    fresh += other.fresh;
    for_size += other.for_size;
    for_speed = std::max(for_speed, other.for_speed);
    for_forces = std::max(for_forces, other.for_forces);
    intervals = std::max(intervals, other.intervals);
    refinement += other.refinement;
    calm += other.calm;
    landing = std::max(landing, other.landing);

    size = std::min(size, other.size);
    travel = std::max(travel, other.travel);
    summed_travel += other.summed_travel;
}

void Islands::Tally::add(const Tally& other) {
    structure.add(other.structure);
    heap.add(other.heap);
}

void Islands::resize(const StepContext& context) {
    parent_.resize(context.state.count());
    tallies_.resize(context.state.count());
    heap_of.resize(context.state.count());
    crossing_.resize(context.chunks());
    passing_.resize(context.chunks());
    fragments_.resize(context.chunks());
}

void Islands::join(const StepContext& context, const Constraint& constraint) {
    const auto [a, b] = constraint.pair;
    const bool free_a = context.roles[a] != Role::obstacle, free_b = context.roles[b] != Role::obstacle;
    Tally &first = tallies_[free_a ? a : b], &second = tallies_[free_b ? b : a];
    first.structure.weight += constraint.weight;
    first.structure.contacts += constraint.joint ? 0 : constraint.count;
    first.constrained = second.constrained = true;
    first.structure.bedded = first.structure.bedded || constraint.bedded;
    if (constraint.caught)
        first.structure.meets_bulk = second.structure.meets_bulk = true;
    if (free_a && free_b && constraint.lasting) {
        first.structure.edges += constraint.count;
        merge(a, b);
    }
}

void Islands::join_within(const StepContext& context, std::size_t chunk) {
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
        heap_of[i] = no_index;
        tallies_[i].constrained = false;
        if (!context.in_round(i))
            continue;
        parent_[i] = i;
        const Ball& body = context.balls[i];
        const Demand& demand = context.demands[i];
        // One whose forces vary is an island even by itself.
        // A body whose proxy does not reach to the end of the step must not be left to fly.
        const bool caught = context.later_round || body.intervals > 1;
        tallies_[i] = {Structure::of(body.inverse_mass, body.bulk, caught),
                       {1, demand.fresh ? 1U : 0U, demand.for_size, demand.for_speed, body.intervals, 1,
                        demand.refinement, demand.calm, demand.size, body.travel, body.travel, demand.for_forces,
                        demand.landing},
                       caught || (context.forcing.varies(i) && context.roles[i] != Role::asleep)};
    }
    crossing_[chunk].clear();
    passing_[chunk].clear();
    for (const Constraint& constraint : context.work[chunk].constraints) {
        if (constraint.pair.b < context.chunk_end(chunk) || context.roles[constraint.pair.b] == Role::obstacle) {
            join(context, constraint);
            if (!constraint.lasting && context.roles[constraint.pair.b] != Role::obstacle)
                passing_[chunk].push_back(constraint.pair);
        } else {
            crossing_[chunk].push_back(constraint);
        }
    }
    // A root comes before its fragment's other bodies, and so does a parent before its children.
    fragments_[chunk].clear();
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
        if (!tallies_[i].constrained)
            continue;
        if (const Index top = parent_[i] = parent_[parent_[i]]; top != i)
            tallies_[top].add(tallies_[i]);
        else
            fragments_[chunk].push_back(i);
    }
    std::erase_if(passing_[chunk], [&](const IndexPair& pair) { return parent_[pair.a] == parent_[pair.b]; });
}

/// Follows a constraint after join_within(), when only the first body of a fragment keeps a tally.
void Islands::join_fragments(const StepContext& context, Constraint constraint) {
    for (Index* body : {&constraint.pair.a, &constraint.pair.b}) {
        if (context.roles[*body] == Role::obstacle)
            continue;
        if (!std::exchange(tallies_[*body].constrained, true))
            fragments_[*body / chunk_size].push_back(*body);
        *body = parent_[*body];
    }
    join(context, constraint);
}

/// Most of a chunk's crossing constraints join the same few fragments, and can be followed as one.
void Islands::merge_crossing(std::size_t chunk) {
    constexpr std::size_t remembered = 16;
    constexpr unsigned most_merged = 1000; // So that the sums fit.
    std::vector<Constraint>& constraints = crossing_[chunk];
    std::size_t kept = 0;
    for (Constraint constraint : constraints) {
        constraint.pair = {parent_[constraint.pair.a], parent_[constraint.pair.b]};
        std::size_t k = kept - std::min(kept, remembered);
        while (k < kept && (constraints[k].pair != constraint.pair || constraints[k].lasting != constraint.lasting ||
                            constraints[k].count == most_merged))
            ++k;
        if (k == kept) {
            constraints[kept++] = constraint;
        } else {
            constraints[k].weight += constraint.weight;
            constraints[k].count += 1;
            constraints[k].bedded = constraints[k].bedded || constraint.bedded;
            constraints[k].caught = constraints[k].caught || constraint.caught;
        }
    }
    constraints.resize(kept);
}

void Islands::join_joints(const StepContext& context) {
    for (const JointEdge& joint : context.joint_edges)
        if (context.roles[joint.body] != Role::asleep && context.in_round(joint.body)) {
            const bool edge = joint.pair.a != joint.pair.b && is_rigid(joint.kind);
            join_fragments(context, {joint.pair, 0, edge, false, true, true});
            tallies_[parent_[joint.body]].structure.jointed = true;
        }
    const auto takes_part = [&](Index body) {
        return context.roles[body] != Role::asleep && context.roles[body] != Role::obstacle && context.in_round(body);
    };
    for (const Coupling& coupling : context.forcing.couplings)
        if (coupling.body < coupling.other && !coupling.one_way && takes_part(coupling.body) &&
            takes_part(coupling.other))
            join_fragments(context, {{coupling.body, coupling.other}, 0, 0, false, true, true});
}

void Islands::sum_fragments() {
    roots_.clear();
    for (const std::vector<Index>& fragments : fragments_)
        for (const Index fragment : fragments) {
            if (const Index top = parent_[fragment] = root(fragment); top != fragment)
                tallies_[top].add(tallies_[fragment]);
            else
                roots_.push_back(fragment);
        }
    std::ranges::sort(roots_);
}

/// Lists the bodies, pairs and joints of each island that has a place.
void Islands::list_candidates(const StepContext& context) {
    const auto island_of = [&](Index body) {
        const std::uint32_t place = tallies_[body].constrained ? tallies_[root(body)].place : no_index;
        return place == no_index ? nullptr : &listed_[place];
    };
    for (Index chunk = 0; chunk < context.chunks(); ++chunk) {
        bool any = false;
        for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
            Island* island = island_of(i);
            if (island)
                island->bodies.push_back(i);
            any = any || island || context.roles[i] == Role::obstacle;
        }
        for (std::size_t k = 0; k < context.work[chunk].constraints.size() && any; ++k) {
            const Constraint& constraint = context.work[chunk].constraints[k];
            const auto [a, b] = constraint.pair;
            if (Island* island = island_of(context.roles[a] == Role::obstacle ? b : a); island && constraint.lasting)
                island->pairs.push_back({constraint.pair, *pair_material(context.state, a, b)});
        }
    }
    for (const JointEdge& joint : context.joint_edges)
        if (Island* island = island_of(joint.body))
            island->joints.push_back(joint.slot);
}

void Islands::decide(StepContext& context) {
    const WorldState& state = context.state;
    listed_.clear();
    for (const Index top : roots_) {
        Tally& island = tallies_[top];
        if (const auto method = evident_method(state, island.structure)) {
            island.method = *method;
        } else {
            island.place = static_cast<std::uint32_t>(listed_.size());
            listed_.emplace_back();
        }
    }
    if (listed_.empty())
        return;
    list_candidates(context);
    for (const Index top : roots_)
        if (Tally& island = tallies_[top]; island.place != no_index)
            island.method = choose_method(context, listed_[island.place], island.structure.meets_bulk);

    // An idle contact within an island costs the solver less than it would the impacts.
    for (const ChunkWork& work : context.work)
        for (const auto [a, b] : work.touching)
            if (const Index top = root(a); !context.later_round && top == root(b) && tallies_[top].place != no_index)
                listed_[tallies_[top].place].pairs.push_back({{a, b}, *pair_material(state, a, b)});
    for (const Index top : roots_)
        if (const Tally& island = tallies_[top]; island.method == Method::direct)
            direct.push_back(std::move(listed_[island.place]));
}

/// Islands that are about to meet are not one, but the wide solver holds the pairs between them.
void Islands::form_heaps(const StepContext& context) {
    heaps.clear();
    std::vector<Index> tops;
    for (const Index top : roots_) {
        Tally& island = tallies_[top];
        island.place = island.method != Method::direct ? static_cast<std::uint32_t>(tops.size()) : no_index;
        if (island.place != no_index)
            tops.push_back(top);
    }
    DisjointSets sets(tops.size());
    const auto meet = [&](const IndexPair& pair) {
        if (context.roles[pair.a] != Role::obstacle)
            sets.join(tallies_[root(pair.a)].place, tallies_[root(pair.b)].place);
    };
    for (Index chunk = 0; chunk < context.chunks(); ++chunk) {
        std::ranges::for_each(passing_[chunk], meet);
        for (const Constraint& constraint : crossing_[chunk])
            if (!constraint.lasting)
                meet(constraint.pair);
    }
    for (std::uint32_t k = 0; k < tops.size(); ++k) {
        Tally& island = tallies_[tops[k]];
        if (const std::uint32_t first = sets.find(k); first != k) {
            island.place = tallies_[tops[first]].place;
        } else {
            island.place = static_cast<std::uint32_t>(heaps.size());
            heaps.emplace_back();
        }
        Heap& heap = heaps[island.place];
        heap.add(island.heap);
        heap.touching = heap.touching || island.structure.contacts > 0;
        heap.least = std::min(heap.least, island.structure.least);
        heap.most = std::max(heap.most, island.structure.most);
        heap.solids = heap.solids || island.structure.weight > 0;
        heap.uneven = heap.uneven || island.structure.uneven();
    }
    for (Heap& heap : heaps) {
        const auto mean = [&](std::uint32_t sum) {
            return static_cast<std::uint8_t>((sum + heap.bodies / 2) / heap.bodies);
        };
        const std::uint8_t for_size = mean(heap.for_size);
        heap.refinement = mean(heap.refinement);
        heap.calm = mean(heap.calm);
        heap.next_intervals =
            std::max(heap.for_forces, heap.touching ? std::max(for_size, heap.for_speed) : heap.for_forces);
        heap.intervals = std::max(heap.intervals, heap.next_intervals);
    }
}

void Islands::assign(StepContext& context) {
    std::size_t crossing = 0;
    for (const std::vector<Constraint>& constraints : crossing_)
        crossing += constraints.size();
    if (crossing > few_crossing_constraints)
        parallel_for(context.chunks(), [&](std::size_t chunk) { merge_crossing(chunk); });
    for (const std::vector<Constraint>& constraints : crossing_)
        for (const Constraint& constraint : constraints)
            join_fragments(context, constraint);
    join_joints(context);
    sum_fragments();
    if (!context.later_round)
        direct.clear();
    decide(context);
    form_heaps(context);

    if (roots_.empty())
        return;

    parallel_for(context.chunks(), [&](std::size_t chunk) {
        for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i)
            if (tallies_[i].constrained) {
                // Other threads read the fragments' parents, which are right already and must not be written.
                if (const Index top = parent_[parent_[i]]; top != parent_[i])
                    parent_[i] = top;
                const Tally& island = tallies_[parent_[i]];
                heap_of[i] = island.place;
                context.roles[i] = island.place == no_index ? Role::grouped : Role::bulk;
                context.lasting_bulk[i] = island.method == Method::wide ? 1 : 0;
                context.state.status[i].supported = true;
            }
    });
}

} // namespace carom::physics
