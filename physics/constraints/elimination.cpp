#include "physics/constraints/elimination.h"

#include "physics/state/lists.h"

namespace carom::physics {
namespace {

constexpr std::uint32_t unranked = ~0U;

template <class Lists>
void empty_lists(Lists& lists, std::size_t count) {
    lists.resize(std::max(lists.size(), count));
    for (std::size_t k = 0; k < count; ++k)
        lists[k].clear();
}

} // namespace

/// Writes a node's column, and makes all its neighbours each other's.
void Elimination::eliminate(std::uint32_t node) {
    const std::size_t first = rows_.size();
    for (const std::uint32_t other : neighbours_[node])
        if (ranks_[other] == unranked)
            rows_.push_back(other);
    const std::span column = std::span{rows_}.subspan(first);
    cost_ += static_cast<double>((column.size() + 1) * (column.size() + 1));
    for (const std::uint32_t one : column) {
        std::vector<std::uint32_t>& list = neighbours_[one];
        --degrees_[one];
        for (const std::uint32_t other : column) {
            if (other == one)
                continue;
            if (const auto place = std::ranges::lower_bound(list, other); place == list.end() || *place != other) {
                list.insert(place, other);
                ++degrees_[one];
            }
        }
        by_degree_[degrees_[one]].push_back(one);
        least_degree_ = std::min(least_degree_, degrees_[one]);
    }
}

bool Elimination::plan(std::uint32_t nodes, std::span<const IndexPair> edges, double most_cost) {
    empty_lists(neighbours_, nodes);
    empty_lists(by_degree_, nodes);
    for (const auto [a, b] : edges) {
        neighbours_[a].push_back(b);
        neighbours_[b].push_back(a);
    }
    degrees_.resize(nodes);
    for (std::uint32_t node = 0; node < nodes; ++node) {
        sort_unique(neighbours_[node]);
        degrees_[node] = static_cast<std::uint32_t>(neighbours_[node].size());
        by_degree_[degrees_[node]].push_back(node);
    }

    ranks_.assign(nodes, unranked);
    starts_.assign(1, 0);
    rows_.clear();
    cost_ = least_degree_ = 0;
    for (std::uint32_t rank = 0; rank < nodes;) {
        while (by_degree_[least_degree_].empty())
            ++least_degree_;
        const std::uint32_t node = by_degree_[least_degree_].back();
        by_degree_[least_degree_].pop_back();
        if (ranks_[node] != unranked || degrees_[node] != least_degree_)
            continue;
        ranks_[node] = rank++;
        eliminate(node);
        starts_.push_back(entries());
        if (cost_ > most_cost)
            return false;
    }
    for (std::uint32_t& row : rows_)
        row = ranks_[row];
    for (std::uint32_t column = 0; column < nodes; ++column)
        std::sort(rows_.begin() + starts_[column], rows_.begin() + starts_[column + 1]);
    return true;
}

std::uint32_t Elimination::find(std::uint32_t row, std::uint32_t column) const {
    const auto last = rows_.begin() + starts_[column + 1];
    const auto found = std::lower_bound(rows_.begin() + starts_[column], last, row);
    return found != last && *found == row ? static_cast<std::uint32_t>(found - rows_.begin()) : entries();
}

} // namespace carom::physics
