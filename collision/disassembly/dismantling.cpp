#include "collision/disassembly/dismantling.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace carom::inline interference {
namespace {

/// Whether one is screwed to the other or passes through it, and does not merely lie against it.
bool is_engaged(const Neighbour& other) {
    return other.fixing == Fixing::screwed || std::popcount(other.blocks) >= 4;
}

} // namespace

OrderContext::OrderContext(const OrderFacts& known)
    : facts(known), unit_of(known.parts.size(), -1), poses(known.parts.size()) {
    std::vector<int> part_items(unit_of.size());
    for (int item = 0; item < std::ssize(facts.analysis.items); ++item)
        for (const int part : facts.analysis.items[item].parts)
            part_items[part] = item;
    std::map<std::vector<int>, int> kinds;
    for (const Unit& unit : facts.units) {
        std::vector<int> contents;
        for (const int part : unit) {
            unit_of[part] = static_cast<int>(item_of.size());
            contents.push_back(part_items[part]);
        }
        std::ranges::sort(contents);
        item_of.push_back(kinds.try_emplace(contents, kinds.size()).first->second);
    }
    neighbours = Workpiece::neighbours_of(facts, unit_of);
}

std::vector<int> OrderContext::parts_of(std::span<const int> units) const {
    std::vector<int> parts;
    for (const int unit : units)
        parts.insert(parts.end(), facts.units[unit].begin(), facts.units[unit].end());
    if (!std::ranges::is_sorted(parts))
        std::ranges::sort(parts);
    return parts;
}

std::vector<int> OrderContext::units_holding(std::span<const int> parts) const {
    std::set<int> units;
    for (const int part : parts)
        units.insert(unit_of[part]);
    return {units.begin(), units.end()};
}

/// Loose parts are taken off before the assembly is turned over for its screws. What screws hold waits for them.
enum class Dismantling::Turn { screw, loose_part, screw_below, other };

/// What speaks against a move, the weightiest first.
struct Dismantling::Rating {
    bool waits_for_tool = false;
    bool leaves_clip = false; ///< Parts are being sprung, and this is not a clip coming off its seat.
    Turn turn = Turn::other;
    bool drops_parts = false; ///< Costly to work out, so it is false until the move is otherwise the best.
    bool awkward = false;
    bool several = false;
    bool not_in_hand = false;
    bool turns_over = false;
    bool other_item = false;
    bool leaves_its_like = false; ///< Some equal parts cannot follow yet.
    bool carries = false;
    bool off_axis = false;
    bool no_pin = false;
    double depth = 0; ///< Of its top, below that of the whole.
    double size = 0;
    int rubs = 0;
    bool other_direction = false;
    double way_out = 0;
    std::vector<int> units;
    int matrix = 0;

    auto operator<=>(const Rating&) const = default;
};

Dismantling::Dismantling(const OrderContext& context, std::vector<int> group, std::optional<int> base)
    : context_(context), facts_(context.facts), group_(std::move(group)),
      workpiece_(facts_, context.neighbours, group_, base), boxes_(facts_.units.size()) {
    for (const int unit : group_) {
        for (const int part : facts_.units[unit])
            boxes_[unit].include(facts_.parts[part].tree.bounds());
        boxes_[unit] = boxes_[unit].empty() ? Aabb{Vec3{0}, Vec3{0}} : boxes_[unit];
        whole_.include(boxes_[unit]);
    }
}

bool Dismantling::is_in_place() const {
    return std::ranges::all_of(group_, [&](int unit) { return context_.poses[facts_.units[unit][0]] == Pose{}; });
}

bool Dismantling::blocks(std::size_t matrix, int moving, int fixed, bool all_in_place) const {
    const InterferenceMatrix& along = facts_.analysis.matrices[matrix];
    const bool in_place = all_in_place || (context_.poses[facts_.units[moving][0]] == Pose{} &&
                                           context_.poses[facts_.units[fixed][0]] == Pose{});
    const bool stiff = !sprung_ && facts_.yielding.any_springs();
    for (const int a : facts_.units[moving])
        for (const int b : facts_.units[fixed])
            if (in_place ? along.at(a, b) == Interference::collision || (stiff && facts_.yielding.springs(matrix, a, b))
                         : context_.paths->collides(a, b, context_.poses, along.direction))
                return true;
    return false;
}

