#include "collision/disassembly/extraction.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace carom::inline interference {
namespace {

/// Taking a unit away never blocks another. So getting one out is a choice of one move for it, and in turn of one for
/// each unit that blocks a chosen move, with no circle among them. This is a branch and bound over those choices.
class ExtractionSearch {
public:
    ExtractionSearch(const ExtractionQuery& query, std::span<const int> group, int base, Progress& progress)
        : query_(query), progress_(progress), state_(query.tool_needs.size(), State::gone), ways_(state_.size()),
          shares_(state_.size(), 1.0) {
        for (const int unit : group)
            state_[unit] = State::in_place;
        for (const int unit : group)
            add_ways({unit}, base);
        for (const std::vector<int>& set : query.subassemblies)
            if (set.size() < group.size() && std::ranges::includes(group, set))
                if (const std::vector<int> rest = unfastened(set); rest.size() > 1)
                    add_ways(rest, base);
        for (const auto& [move, blockers] : query.paths)
            if (move.units.size() < group.size() && std::ranges::includes(group, move.units) &&
                !std::ranges::binary_search(move.units, base))
                add_way({move, blockers, {}, infinity}, base);
    }

    std::optional<Extraction> run() && {
        if (!find_any())
            return std::nullopt;
        for (std::vector<const Way*>& ways : ways_)
            std::ranges::stable_sort(ways, {}, [](const Way* way) {
                return std::pair{way->blockers.size() + way->after.size(), way->awkwardness};
            });
        agenda_ = {{query_.target}};
        search();
        Extraction result{.fewest = work_left_ > 0};
        std::vector<bool> gone(state_.size());
        for (const Way* way : best_) {
            Move move = way->move;
            std::erase_if(move.units, [&](int unit) { return gone[unit]; });
            for (const int unit : move.units)
                gone[unit] = true;
            result.moves.push_back(std::move(move));
        }
        // Only the last can hold the target. Whatever has left it already needs no move within it.
        for (Move move : best_.back()->after) {
            std::erase_if(move.units, [&](int unit) {
                return !std::ranges::binary_search(result.moves[best_.size() - 1].units, unit);
            });
            if (!move.units.empty())
                result.moves.push_back(std::move(move));
        }
        return result;
    }

private:
    enum class State { in_place, waiting, gone };
    struct Way {
        Move move;
        std::vector<int> blockers;
        std::vector<Move> after; ///< That get the target out of this move's units.
        double awkwardness = 0;
    };
    /// A unit to be got rid of or, with a way, the moment to make that move.
    struct Task {
        int unit = 0;
        const Way* way = nullptr;
    };

    /// Without the screws that hold it to the rest.
    std::vector<int> unfastened(std::vector<int> set) const {
        for (std::size_t before = 0; std::exchange(before, set.size()) != set.size();)
            for (int unit = 0; unit < std::ssize(state_); ++unit)
                if (state_[unit] != State::gone && !std::ranges::binary_search(set, unit))
                    for (const int fastener : query_.fasteners[unit])
                        std::erase(set, fastener);
        return set;
    }

    /// What must go first, whichever way it leaves.
    std::vector<int> needs_of(const std::vector<int>& set) const {
        std::vector<int> needs = set.size() == 1 ? query_.tool_needs[set[0]] : std::vector<int>{};
        for (const int unit : set) {
            std::ranges::copy(query_.fasteners[unit], std::back_inserter(needs));
            std::ranges::remove_copy(query_.washers[unit], std::back_inserter(needs), query_.target);
        }
        return needs;
    }

    void add_ways(const std::vector<int>& set, int base) {
        const auto holds = [&](int unit) { return std::ranges::binary_search(set, unit); };
        if (holds(base))
            return;
        std::vector<Move> after;
        if (set.size() > 1 && holds(query_.target)) {
            std::optional<Extraction> within = ExtractionSearch{query_, set, -1, progress_}.run();
            if (!within)
                return;
            after = std::move(within->moves);
        }
        for (int matrix = 0; matrix < std::ssize(query_.graphs); ++matrix) {
            Way way{{set, matrix}, {}, after};
            for (const int unit : set)
                std::ranges::copy(query_.graphs[matrix][unit], std::back_inserter(way.blockers));
            way.awkwardness = query_.awkwardness(way.move);
            add_way(std::move(way), base);
        }
    }

    void add_way(Way way, int base) {
        std::vector<int>& blockers = way.blockers;
        std::ranges::copy(needs_of(way.move.units), std::back_inserter(blockers));
        std::erase_if(blockers, [&](int unit) {
            return state_[unit] == State::gone || std::ranges::binary_search(way.move.units, unit);
        });
        std::ranges::sort(blockers);
        blockers.erase(std::unique(blockers.begin(), blockers.end()), blockers.end());
        if (!std::ranges::binary_search(blockers, base) && !std::ranges::binary_search(blockers, query_.target))
            all_.push_back(std::move(way));
    }

