#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace carom::physics {

/// The run of a sorted vector in which `member` equals `key`.
template <class Vector, class Key, class Member>
auto run_of(Vector& values, const Key& key, Member member) {
    return std::span{std::ranges::lower_bound(values, key, {}, member),
                     std::ranges::upper_bound(values, key, {}, member)};
}

/// Empties a list that is refilled every step. If it is far larger than its last use needed, its memory goes too.
template <class T>
void clear_and_trim(std::vector<T>& values) {
    if (values.capacity() > 2 * values.size() + 1024)
        values = std::vector<T>();
    values.clear();
}

template <class T>
void sort_unique(std::vector<T>& values) {
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

} // namespace carom::physics
