#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace carom {

/// Union-find over the numbers below `count`. A set is known by its least member.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

    std::uint32_t find(std::uint32_t item) {
        while (parents_[item] != item)
            item = parents_[item] = parents_[parents_[item]];
        return item;
    }
    void join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[a > b ? a : b] = a > b ? b : a;
    }

private:
    std::vector<std::uint32_t> parents_;
};

} // namespace carom