    bool frees_target(const Way& way) const { return std::ranges::binary_search(way.move.units, query_.target); }

    /// Makes every move that is possible, round after round. That gives a first answer, and shows which never are.
    bool find_any() {
        std::vector<const Way*> made, made_for(state_.size());
        std::vector<bool> possible(all_.size());
        for (bool more = true; std::exchange(more, false);) {
            progress_.report(0);
            for (std::size_t k = 0; k < all_.size(); ++k) {
                const Way& way = all_[k];
                if (possible[k] ||
                    !std::ranges::all_of(way.blockers, [&](int unit) { return made_for[unit] != nullptr; }))
                    continue;
                possible[k] = more = true;
                made.push_back(&way);
                for (const int unit : frees_target(way) ? std::vector{query_.target} : way.move.units) {
                    ways_[unit].push_back(&way);
                    made_for[unit] = made_for[unit] != nullptr ? made_for[unit] : &way;
                    shares_[unit] = std::min(shares_[unit], 1.0 / static_cast<double>(way.move.units.size()));
                }
            }
        }
        if (made_for[query_.target] == nullptr)
            return false;
        std::set<const Way*> needed{made_for[query_.target]};
        for (auto way = made.rbegin(); way != made.rend(); ++way) {
            if (!needed.contains(*way))
                continue;
            best_.insert(best_.begin(), *way);
            for (const int unit : (*way)->blockers)
                needed.insert(made_for[unit]);
        }
        // A way that is as short, and less awkward, is still wanted.
        to_beat_ = static_cast<double>(best_.size() + best_.back()->after.size()) + 1;
        return true;
    }

    /// No answer that keeps the choices so far is shorter.
    double least_length() const {
        double length = static_cast<double>(made_.size());
        std::set<int> wanted;
        for (const Task& task : agenda_) {
            if (task.way != nullptr)
                length += 1 + static_cast<double>(task.way->after.size());
            else if (state_[task.unit] == State::in_place && wanted.insert(task.unit).second)
                length += shares_[task.unit];
        }
        return std::ceil(length - 1e-9);
    }

    void search() {
        if (agenda_.empty()) {
            best_ = made_;
            to_beat_ = static_cast<double>(made_.size() + made_.back()->after.size());
            return;
        }
        const std::vector<Task> agenda = agenda_;
        while (agenda_.back().way == nullptr && state_[agenda_.back().unit] == State::gone)
            agenda_.pop_back();
        const Task task = agenda_.back();
        agenda_.pop_back();
        if (task.way != nullptr) {
            made_.push_back(task.way);
            with_state(*task.way, State::waiting, State::gone);
            made_.pop_back();
        } else if (state_[task.unit] == State::in_place) {
            for (const Way* way : ways_[task.unit])
                attempt(*way);
        }
        agenda_ = agenda;
    }

    void attempt(const Way& way) {
        const auto waits = [&](int unit) { return state_[unit] == State::waiting; };
        if (work_left_ <= 0 || std::ranges::any_of(way.move.units, waits) || std::ranges::any_of(way.blockers, waits))
            return;
        const std::size_t before = agenda_.size();
        agenda_.push_back({0, &way});
        for (auto unit = way.blockers.rbegin(); unit != way.blockers.rend(); ++unit)
            if (state_[*unit] != State::gone)
                agenda_.push_back({*unit});
        work_left_ -= std::ssize(agenda_);
        progress_.report(1 - static_cast<double>(work_left_) / most_work);
        if (least_length() < to_beat_)
            with_state(way, State::in_place, State::waiting);
        agenda_.resize(before);
    }

    /// Searches on with those of the way's units that are in one state put in another.
    void with_state(const Way& way, State from, State to) {
        std::vector<int> changed;
        std::ranges::copy_if(way.move.units, std::back_inserter(changed),
                             [&](int unit) { return state_[unit] == from; });
        for (const int unit : changed)
            state_[unit] = to;
        search();
        for (const int unit : changed)
            state_[unit] = from;
    }

    static constexpr std::ptrdiff_t most_work = 5'000'000;

    const ExtractionQuery& query_;
    Progress& progress_;
    std::vector<State> state_;
    std::vector<Way> all_;
    std::vector<std::vector<const Way*>> ways_; ///< That take each unit away.
    std::vector<double> shares_;                ///< The least share of a move that each unit costs.
    std::vector<Task> agenda_;                  ///< The last comes first.
    std::vector<const Way*> made_, best_;
    double to_beat_ = infinity;
    std::ptrdiff_t work_left_ = most_work;
};

} // namespace

std::optional<Extraction> find_extraction(const ExtractionQuery& query, Progress& progress) {
    std::vector<int> all(query.tool_needs.size());
    std::iota(all.begin(), all.end(), 0);
    return ExtractionSearch{query, all, query.base, progress}.run();
}

} // namespace carom::inline interference
