#include "collision/interference/blocking_graph.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr int not_in_graph = -2, unplaced = -1;

/// Tarjan's algorithm, with a stack of its own because a chain of parts can be thousands long.
class Components {
public:
    Components(const BlockingGraph& graph, std::span<const int> group)
        : graph_(graph), component_(graph.size(), not_in_graph), number_(graph.size()), lowest_(graph.size()) {
        for (const int unit : group)
            component_[unit] = unplaced;
        for (const int unit : group)
            if (number_[unit] == 0)
                search_from(unit);
    }

    const std::vector<std::vector<int>>& sets() const { return sets_; }

    bool is_sink(const std::vector<int>& set) const {
        return std::all_of(set.begin(), set.end(), [&](int unit) {
            return std::all_of(graph_[unit].begin(), graph_[unit].end(), [&](int blocker) {
                return component_[blocker] == not_in_graph || component_[blocker] == component_[unit];
            });
        });
    }

private:
    void search_from(int root) {
        std::vector<std::pair<int, std::size_t>> path{{root, 0}};
        while (!path.empty()) {
            const auto [unit, edge] = path.back();
            if (number_[unit] == 0) {
                number_[unit] = lowest_[unit] = ++count_;
                waiting_.push_back(unit);
            }
            if (edge == graph_[unit].size()) {
                if (lowest_[unit] == number_[unit])
                    close_component(unit);
                path.pop_back();
                continue;
            }
            const int blocker = graph_[unit][edge];
            if (component_[blocker] == unplaced && number_[blocker] == 0) {
                path.emplace_back(blocker, 0);
                continue;
            }
            if (component_[blocker] == unplaced)
                lowest_[unit] = std::min(lowest_[unit], lowest_[blocker]);
            ++path.back().second;
        }
    }

    void close_component(int root) {
        std::vector<int>& set = sets_.emplace_back();
        while (component_[root] == unplaced) {
            set.push_back(waiting_.back());
            component_[waiting_.back()] = root;
            waiting_.pop_back();
        }
    }

    const BlockingGraph& graph_;
    std::vector<int> component_, number_, lowest_, waiting_;
    std::vector<std::vector<int>> sets_;
    int count_ = 0;
};

} // namespace

std::vector<std::vector<int>> movable_sets(const BlockingGraph& graph, std::span<const int> group) {
    const Components components(graph, group);
    std::vector<std::vector<int>> sinks;
    for (const std::vector<int>& set : components.sets())
        if (set.size() < group.size() && components.is_sink(set))
            sinks.push_back(set);
    return sinks;
}

} // namespace carom::inline interference
