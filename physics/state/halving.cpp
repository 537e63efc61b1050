#include "physics/state/halving.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace carom::physics {
namespace {

/// std::swap stores one item member by member, and the next swap then stalls on loading it in one piece.
void swap_whole(SpaceItem& a, SpaceItem& b) {
    using Bytes = std::array<char, sizeof(SpaceItem)>;
    const auto first = std::bit_cast<Bytes>(a), second = std::bit_cast<Bytes>(b);
    std::memcpy(&a, &second, sizeof(SpaceItem));
    std::memcpy(&b, &first, sizeof(SpaceItem));
}

/// As std::nth_element along an axis, but with no branch on a comparison, which would be guessed wrong half the time.
void select(SpaceItem* begin, SpaceItem* middle, SpaceItem* end, int axis) {
    const auto key = [axis](const SpaceItem& item) { return item.position[axis]; };
    const auto move_forward = [&](auto&& wanted) {
        SpaceItem* boundary = begin;
        for (SpaceItem* item = begin; item != end; ++item) {
            const bool taken = wanted(key(*item));
            swap_whole(*item, *boundary);
            boundary += taken ? 1 : 0;
        }
        return boundary;
    };
    // A run of bad pivots ends in the library's method, whose time is bounded.
    for (int rounds = 0; begin < middle && middle < end; ++rounds) {
        if (rounds == 40)
            return std::nth_element(begin, middle, end,
                                    [&](const SpaceItem& p, const SpaceItem& q) { return key(p) < key(q); });
        const float a = key(*begin), b = key(*middle), c = key(end[-1]);
        const float pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
        SpaceItem* boundary = move_forward([&](float value) { return value < pivot; });
        if (boundary == begin) {
            begin = move_forward([&](float value) { return value <= pivot; });
            continue;
        }
        (boundary <= middle ? begin : end) = boundary;
    }
}

} // namespace

void halve_in_space(std::span<SpaceItem> items, std::size_t first) {
    Vec3f low = items[0].position, high = low;
    for (const SpaceItem& item : items) {
        low = min(low, item.position);
        high = max(high, item.position);
    }
    const Vec3f size = high - low;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.z >= size.y ? 2 : 1);
    select(items.data(), items.data() + first, items.data() + items.size(), axis);
}

} // namespace carom::physics
