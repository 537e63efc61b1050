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
    for_flight = std::max(for_flight, other.for_flight);
    intervals = std::max(intervals, other.intervals);
    refinement += other.refinement;
    calm += other.calm;
    landing = std::max(landing, other.landing);
    solids = solids || other.solids;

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
    chunks_.resize(context.chunks());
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
                        demand.refinement, demand.calm, demand.size, body.travel, body.travel, demand.for_flight,
                        demand.landing, demand.solid},
                       caught || (context.forcing.varies(i) && context.roles[i] != Role::asleep)};
    }
    chunks_[chunk].crossing.clear();
    chunks_[chunk].passing.clear();
    for (const Constraint& constraint : context.work[chunk].constraints) {
        if (constraint.pair.b < context.chunk_end(chunk) || context.roles[constraint.pair.b] == Role::obstacle) {
            join(context, constraint);
            if (!constraint.lasting && context.roles[constraint.pair.b] != Role::obstacle)
                chunks_[chunk].passing.push_back(constraint.pair);
        } else {
            chunks_[chunk].crossing.push_back(constraint);
        }
    }
    // A root comes before its fragment's other bodies, and so does a parent before its children.
    chunks_[chunk].fragments.clear();
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
        if (!tallies_[i].constrained)
            continue;
        if (const Index top = parent_[i] = parent_[parent_[i]]; top != i)
            tallies_[top].add(tallies_[i]);
        else
            chunks_[chunk].fragments.push_back(i);
    }
    std::vector<IndexPair>& passing = chunks_[chunk].passing;
    for (IndexPair& pair : passing)
        pair = {parent_[pair.a], parent_[pair.b]};
    std::erase_if(passing, [](const IndexPair& pair) { return pair.a == pair.b; });
    passing.erase(std::unique(passing.begin(), passing.end()), passing.end());
}

/// Follows a constraint after join_within(), when only the first body of a fragment keeps a tally.
void Islands::join_fragments(const StepContext& context, Constraint constraint) {
    for (Index* body : {&constraint.pair.a, &constraint.pair.b}) {
        if (context.roles[*body] == Role::obstacle)
            continue;
        if (!std::exchange(tallies_[*body].constrained, true))
            chunks_[*body / chunk_size].fragments.push_back(*body);
        *body = parent_[*body];
    }
    join(context, constraint);
}

/// Most of a chunk's crossing constraints join the same few fragments, and can be followed as one.
void Islands::merge_crossing(std::size_t chunk) {
    constexpr std::size_t remembered = 16;
    constexpr unsigned most_merged = 1000; // So that the sums fit.
    std::vector<Constraint>& constraints = chunks_[chunk].crossing;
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
    for (const Chunk& chunk : chunks_)
        for (const Index fragment : chunk.fragments) {
            if (const Index top = parent_[fragment] = root(fragment); top != fragment)
                tallies_[top].add(tallies_[fragment]);
            else
                roots_.push_back(fragment);
        }
    std::ranges::sort(roots_);
}

/// Of a body's island, after sum_fragments(). Threads may ask at once.
std::uint32_t Islands::place_of(Index body) const {
    return tallies_[body].constrained ? tallies_[parent_[parent_[body]]].place : no_index;
}

/// Lists the bodies, pairs and joints of each island that has a place.
void Islands::list_candidates(const StepContext& context) {
    parallel_for(context.chunks(), [&](std::size_t chunk) {
        Chunk& own = chunks_[chunk];
        own.bodies.clear();
        own.pairs.clear();
        if (!context.work[chunk].obstacles &&
            std::ranges::all_of(own.fragments, [&](Index fragment) { return place_of(fragment) == no_index; }))
            return;
        for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i)
            if (const std::uint32_t place = place_of(i); place != no_index)
                own.bodies.emplace_back(place, i);
        for (const Constraint& constraint : context.work[chunk].constraints) {
            const auto [a, b] = constraint.pair;
            if (const std::uint32_t place = place_of(context.roles[a] == Role::obstacle ? b : a);
                place != no_index && constraint.lasting)
                own.pairs.push_back({place, {constraint.pair, *pair_material(context.state, a, b)}});
        }
    });
    for (const Chunk& chunk : chunks_) {
        for (const auto& [place, body] : chunk.bodies)
            listed_[place].bodies.push_back(body);
        for (const auto& [place, pair] : chunk.pairs)
            listed_[place].pairs.push_back(pair);
    }
    for (const JointEdge& joint : context.joint_edges)
        if (const std::uint32_t place = place_of(joint.body); place != no_index)
            listed_[place].joints.push_back(joint.slot);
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
        std::ranges::for_each(chunks_[chunk].passing, meet);
        for (const Constraint& constraint : chunks_[chunk].crossing)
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
            std::max(heap.for_flight, heap.touching ? std::max(for_size, heap.for_speed) : heap.for_flight);
        heap.intervals = std::max(heap.intervals, heap.next_intervals);
    }
}

void Islands::set_roles(StepContext& context, std::size_t chunk) {
    std::vector<std::pair<std::uint32_t, Aabb>>& parts = chunks_[chunk].boxes;
    parts.clear();
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
        if (!tallies_[i].constrained)
            continue;
        // Other threads read the fragments' parents, which are right already and must not be written.
        if (const Index top = parent_[parent_[i]]; top != parent_[i])
            parent_[i] = top;
        const Tally& island = tallies_[parent_[i]];
        heap_of[i] = island.place;
        context.roles[i] = island.place == no_index ? Role::grouped : Role::bulk;
        context.lasting_bulk[i] = island.method == Method::wide ? 1 : 0;
        context.state.status[i].supported = true;
        if (island.place == no_index)
            continue;
        if (parts.empty() || parts.back().first != island.place)
            parts.emplace_back(island.place, Aabb{});
        parts.back().second.include(context.balls[i].centre);
    }
}

void Islands::assign(StepContext& context) {
    std::size_t crossing = 0;
    for (const Chunk& chunk : chunks_)
        crossing += chunk.crossing.size();
    if (crossing > few_crossing_constraints)
        parallel_for(context.chunks(), [&](std::size_t chunk) { merge_crossing(chunk); });
    // One thread does the rest, and should not wait for the others' findings one at a time.
    for (const Chunk& chunk : chunks_) {
        prefetch_all(chunk.crossing);
        prefetch_all(chunk.passing);
        for (const Index fragment : chunk.fragments) {
            prefetch_to_write(tallies_[fragment]);
            prefetch_to_write(parent_[fragment]);
        }
    }
    for (const Chunk& chunk : chunks_)
        for (const Constraint& constraint : chunk.crossing)
            join_fragments(context, constraint);
    join_joints(context);
    sum_fragments();
    if (!context.later_round)
        direct.clear();
    decide(context);
    form_heaps(context);

    boxes.assign(heaps.size(), {});
    if (roots_.empty())
        return;
    parallel_for(context.chunks(), [&](std::size_t chunk) { set_roles(context, chunk); });
    for (const Chunk& chunk : chunks_)
        for (const auto& [heap, box] : chunk.boxes)
            boxes[heap].include(box);
}

} // namespace carom::physics
