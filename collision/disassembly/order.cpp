#include "collision/disassembly/order.h"

#include "collision/disassembly/dismantling.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>
#include <utility>

namespace carom::inline interference {
namespace {

/// So many searches for a path may fail while an extraction is being shortened.
constexpr int most_failed_shortcuts = 4;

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
        std::vector<std::vector<int>> tool_needs, fasteners, washers;
        for (const int unit : all_) {
            tool_needs.push_back(whole.tool_needs(unit));
            fasteners.push_back(whole.fasteners_of(unit));
            washers.push_back(whole.washers_on(unit));
            std::vector<int> laden = washers.back();
            laden.push_back(unit);
            std::ranges::sort(laden);
            sets.insert(std::move(laden));
        }
        std::erase_if(sets, [](const std::vector<int>& set) { return set.size() < 2; });
        const std::vector<std::vector<int>> subassemblies(sets.begin(), sets.end());
        const int target = context_.unit_of[part];
        const ExtractionQuery query{graphs,  tool_needs,    fasteners,
                                    washers, subassemblies, [&](const Move& move) { return whole.awkwardness(move); },
                                    target,  base_};
        const std::optional<Extraction> found = fewest_moves(query);
        if (found)
            replay(found->moves, target);
        else
            take_apart(paths, part);
        if (!analysis_.stuck.empty())
            return;
        if (paths != nullptr && analysis_.sequence.size() > 1) {
            rearrange(query, *paths);
            if (shorten(*paths, target) && analysis_.sequence.size() > 1)
                rearrange(query, *paths);
        }
        const bool straight =
            std::ranges::all_of(analysis_.sequence, [](const DisassemblyStep& step) { return step.matrix >= 0; });
        if (analysis_.sequence.size() > 1 && !(found && found->fewest && straight))
            analysis_.notes.emplace_back("These steps get the part out, but there may be a shorter way.");
    }

private:
    void restart() {
        analysis_.sequence.clear();
        analysis_.stuck.clear();
        analysis_.cramped.clear();
    }

    /// Where there is no other way, it does without what a fitter would like to have gone first.
    std::optional<Extraction> fewest_moves(ExtractionQuery query) const {
        const std::vector<std::vector<int>> none(all_.size());
        std::optional<Extraction> found = find_extraction(query, progress_);
        for (auto* needs : {&query.washers, &query.tool_needs, &query.fasteners}) {
            if (found)
                break;
            *needs = none;
            found = find_extraction(query, progress_);
        }
        return found;
    }

    /// Takes the paths of the sequence as further ways to leave, and keeps the fewest steps that they allow.
    void rearrange(ExtractionQuery query, PathFinder& finder) {
        std::vector<DisassemblyStep> steps;
        std::vector<KnownPath> known;
        std::vector<Pose> poses(context_.poses.size());
        for (const DisassemblyStep& step : analysis_.sequence) {
            const std::vector<int> units = context_.units_holding(step.move);
            const bool is_last = units == std::vector{query.target};
            // The matrices must hold for whatever is still to be taken apart afterwards.
            const auto fits = [&](const PathLeg& leg) {
                return (is_last || leg.parts == step.move) &&
                       std::ranges::all_of(leg.parts, [&](int part) { return poses[part] == Pose{}; });
            };
            if (!step.path.empty() && fits({step.move}) && std::ranges::all_of(step.path, fits) &&
                (is_last || !std::ranges::binary_search(units, query.target))) {
                steps.push_back(step);
                known.push_back(
                    {{units, -static_cast<int>(steps.size())}, finder.in_the_way(step, facts_.units, progress_)});
            }
            follow(step.path, poses);
        }
        query.paths = known;
        const std::optional<Extraction> found = known.empty() ? std::nullopt : fewest_moves(query);
        if (found && found->moves.size() < analysis_.sequence.size())
            replay(found->moves, query.target, steps);
    }

    /// Leaves out the steps that a path makes needless: all at once, or else one by one. Returns whether any went.
    bool shorten(PathFinder& paths, int target) {
        const std::size_t before = analysis_.sequence.size();
        if (before < 2 || adopt({{.move = context_.parts_of(std::vector{target}), .matrix = -1}}, paths, target))
            return before > 1;
        for (std::size_t k = before - 1; k-- > 0;) {
            std::vector<DisassemblyStep> plan = analysis_.sequence;
            plan.erase(plan.begin() + static_cast<std::ptrdiff_t>(k));
            adopt(plan, paths, target);
        }
        return analysis_.sequence.size() < before;
    }

    /// Makes these steps the sequence, if each can be made and they leave the target on its own.
    bool adopt(const std::vector<DisassemblyStep>& plan, PathFinder& paths, int target) {
        std::ranges::fill(context_.poses, Pose{});
        context_.paths = &paths;
        std::vector<DisassemblyStep> steps;
        std::vector<CrampedHead> cramped;
        std::optional<Dismantling> work{start_on(all_)};
        for (const DisassemblyStep& known : plan) {
            progress_.report(0);
            const Move move{context_.units_holding(known.move), known.matrix};
            if (!is_ready(*work, move.units))
                return false;
            if (move.matrix >= 0 && work->is_free(move)) {
                steps.push_back(work->take(move, cramped));
            } else if (auto step = move.matrix < 0 || &known == &plan.back() ? path_for(*work, known) : std::nullopt) {
                follow(step->path, context_.poses);
                work->take(*step, cramped);
                steps.push_back(std::move(*step));
            } else {
                return false;
            }
            if (std::ranges::binary_search(move.units, target))
                work.emplace(context_, move.units, std::nullopt);
        }
        if (work->group().size() > 1 || cramped.size() > analysis_.cramped.size())
            return false;
        analysis_.sequence = std::move(steps);
        analysis_.cramped = std::move(cramped);
        return true;
    }