void Dismantling::update_graphs(bool sprung) {
    if (std::exchange(sprung_, sprung) != sprung)
        graphs_.clear();
    blocker_counts_.resize(graphs_.size());
    while (graphs_.size() < facts_.analysis.matrices.size()) {
        const std::size_t matrix = graphs_.size();
        const bool all_in_place = context_.paths == nullptr || is_in_place();
        graphs_.resize(matrix + 2, BlockingGraph(facts_.units.size()));
        for (const int moving : group_) {
            for (const int fixed : group_) {
                if (moving != fixed && blocks(matrix, moving, fixed, all_in_place)) {
                    graphs_[matrix][moving].push_back(fixed);
                    graphs_[matrix + 1][fixed].push_back(moving);
                }
            }
        }
        for (const std::size_t way : {matrix, matrix + 1})
            std::ranges::transform(graphs_[way], std::back_inserter(blocker_counts_.emplace_back()),
                                   [](const std::vector<int>& blockers) { return static_cast<int>(blockers.size()); });
    }
}

std::span<const BlockingGraph> Dismantling::sprung_graphs() {
    update_graphs(true);
    return graphs_;
}

bool Dismantling::is_free(const Move& move) {
    const BlockingGraph& graph = sprung_graphs()[move.matrix];
    const auto stays = [&](int other) {
        return workpiece_.has(other) && !std::ranges::binary_search(move.units, other);
    };
    return std::ranges::none_of(move.units, [&](int unit) { return std::ranges::any_of(graph[unit], stays); });
}

const Form* Dismantling::form_of(int unit) const {
    return facts_.units[unit].size() == 1 ? &facts_.forms[facts_.units[unit][0]] : nullptr;
}

const Form* Dismantling::form_of(const Move& move) const {
    return move.units.size() == 1 ? form_of(move.units[0]) : nullptr;
}

bool Dismantling::is_nut(int unit) const {
    const Form* form = form_of(unit);
    return form != nullptr && form->fastener == FastenerKind::nut;
}

// A shaft with a shoulder has a screw's outline too, but neither a drive nor a thread.
bool Dismantling::is_driven(int unit) const {
    const Form* form = form_of(unit);
    return form != nullptr && (form->takes_tool() || (form->fastener == FastenerKind::screw &&
                                                      std::ranges::count(workpiece_.neighbours(unit), Fixing::screwed,
                                                                         &Neighbour::fixing) > 0));
}

bool Dismantling::is_washer(int unit) const {
    const Form* form = form_of(unit);
    if (form == nullptr || !form->axis || form->fastener != FastenerKind::none ||
        form->moments.spreads.x > 0.3 * form->moments.size())
        return false;
    return std::ranges::any_of(context_.neighbours[unit], [&](const Neighbour& other) {
        return is_driven(other.unit) && form_of(other.unit)->lies_along(*form->axis) &&
               form->moments.spreads.z < 2.5 * form_of(other.unit)->moments.spreads.y;
    });
}

// A nut that is captive, or out of reach, stays while its bolt is turned.
std::vector<int> Dismantling::nuts_before(int unit) const {
    std::vector<int> nuts;
    for (const Neighbour& other : workpiece_.neighbours(unit)) {
        const auto is_clear = [&](const std::vector<int>& counts) { return counts[other.unit] == 0; };
        if (is_nut(other.unit) && !is_nut(unit) && workpiece_.has(other.unit) && other.unit != base() &&
            is_engaged(other) && tool_reaches(other.unit) && std::ranges::any_of(blocker_counts_, is_clear))
            nuts.push_back(other.unit);
    }
    return nuts;
}

std::vector<int> Dismantling::fasteners_of(int unit) const {
    if (is_driven(unit))
        return nuts_before(unit);
    std::vector<int> fasteners;
    for (const Neighbour& other : workpiece_.neighbours(unit))
        if (workpiece_.has(other.unit) && other.unit != base() && is_driven(other.unit) && is_engaged(other) &&
            !(is_nut(other.unit) && std::ranges::count(pocket_of(other.unit), unit) > 0))
            fasteners.push_back(other.unit);
    return fasteners;
}

std::vector<int> Dismantling::washers_on(int unit) const {
    std::vector<int> washers;
    if (is_driven(unit) || is_washer(unit))
        return washers;
    // One that lies between two parts is left to either.
    const auto bears_on = [&](const Neighbour& other) {
        return other.unit != unit && !is_driven(other.unit) && !is_washer(other.unit);
    };
    for (const Neighbour& other : workpiece_.neighbours(unit))
        if (workpiece_.has(other.unit) && other.unit != base() && is_washer(other.unit) &&
            std::ranges::none_of(workpiece_.neighbours(other.unit), bears_on))
            washers.push_back(other.unit);
    return washers;
}

