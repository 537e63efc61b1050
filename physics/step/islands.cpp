#include "physics/step/islands.h"

#include "collision/base/parallel.h"
#include "physics/contact/contact_law.h"

#include <utility>

namespace carom {
namespace {

/// The total weight of the islands that one step solves exactly. Those that need it, for their joints, their mass
/// ratios or their length, have an allowance of their own. Further small islands go to the wide solver, but keep their
/// exact impacts.
constexpr std::uint32_t plain_allowance = 300, needy_allowance = 3000;
/// A heap stays with the wide solver while it has more bodies of the bulk than this. One that is being pelted would
/// otherwise go back and forth, spend the event budget each time, and sink into itself a little further.
constexpr std::uint32_t lingering_bulk = 6;
/// The weight for each body above which an island is taken to be of solids, which may be linked, and no plain heap.
constexpr std::uint32_t heap_weight = 8;
/// Following this many bonds between chunks one by one takes no longer than having the threads merge them first.
constexpr std::size_t few_crossing_bonds = 800;

} // namespace

void Islands::Tally::add(const Tally& other) {
    bodies += other.bodies;
    weight += other.weight;
    were_bulk += other.were_bulk;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    caught = caught || other.caught;
    jointed = jointed || other.jointed;
}

void Islands::resize(const Stage& stage) {
    parent_.resize(stage.state.count());
    tallies_.resize(stage.state.count());
    wide.resize(stage.state.count());
    crossing_.resize(stage.chunks());
    pieces_.resize(stage.chunks());
}

void Islands::join(const Stage& stage, const Bond& bond) {
    const auto [a, b] = bond.pair;
    const bool free_a = stage.roles[a] != Role::obstacle, free_b = stage.roles[b] != Role::obstacle;
    Tally &first = tallies_[free_a ? a : b], &second = tallies_[free_b ? b : a];
    first.weight += bond.weight;
    first.bonded = second.bonded = true;
    if (bond.caught)
        first.caught = second.caught = true;
    if (free_a && free_b && bond.lasting) {
        const auto [low, high] = ordered(root(a), root(b));
        parent_[high] = low;
    }
}

void Islands::join_within(const Stage& stage, std::size_t chunk) {
    for (Index i = stage.chunk_begin(chunk); i < stage.chunk_end(chunk); ++i) {
        parent_[i] = i;
        const Ball& body = stage.balls[i];
        tallies_[i] = {.were_bulk = body.bulk ? 1U : 0U, .least = body.inverse_mass, .most = body.inverse_mass};
        wide[i] = 0;
    }
    crossing_[chunk].clear();
    for (const Bond& bond : stage.work[chunk].bonds) {
        if (bond.pair.b < stage.chunk_end(chunk) || stage.roles[bond.pair.b] == Role::obstacle)
            join(stage, bond);
        else
            crossing_[chunk].push_back(bond);
    }
    // A root comes before its piece's other bodies, and so does a parent before its children.
    pieces_[chunk].clear();
    for (Index i = stage.chunk_begin(chunk); i < stage.chunk_end(chunk); ++i) {
        if (const Index top = parent_[i] = parent_[parent_[i]]; top != i)
            tallies_[top].add(tallies_[i]);
        else if (tallies_[i].bonded)
            pieces_[chunk].push_back(i);
    }
}

/// Follows a bond after join_within(), when only the first body of a piece keeps a tally.
void Islands::join_pieces(const Stage& stage, Bond bond) {
    for (Index* body : {&bond.pair.a, &bond.pair.b}) {
        if (stage.roles[*body] != Role::obstacle && !std::exchange(tallies_[*body].bonded, true))
            pieces_[*body / chunk_size].push_back(*body);
        *body = parent_[*body];
    }
    join(stage, bond);
}

/// Most of a chunk's crossing bonds join the same few pieces, and can be followed as one.
void Islands::merge_crossing(std::size_t chunk) {
    constexpr std::size_t remembered = 16;
    std::vector<Bond>& bonds = crossing_[chunk];
    std::size_t kept = 0;
    for (Bond bond : bonds) {
        bond.pair = {parent_[bond.pair.a], parent_[bond.pair.b]};
        std::size_t k = kept - std::min(kept, remembered);
        while (k < kept && (bonds[k].pair != bond.pair || bonds[k].lasting != bond.lasting))
            ++k;
        if (k == kept) {
            bonds[kept++] = bond;
        } else {
            bonds[k].weight += bond.weight;
            bonds[k].caught = bonds[k].caught || bond.caught;
        }
    }
    bonds.resize(kept);
}

void Islands::decide(const Stage& stage) {
    roots_.clear();
    for (const std::vector<Index>& pieces : pieces_)
        for (const Index piece : pieces) {
            if (const Index top = parent_[piece] = root(piece); top != piece)
                tallies_[top].add(tallies_[piece]);
            else
                roots_.push_back(piece);
        }
    std::ranges::sort(roots_);

    exact.clear();
    any_wide = false;
    std::uint32_t plain = 0, needy = 0;
    for (const Index top : roots_) {
        Tally& island = tallies_[top];
        const bool uneven = island.most > Island::uneven_ratio * island.least;
        const bool needs = island.jointed || uneven || island.weight > plain_allowance;
        const bool lingers = !needs && island.were_bulk > lingering_bulk && island.weight < heap_weight * island.bodies;
        island.large = lingers || !Island::small(island.bodies, island.weight, island.jointed);
        island.caught = island.caught || island.large || stage.takeover;
        if (!island.caught &&
            ((needs ? needy : plain) += island.weight) <= (needs ? needy_allowance : plain_allowance)) {
            island.island = static_cast<std::int32_t>(exact.size());
            exact.emplace_back();
        }
        any_wide = any_wide || island.island < 0;
    }
}

void Islands::list_exact_links(const Stage& stage) {
    for (Index a = 0; a < stage.state.count(); ++a) {
        if (stage.roles[a] != Role::obstacle && (stage.roles[a] != Role::grouped || wide[a]))
            continue;
        for (const Bond& bond : run_of(stage.work[a / chunk_size].bonds, a, [](const Bond& of) { return of.pair.a; })) {
            const Index b = bond.pair.b, body = stage.roles[a] == Role::obstacle ? b : a;
            if (!wide[body])
                exact[tallies_[parent_[body]].island].links.push_back({bond.pair, *pair_material(stage.state, a, b)});
        }
    }
}

void Islands::assign(Stage& stage) {
    WorldState& state = stage.state;
    std::size_t crossing = 0;
    for (const std::vector<Bond>& bonds : crossing_)
        crossing += bonds.size();
    if (crossing > few_crossing_bonds)
        parallel_for(stage.chunks(), [&](std::size_t chunk) { merge_crossing(chunk); });
    for (const std::vector<Bond>& bonds : crossing_)
        for (const Bond& bond : bonds)
            join_pieces(stage, bond);
    std::vector<IndexPair> joints; // (body, slot)
    for (const auto [body, slot] : stage.joint_ends) {
        const JointDef& joint = state.joints[slot].definition;
        const Index a = state.index_of(joint.a), b = joint.b ? state.index_of(joint.b) : a;
        if (stage.roles[body] == Role::asleep || body != (state.traits[a].dynamic() ? a : b))
            continue;
        join_pieces(stage, {{a, b}});
        tallies_[parent_[body]].jointed = true;
        joints.push_back({body, slot});
    }
    decide(stage);
    if (roots_.empty())
        return;

    parallel_for(stage.chunks(), [&](std::size_t chunk) {
        for (Index i = stage.chunk_begin(chunk); i < stage.chunk_end(chunk); ++i)
            if (tallies_[i].bonded) {
                // Other threads read the pieces' parents, which are right already and must not be written.
                if (const Index top = parent_[parent_[i]]; top != parent_[i])
                    parent_[i] = top;
                const Tally& island = tallies_[parent_[i]];
                stage.roles[i] = island.caught ? Role::bulk : Role::grouped;
                stage.lasting_bulk[i] = island.large ? 1 : 0;
                state.status[i].supported = true;
                wide[i] = island.island < 0 ? 1 : 0;
            }
    });
    const auto grouped = [&](auto from) { return std::find(from, stage.roles.end(), Role::grouped); };
    for (auto role = grouped(stage.roles.begin()); role != stage.roles.end(); role = grouped(role + 1)) {
        const auto i = static_cast<Index>(role - stage.roles.begin());
        std::swap(stage.ring[i], stage.ring[parent_[i]]);
        if (!wide[i])
            exact[tallies_[parent_[i]].island].bodies.push_back(i);
    }
    if (!exact.empty())
        list_exact_links(stage);
    wide_joints.clear();
    for (const auto [body, slot] : joints)
        (wide[body] ? wide_joints : exact[tallies_[parent_[body]].island].joints).push_back(slot);
}

} // namespace carom