    /// Whether these can be parted from the rest with no screw left between them, and no washer left behind.
    bool is_ready(Dismantling& work, const std::vector<int>& units) const {
        const auto leaves = [&](int unit) { return std::ranges::binary_search(units, unit); };
        if (leaves(base_) || units.size() >= work.group().size() || !std::ranges::includes(work.group(), units))
            return false;
        work.sprung_graphs();
        return std::ranges::all_of(work.group(), [&](int unit) {
            const auto stays_with_it = [&](int other) { return leaves(other) == leaves(unit); };
            if (leaves(unit))
                return std::ranges::all_of(work.fasteners_of(unit), leaves) &&
                       std::ranges::all_of(work.washers_on(unit), leaves);
            return units.size() == 1 || std::ranges::all_of(work.fasteners_of(unit), stays_with_it);
        });
    }

    /// A brief search for a path that takes the same parts away as a known step.
    std::optional<DisassemblyStep> path_for(const Dismantling& work, const DisassemblyStep& known) {
        if (failed_shortcuts_ >= most_failed_shortcuts)
            return std::nullopt;
        std::vector<Unit> units{known.move, context_.parts_of(work.group())};
        std::erase_if(units[1], [&](int part) { return std::ranges::count(known.move, part) > 0; });
        const int stays = units[1][0];
        const bool others_shift =
            std::ranges::any_of(known.path, [&](const PathLeg& leg) { return leg.parts != known.move; });
        if (others_shift || !work.is_in_place())
            units = units_in(work);
        const int base = std::ranges::binary_search(work.group(), base_) ? facts_.units[base_][0] : stays;
        PathAnswer answer =
            context_.paths->split({analysis_, units, context_.poses, base, SearchDepth::shortcut}, progress_);
        if (answer.step && answer.step->move == known.move && !answer.step->path.empty())
            return std::move(answer.step);
        ++failed_shortcuts_;
        return std::nullopt;
    }

    std::vector<Unit> units_in(const Dismantling& work) const {
        std::vector<Unit> units;
        for (const int unit : work.group())
            units.push_back(facts_.units[unit]);
        return units;
    }

    /// The parts that look flexible and sit squarely round or in a turned part, as a circlip or a seal does.
    std::vector<int> clips_in(const Dismantling& work) const {
        const std::vector<StuckGroup> group{{.parts = context_.parts_of(work.group())}};
        std::vector<PartPair> pairs;
        std::ranges::copy_if(facts_.touching, std::back_inserter(pairs), [&](const PartPair& pair) {
            const auto rings = [&](const Form& ring, const Form& shaft) {
                const SurfaceMoments& own = ring.moments;
                return shaft.axis && shaft.lies_along(own.axes[0]) && own.spreads.x < 0.3 * own.size() &&
                       length(cross(own.centre - shaft.moments.centre, *shaft.axis)) < 0.4 * own.size();
            };
            const Form &a = facts_.forms[pair.first], &b = facts_.forms[pair.second];
            return context_.unit_of[pair.first] != context_.unit_of[pair.second] &&
                   (spring_of(a) < spring_of(b) ? rings(a, b) : rings(b, a));
        });
        return suggest_flexible(analysis_, group, facts_.forms, pairs, facts_.yielding);
    }

    Dismantling start_on(const std::vector<int>& group) const {
        return {context_, group, std::ranges::binary_search(group, base_) ? std::optional{base_} : std::nullopt};
    }

    /// A known step with a path, for those of its parts that are still there.
    DisassemblyStep take_again(DisassemblyStep step, const Move& move, Dismantling& work) {
        const std::vector<int> there = context_.parts_of(work.group());
        for (PathLeg& leg : step.path)
            std::erase_if(leg.parts, [&](int part) { return !std::ranges::binary_search(there, part); });
        std::erase_if(step.path, [](const PathLeg& leg) { return leg.parts.empty(); });
        step.move = context_.parts_of(move.units);
        work.take(step, analysis_.cramped);
        step.from = context_.parts_of(work.group());
        return step;
    }

    /// A move whose matrix is -k is made by the k-th of `path_steps`.
    void replay(std::span<const Move> moves, int target, std::span<const DisassemblyStep> path_steps = {}) {
        restart();
        std::optional<Dismantling> work{start_on(all_)};
        for (const Move& move : moves) {
            if (work->group().size() <= move.units.size())
                break;
            analysis_.sequence.push_back(move.matrix >= 0 ? work->take(move, analysis_.cramped)
                                                          : take_again(path_steps[-1 - move.matrix], move, *work));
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
        const std::vector<Unit> units = move ? std::vector<Unit>{} : units_in(work);
        while (!move && work.is_in_place() && find_direction_(units))
            move = work.best_move();
        if (move) {
            analysis_.sequence.push_back(work.take(*move, analysis_.cramped));
            return true;
        }
        PathAnswer answer{.reason = StuckReason::not_searched};
        if (context_.paths != nullptr) {
            const SearchDepth depth = clips_in(work).empty() ? SearchDepth::full : SearchDepth::past_a_clip;
            answer = context_.paths->split({analysis_, units, context_.poses, facts_.units[work.base()][0], depth},
                                           progress_);
        }
        if (!answer.step) {
            analysis_.stuck.push_back(explained(work.group(), answer.reason));
            return false;
        }
        follow(answer.step->path, context_.poses);
        work.take(*answer.step, analysis_.cramped);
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
    int failed_shortcuts_ = 0;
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
