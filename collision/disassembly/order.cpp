#include "collision/disassembly/order.h"

#include "collision/disassembly/dismantling.h"

#include <algorithm>
#include <deque>
#include <numeric>

namespace carom::inline interference {
namespace {

class Orderer {
public:
    Orderer(AssemblyAnalysis& analysis, const OrderFacts& facts, const DirectionFinder& find_direction,
            Progress& progress)
        : analysis_(analysis), facts_(facts), context_(facts), find_direction_(find_direction), progress_(progress),
          all_(facts.units.size()) {
        std::iota(all_.begin(), all_.end(), 0);
        const AssemblyOptions& options = facts.options;
        // To get the base out, something else must stay.
        const bool given =
            options.base && (!options.extract || context_.unit_of[*options.base] != context_.unit_of[*options.extract]);
        base_ = given ? context_.unit_of[*options.base] : Dismantling{context_, all_, std::nullopt}.base();
        analysis.base =
            given ? *options.base
                  : std::ranges::max(facts.units[base_], {}, [&](int part) { return facts.forms[part].moments.area; });
    }

    /// With a part that is wanted, only the groups that hold it are taken apart, and only until it is out.
    void take_apart(PathFinder* paths, std::optional<int> wanted = {}) {
        restart();
        context_.paths = paths;
        for (std::deque<std::vector<int>> groups{all_}; !groups.empty(); groups.pop_front()) {
            const auto matters = [&](const std::vector<int>& group) {
                return group.size() > 1 && (!wanted || std::ranges::binary_search(group, context_.unit_of[*wanted]));
            };
            if (!matters(groups.front()))
                continue;
            Dismantling work = start_on(groups.front());
            while (matters(work.group()) && make_step(work))
                groups.push_back(context_.units_holding(analysis_.sequence.back().move));
        }
    }

    void extract(int part, PathFinder* paths) {
        take_apart(nullptr);
        Dismantling whole = start_on(all_);
        const std::span<const BlockingGraph> graphs = whole.sprung_graphs();
        std::set<std::vector<int>> sets;
        for (const DisassemblyStep& step : analysis_.sequence)
            sets.insert(context_.units_holding(step.move));
        for (const BlockingGraph& graph : graphs)
            for (std::vector<int>& set : movable_sets(graph, all_))
                sets.insert(context_.units_holding(context_.parts_of(set)));
        std::erase_if(sets, [](const std::vector<int>& set) { return set.size() < 2; });
        const std::vector<std::vector<int>> subassemblies(sets.begin(), sets.end());
        std::vector<std::vector<int>> tool_needs;
        for (const int unit : all_)
            tool_needs.push_back(whole.tool_needs(unit));
        const ExtractionQuery query{graphs,
                                    tool_needs,
                                    subassemblies,
                                    [&](const Move& move) { return whole.awkwardness(move); },
                                    context_.unit_of[part],
                                    base_};
        std::optional<Extraction> found = find_extraction(query, progress_);
        if (!found) {
            tool_needs.assign(all_.size(), {});
            found = find_extraction(query, progress_);
        }
        if (found)
            replay(found->moves, query.target);
        else
            take_apart(paths, part);
        if (found ? !found->fewest : analysis_.stuck.empty() && analysis_.sequence.size() > 1)
            analysis_.notes.emplace_back("These steps get the part out, but there may be a shorter way.");
    }

private:
    void restart() {
        analysis_.sequence.clear();
        analysis_.stuck.clear();
        analysis_.cramped.clear();
    }

    Dismantling start_on(const std::vector<int>& group) const {
        return {context_, group, std::ranges::binary_search(group, base_) ? std::optional{base_} : std::nullopt};
    }

    void replay(std::span<const Move> moves, int target) {
        restart();
        std::optional<Dismantling> work{start_on(all_)};
        for (const Move& move : moves) {
            if (work->group().size() <= move.units.size())
                break;
            analysis_.sequence.push_back(work->take(move, analysis_.cramped));
            if (std::ranges::binary_search(move.units, target))
                work.emplace(context_, move.units, base_for_rest(moves.subspan(&move + 1 - moves.data()), move.units));
        }
    }

    /// Within a subassembly, one that none of these moves takes from it stays.
    static int base_for_rest(std::span<const Move> moves, const std::vector<int>& group) {
        const auto stays = [&](int unit) {
            return std::ranges::none_of(moves,
                                        [&](const Move& move) { return std::ranges::binary_search(move.units, unit); });
        };
        const auto found = std::ranges::find_if(group, stays);
        return found != group.end() ? *found : group[0];
    }

    /// Returns false once the group has been listed as stuck.
    bool make_step(Dismantling& work) {
        progress_.report(static_cast<double>(analysis_.sequence.size()) / static_cast<double>(all_.size()));
        std::optional<Move> move = work.best_move();
        std::vector<Unit> units;
        for (const int unit : move ? std::vector<int>{} : work.group())
            units.push_back(facts_.units[unit]);
        while (!move && work.is_in_place() && find_direction_(units))
            move = work.best_move();
        if (move) {
            analysis_.sequence.push_back(work.take(*move, analysis_.cramped));
            return true;
        }
        PathAnswer answer{.reason = StuckReason::not_searched};
        if (context_.paths != nullptr)
            answer = context_.paths->split({analysis_, units, context_.poses, facts_.units[work.base()][0]}, progress_);
        if (!answer.step) {
            analysis_.stuck.push_back(explained(work.group(), answer.reason));
            return false;
        }
        follow(answer.step->path, context_.poses);
        work.take(*answer.step);
        analysis_.sequence.push_back(std::move(*answer.step));
        return true;
    }

    Blockage least_blockage(int part, const std::vector<int>& group_parts) const {
        Blockage least{part};
        for (std::size_t matrix = 0; matrix < analysis_.matrices.size(); ++matrix) {
            Blockage blockage{part, static_cast<int>(matrix)};
            for (const int other : group_parts)
                if (analysis_.matrices[matrix].at(part, other) == Interference::collision &&
                    context_.unit_of[other] != context_.unit_of[part])
                    blockage.blockers.push_back(other);
            if (!blockage.blockers.empty() &&
                (least.blockers.empty() || blockage.blockers.size() < least.blockers.size()))
                least = std::move(blockage);
        }
        return least;
    }

    StuckGroup explained(const std::vector<int>& group, StuckReason reason) const {
        StuckGroup stuck{.parts = context_.parts_of(group), .reason = reason};
        for (const int part : stuck.parts)
            if (Blockage blockage = least_blockage(part, stuck.parts); !blockage.blockers.empty())
                stuck.blockages.push_back(std::move(blockage));
        return stuck;
    }

    AssemblyAnalysis& analysis_;
    const OrderFacts& facts_;
    OrderContext context_;
    const DirectionFinder& find_direction_;
    Progress& progress_;
    std::vector<int> all_;
    int base_ = 0;
};

} // namespace

void plan_disassembly(AssemblyAnalysis& analysis, const OrderFacts& facts, const DirectionFinder& find_direction,
                      PathFinder* paths, Progress& progress) {
    if (facts.units.empty())
        return;
    Orderer orderer{analysis, facts, find_direction, progress};
    if (!facts.options.extract)
        orderer.take_apart(paths);
    else if (facts.units.size() > 1)
        orderer.extract(*facts.options.extract, paths);
}

} // namespace carom::inline interference
