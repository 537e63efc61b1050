#include "collision/disassembly/dismantling.h"

#include <algorithm>
#include <map>
#include <utility>

namespace carom::inline interference {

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

bool Dismantling::blocks(std::size_t matrix, int moving, int fixed) const {
    const InterferenceMatrix& along = facts_.analysis.matrices[matrix];
    const bool in_place = context_.paths == nullptr || (context_.poses[facts_.units[moving][0]] == Pose{} &&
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
        graphs_.resize(matrix + 2, BlockingGraph(facts_.units.size()));
        for (const int moving : group_) {
            for (const int fixed : group_) {
                if (moving != fixed && blocks(matrix, moving, fixed)) {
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

const Form* Dismantling::form_of(const Move& move) const {
    const Unit& unit = facts_.units[move.units[0]];
    return move.units.size() == 1 && unit.size() == 1 ? &facts_.forms[unit[0]] : nullptr;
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

bool Dismantling::tool_has_room(int unit) const {
    const ToolWays& ways = facts_.tool_ways[facts_.units[unit][0]];
    return ways.empty() || facts_.units[unit].size() > 1 ||
           std::ranges::any_of(ways, [&](const std::vector<int>& parts) {
               return std::ranges::none_of(parts, [&](int part) { return workpiece_.has(context_.unit_of[part]); });
           });
}

std::vector<int> Dismantling::tool_needs(int unit) const {
    if (tool_has_room(unit))
        return {};
    // What a screw touches, it holds.
    const auto stays = [&](int other) {
        return other == base() || std::ranges::count(workpiece_.neighbours(unit), other, &Neighbour::unit) > 0;
    };
    std::vector<int> fewest;
    for (const std::vector<int>& parts : facts_.tool_ways[facts_.units[unit][0]]) {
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
    return {.waits_for_tool = !several && !tool_needs(first).empty(),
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
                is_screw(again) >= is_screw(*last_) && tool_has_room(unit) && !is_awkward(again) &&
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
    if (step.fixing == Fixing::loose && is_screw(move))
        step.fixing = Fixing::screwed;
    if (const int part = step.move[0]; move.units.size() == 1 && !tool_has_room(move.units[0])) {
        CrampedHead& head = cramped.emplace_back(
            CrampedHead{part, facts_.forms[part].hexagon->across_flats, facts_.tool_ways[part][0]});
        std::erase_if(head.blockers, [&](int other) { return !workpiece_.has(context_.unit_of[other]); });
    }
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

void Dismantling::take(DisassemblyStep& step) {
    if (std::ranges::any_of(step.path, [](const PathLeg& leg) { return std::abs(leg.turn) > 2 * pi; }))
        step.fixing = Fixing::screwed;
    graphs_.clear();
    remove(context_.units_holding(step.move), step);
    last_.reset();
}

} // namespace carom::inline interference