Fixing Dismantling::fixing_of(const Move& move) const {
    Fixing fixing = Fixing::loose;
    for (const int unit : move.units)
        for (const Neighbour& other : workpiece_.neighbours(unit))
            if (workpiece_.has(other.unit) && !std::ranges::binary_search(move.units, other.unit))
                fixing = std::max(fixing, other.fixing);
    const Form* form = form_of(move);
    const bool nut = form != nullptr && form->fastener == FastenerKind::nut &&
                     form->lies_along(facts_.analysis.matrices[move.matrix].direction);
    return nut && fixing != Fixing::pressed ? Fixing::screwed_on : fixing;
}

bool Dismantling::is_screw(const Move& move) const {
    const Form* form = form_of(move);
    return form != nullptr && form->lies_along(facts_.analysis.matrices[move.matrix].direction) &&
           (form->is_threaded() || (form->fastener == FastenerKind::pin && fixing_of(move) == Fixing::screwed));
}

// A ring that would spring over two parts is hidden between them, where no pliers reach.
bool Dismantling::is_clip(const Move& move) const {
    const int part = facts_.units[move.units[0]][0];
    return form_of(move) != nullptr && std::ranges::count(facts_.options.flexible, part) > 0 &&
           std::ranges::count_if(context_.parts_of(group_), [&](int other) {
               return other != part && facts_.yielding.springs(move.matrix, part, other);
           }) == 1;
}

bool Dismantling::is_awkward(const Move& move) const {
    const Vec3& direction = facts_.analysis.matrices[move.matrix].direction;
    const Form* form = form_of(move);
    return (form == nullptr || !form->lies_along(direction)) &&
           std::ranges::any_of(move.units, [&](int unit) { return workpiece_.is_sandwiched(unit, direction); });
}

double Dismantling::awkwardness(const Move& move) const {
    const Vec3& direction = facts_.analysis.matrices[move.matrix].direction;
    const Form* form = form_of(move);
    return (is_awkward(move) ? 8 : 0) + (form != nullptr && form->axis && !form->lies_along(direction) ? 4 : 0) + 1 -
           dot(direction, workpiece_.up());
}

std::vector<int> Dismantling::pocket_of(int unit) const {
    std::vector<int> units = context_.units_holding(facts_.tool_room[facts_.units[unit][0]].pocket);
    std::erase_if(units, [&](int other) { return !workpiece_.has(other); });
    return units;
}

bool Dismantling::tool_reaches(int unit) const {
    const ToolWays& ways = facts_.tool_room[facts_.units[unit][0]].ways;
    return ways.empty() || facts_.units[unit].size() > 1 ||
           std::ranges::any_of(ways, [&](const std::vector<int>& parts) {
               return std::ranges::none_of(parts, [&](int part) { return workpiece_.has(context_.unit_of[part]); });
           });
}

bool Dismantling::tool_has_room(int unit) const {
    if (tool_reaches(unit))
        return true;
    // A pocket does for a tool, so long as the other half of the thread can be turned against it.
    const std::vector<int> pocket = pocket_of(unit);
    const auto is_stuck = [&](const Neighbour& mate) {
        if (!workpiece_.has(mate.unit) ||
            !(mate.fixing == Fixing::screwed || (is_driven(mate.unit) && is_engaged(mate))))
            return false;
        const std::vector<int> other = pocket_of(mate.unit);
        return std::ranges::count(pocket, mate.unit) > 0 ||
               (other.empty() ? !tool_reaches(mate.unit) : std::ranges::find_first_of(other, pocket) != other.end());
    };
    return !pocket.empty() && std::ranges::none_of(workpiece_.neighbours(unit), is_stuck);
}

void Dismantling::note_if_cramped(std::span<const int> units, std::vector<CrampedHead>& cramped) const {
    if (units.size() != 1 || tool_has_room(units[0]))
        return;
    const int part = facts_.units[units[0]][0];
    const Form& form = facts_.forms[part];
    const double width = form.recess ? form.recess->width : form.hexagon.value_or(Hexagon{}).across_flats;
    CrampedHead& head = cramped.emplace_back(CrampedHead{part, width, facts_.tool_room[part].ways[0]});
    std::erase_if(head.blockers, [&](int other) { return !workpiece_.has(context_.unit_of[other]); });
}

