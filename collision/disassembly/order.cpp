#include "collision/disassembly/order.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <tuple>

namespace carom::inline interference {
namespace {

/// Indices of units, in rising order, which is from the smallest to the largest.
using Group = std::vector<int>;

struct Move {
    Group units;
    int matrix = 0;
};

class Planner {
public:
    Planner(AssemblyAnalysis& analysis, std::span<const Part> parts, std::vector<Unit> units, std::optional<int> base)
        : analysis_(analysis), units_(std::move(units)) {
        for (const Part& part : parts)
            boxes_.push_back(part.mesh.bounds());
        const auto size = [&](const Unit& unit) { return length(bounds(unit).size()); };
        std::stable_sort(units_.begin(), units_.end(), [&](const Unit& a, const Unit& b) { return size(a) < size(b); });
        for (std::size_t unit = 0; unit < units_.size(); ++unit)
            if (base && std::count(units_[unit].begin(), units_[unit].end(), *base) > 0)
                base_ = static_cast<int>(unit);
    }

    void run(const DirectionFinder& find_direction, Progress& progress) {
        std::deque<Group> groups(1, Group(units_.size()));
        std::iota(groups[0].begin(), groups[0].end(), 0);
        while (!groups.empty()) {
            progress.report(static_cast<double>(analysis_.sequence.size()) / static_cast<double>(units_.size() + 1));
            Group& group = groups.front();
            if (group.size() < 2) {
                groups.pop_front();
            } else if (const std::optional<Move> move = best_move(group)) {
                std::erase_if(
                    group, [&](int unit) { return std::binary_search(move->units.begin(), move->units.end(), unit); });
                analysis_.sequence.push_back(
                    {parts_of(move->units), parts_of(group), analysis_.matrices[move->matrix].direction, move->matrix});
                groups.push_back(move->units);
            } else if (!find_direction(units_of(group))) {
                stuck_.push_back(std::move(group));
                groups.pop_front();
            }
        }
        for (const Group& group : stuck_)
            analysis_.stuck.push_back(explained(group));
    }

private:
    Aabb bounds(std::span<const int> parts) const {
        Aabb box;
        for (const int part : parts)
            box.include(boxes_[part]);
        return box;
    }

    std::vector<Unit> units_of(const Group& group) const {
        std::vector<Unit> units;
        for (const int unit : group)
            units.push_back(units_[unit]);
        return units;
    }

    std::vector<int> parts_of(const Group& group) const {
        std::vector<int> parts;
        for (const int unit : group)
            parts.insert(parts.end(), units_[unit].begin(), units_[unit].end());
        std::sort(parts.begin(), parts.end());
        return parts;
    }

    std::vector<Move> moves_of_smallest_free_unit(const Group& group) const {
        std::vector<bool> present(units_.size());
        for (const int unit : group)
            present[unit] = true;
        std::vector<Move> moves;
        for (auto unit = group.begin(); unit != group.end() && moves.empty(); ++unit) {
            for (std::size_t matrix = 0; matrix < graphs_.size() && *unit != base_; ++matrix) {
                const std::vector<int>& blockers = graphs_[matrix][*unit];
                if (std::none_of(blockers.rbegin(), blockers.rend(), [&](int other) { return present[other]; }))
                    moves.push_back({{*unit}, static_cast<int>(matrix)});
            }
        }
        return moves;
    }

    std::vector<Move> moves_of_subassemblies(const Group& group) const {
        std::vector<Move> moves;
        for (std::size_t matrix = 0; matrix < graphs_.size(); ++matrix) {
            for (Group& set : movable_sets(graphs_[matrix], group)) {
                std::sort(set.begin(), set.end());
                if (!std::binary_search(set.begin(), set.end(), base_))
                    moves.push_back({std::move(set), static_cast<int>(matrix)});
            }
        }
        return moves;
    }

    /// Lower is better.
    auto cost(const Move& move, const std::vector<int>& all_parts) const {
        const InterferenceMatrix& matrix = analysis_.matrices[move.matrix];
        const std::vector<int> moving = parts_of(move.units);
        int contacts = 0;
        for (const int other : all_parts)
            if (!std::binary_search(moving.begin(), moving.end(), other))
                for (const int part : moving)
                    contacts += matrix.at(part, other) == Interference::contact ? 1 : 0;
        const Aabb own = bounds(moving), whole = bounds(all_parts);
        const double way_out = dot(whole.centre() - own.centre(), matrix.direction) +
                               0.5 * dot(whole.size() + own.size(), abs(matrix.direction));
        return std::tuple{move.units.size(), move.units.back(), contacts, way_out};
    }

    std::optional<Move> best_move(const Group& group) {
        while (graphs_.size() < analysis_.matrices.size())
            graphs_.push_back(blocking_graph(analysis_.matrices[graphs_.size()], units_));
        std::vector<Move> moves = moves_of_smallest_free_unit(group);
        if (moves.empty())
            moves = moves_of_subassemblies(group);
        if (moves.empty())
            return std::nullopt;
        const std::vector<int> parts = parts_of(group);
        return *std::min_element(moves.begin(), moves.end(),
                                 [&](const Move& a, const Move& b) { return cost(a, parts) < cost(b, parts); });
    }

    Blockage least_blockage(int part, const Unit& unit, const std::vector<int>& group_parts) const {
        Blockage least{part};
        for (std::size_t matrix = 0; matrix < analysis_.matrices.size(); ++matrix) {
            Blockage blockage{part, static_cast<int>(matrix)};
            for (const int other : group_parts)
                if (analysis_.matrices[matrix].at(part, other) == Interference::collision &&
                    std::count(unit.begin(), unit.end(), other) == 0)
                    blockage.blockers.push_back(other);
            if (!blockage.blockers.empty() &&
                (least.blockers.empty() || blockage.blockers.size() < least.blockers.size()))
                least = std::move(blockage);
        }
        return least;
    }

    StuckGroup explained(const Group& group) const {
        StuckGroup stuck{parts_of(group)};
        for (const int unit : group)
            for (const int part : units_[unit])
                if (Blockage blockage = least_blockage(part, units_[unit], stuck.parts); !blockage.blockers.empty())
                    stuck.blockages.push_back(std::move(blockage));
        std::sort(stuck.blockages.begin(), stuck.blockages.end(),
                  [](const Blockage& a, const Blockage& b) { return a.part < b.part; });
        return stuck;
    }

    AssemblyAnalysis& analysis_;
    std::vector<Unit> units_;
    std::vector<Aabb> boxes_;
    std::vector<BlockingGraph> graphs_;
    std::vector<Group> stuck_;
    int base_ = -1;
};

} // namespace

void plan_disassembly(AssemblyAnalysis& analysis, std::span<const Part> parts, std::vector<Unit> units,
                      std::optional<int> base, const DirectionFinder& find_direction, Progress& progress) {
    Planner{analysis, parts, std::move(units), base}.run(find_direction, progress);
}

} // namespace carom::inline interference