std::vector<int> Dismantling::tool_needs(int unit) const {
    if (tool_has_room(unit))
        return {};
    // What a screw touches, it holds.
    const auto stays = [&](int other) {
        return other == base() || std::ranges::count(workpiece_.neighbours(unit), other, &Neighbour::unit) > 0;
    };
    std::vector<int> fewest;
    for (const std::vector<int>& parts : facts_.tool_room[facts_.units[unit][0]].ways) {
        std::vector<int> units = context_.units_holding(parts);
        std::erase_if(units, [&](int other) { return !workpiece_.has(other); });
        if (std::ranges::none_of(units, stays) && (fewest.empty() || units.size() < fewest.size()))
            fewest = std::move(units);
    }
    return fewest;
}

Dismantling::Turn Dismantling::turn_of(const Move& move) const {
    const bool below = workpiece_.needs_turning(facts_.analysis.matrices[move.matrix].direction);
    if (is_screw(move))
        return below ? Turn::screw_below : Turn::screw;
    const auto is_screw_there = [&](const Neighbour& other) {
        const Unit& unit = facts_.units[other.unit];
        return workpiece_.has(other.unit) && unit.size() == 1 && facts_.forms[unit[0]].is_threaded();
    };
    return below || move.units.size() > 1 || is_awkward(move) || workpiece_.carries(move.units[0]) ||
                   std::ranges::any_of(workpiece_.neighbours(move.units[0]), is_screw_there)
               ? Turn::other
               : Turn::loose_part;
}

Dismantling::Rating Dismantling::rate(const Move& move, std::span<const int> blocked_of_item) const {
    const InterferenceMatrix& matrix = facts_.analysis.matrices[move.matrix];
    const Vec3 up = workpiece_.up();
    const Form* form = form_of(move);
    const int first = move.units[0];
    const bool along_axis = form != nullptr && form->lies_along(matrix.direction), several = move.units.size() > 1;
    Aabb own;
    int rubs = 0;
    for (const int unit : move.units) {
        own.include(boxes_[unit]);
        for (const Neighbour& other : workpiece_.neighbours(unit))
            rubs += workpiece_.has(other.unit) &&
                            matrix.at(facts_.units[unit][0], facts_.units[other.unit][0]) == Interference::contact
                        ? 1
                        : 0;
    }
    const auto reach = [](const Aabb& box, const Vec3& way) { return std::max(dot(box.min, way), dot(box.max, way)); };
    const auto in_steps = [&](double length) { return std::round(length / (4 * facts_.analysis.tolerance)); };
    return {.waits_for_tool = !several && !(tool_needs(first).empty() && nuts_before(first).empty()),
            .leaves_clip = sprung_ && !is_clip(move),
            .turn = turn_of(move),
            .awkward = is_awkward(move),
            .several = several,
            .not_in_hand = !workpiece_.is_held(first),
            .turns_over = workpiece_.needs_turning(matrix.direction),
            .other_item = !last_ || context_.item_of[last_->units[0]] != context_.item_of[first],
            .leaves_its_like = blocked_of_item[context_.item_of[first]] > 0,
            .carries = !several && workpiece_.carries(first),
            .off_axis = form != nullptr && form->axis && !along_axis,
            .no_pin = !along_axis || form->fastener != FastenerKind::pin,
            .depth = in_steps(reach(whole_, up) - reach(own, up)),
            .size = in_steps(length(own.size())),
            .rubs = rubs,
            .other_direction = !last_ || last_->matrix != move.matrix,
            .way_out = in_steps(dot(whole_.centre() - own.centre(), matrix.direction) +
                                0.5 * dot(whole_.size() + own.size(), abs(matrix.direction))),
            .units = move.units,
            .matrix = move.matrix};
}

std::optional<Dismantling::Rating> Dismantling::best_of(std::vector<Rating> ratings) const {
    while (!ratings.empty()) {
        Rating& best = *std::min_element(ratings.begin(), ratings.end());
        if (best.drops_parts || workpiece_.falling(best.units, facts_.analysis.matrices[best.matrix].direction).empty())
            return best;
        best.drops_parts = true;
        best.turn = best.turn == Turn::loose_part ? Turn::other : best.turn;
    }
    return std::nullopt;
}

std::optional<Move> Dismantling::best_in_graphs() const {
    std::vector<Move> moves;
    std::vector<int> blocked_of_item(facts_.units.size());
    for (const int unit : group_) {
        const std::size_t before = moves.size();
        for (int matrix = 0; matrix < std::ssize(graphs_) && unit != base(); ++matrix)
            if (blocker_counts_[matrix][unit] == 0)
                moves.push_back({{unit}, matrix});
        blocked_of_item[context_.item_of[unit]] += moves.size() == before && unit != base() ? 1 : 0;
    }
    std::vector<Rating> ratings;
    for (const Move& move : moves)
        ratings.push_back(rate(move, blocked_of_item));
    std::optional<Rating> best = best_of(std::move(ratings));
    if (!best || (best->turn == Turn::other && (best->drops_parts || best->awkward))) {
        ratings.assign(best.has_value(), best.value_or(Rating{}));
        for (int matrix = 0; matrix < std::ssize(graphs_); ++matrix) {
            for (std::vector<int>& set : movable_sets(graphs_[matrix], group_)) {
                std::ranges::sort(set);
                if (set.size() > 1 && !std::ranges::binary_search(set, base()))
                    ratings.push_back(rate({std::move(set), matrix}, blocked_of_item));
            }
        }
        best = best_of(std::move(ratings));
    }
    return best ? std::optional{Move{best->units, best->matrix}} : std::nullopt;
}

std::optional<Move> Dismantling::best_move() {
    update_graphs(false);
    if (last_ && last_->units.size() == 1) {
        // More of the same needs no weighing against all else.
        for (const int unit : group_) {
            const Move again{{unit}, last_->matrix};
            if (context_.item_of[unit] == context_.item_of[last_->units[0]] && unit != base() &&
                blocker_counts_[again.matrix][unit] == 0 && awkwardness(again) <= awkwardness(*last_) &&
                is_screw(again) >= is_screw(*last_) && tool_has_room(unit) && nuts_before(unit).empty() &&
                !is_awkward(again) &&
                workpiece_.falling(again.units, facts_.analysis.matrices[again.matrix].direction).empty())
                return again;
        }
    }
    std::optional<Move> move = best_in_graphs();
    if (move || !facts_.yielding.any_springs())
        return move;
    update_graphs(true);
    return best_in_graphs();
}

void Dismantling::remove(std::span<const int> units, DisassemblyStep& step) {
    step.turn_over = workpiece_.needs_turning(step.direction);
    step.hold = context_.parts_of(workpiece_.remove(units, step.direction));
    std::erase_if(group_, [&](int unit) { return !workpiece_.has(unit); });
    for (std::size_t matrix = 0; matrix < graphs_.size(); ++matrix)
        for (const int unit : units)
            for (const int blocked : graphs_[matrix ^ 1U][unit])
                --blocker_counts_[matrix][blocked];
}

DisassemblyStep Dismantling::take(const Move& move, std::vector<CrampedHead>& cramped) {
    DisassemblyStep step{.move = context_.parts_of(move.units),
                         .direction = facts_.analysis.matrices[move.matrix].direction,
                         .matrix = move.matrix,
                         .fixing = fixing_of(move)};
    // A headed pin has a screw's outline, but is only pushed in.
    const auto is_its_nut = [&](const Neighbour& other) { return is_nut(other.unit) && is_engaged(other); };
    if (step.fixing == Fixing::loose && is_screw(move) &&
        (form_of(move)->takes_tool() || form_of(move)->called_screw ||
         std::ranges::any_of(context_.neighbours[move.units[0]], is_its_nut)))
        step.fixing = Fixing::screwed;
    note_if_cramped(move.units, cramped);
    remove(move.units, step);
    step.from = context_.parts_of(group_);
    for (const int part : facts_.yielding.any_springs() ? step.move : std::vector<int>{})
        if (std::ranges::any_of(step.from,
                                [&](int other) { return facts_.yielding.springs(move.matrix, part, other); }))
            step.fixing = Fixing::sprung;
    step.repeats = last_ && last_->units.size() == 1 && move.units.size() == 1 && !step.turn_over &&
                   context_.item_of[last_->units[0]] == context_.item_of[move.units[0]] && step.fixing == last_fixing_;
    last_ = move;
    last_fixing_ = step.fixing;
    return step;
}

void Dismantling::take(DisassemblyStep& step, std::vector<CrampedHead>& cramped) {
    note_if_cramped(context_.units_holding(step.move), cramped);
    if (std::ranges::any_of(step.path, [](const PathLeg& leg) { return std::abs(leg.turn) > 2 * pi; }))
        step.fixing =
            step.move.size() == 1 && is_nut(context_.unit_of[step.move[0]]) ? Fixing::screwed_on : Fixing::screwed;
    graphs_.clear();
    blocker_counts_.clear();
    remove(context_.units_holding(step.move), step);
    last_.reset();
}

} // namespace carom::inline interference
