#include "physics/state/spatial_order.h"

#include "collision/base/branchless.h"
#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "physics/state/halving.h"

#include <bit>

namespace carom::physics {
namespace {

/// Sort again once neighbours in the arrays have drifted this many doublings further apart, on average.
constexpr double tolerated_spread = 0.4;
constexpr Index tolerated_unsorted = 64;

/// The mean base-2 logarithm of the distance between neighbours in the arrays, from a sample.
double spread(const WorldState& state) {
    const Index spacing = 8 * (1 + state.count() / 4096);
    double sum = 0, samples = 0;
    for (Index i = 0; i + 5 < state.sorted_count; i += spacing, ++samples) {
        const Vec3 apart = magnitudes(state.kinetics[i + 5].centre - state.kinetics[i].centre);
        const double distance = apart.x + apart.y + apart.z + std::min(state.traits[i].reach, 1e30);
        sum += 0x1p-52 * static_cast<double>(std::bit_cast<std::uint64_t>(distance));
    }
    return samples > 0 ? sum / samples : 0;
}

/// Cuts a range across its longest side at a boundary of chunks or, within one, of broad-phase groups.
Index split(std::vector<SpaceItem>& items, const IndexPair& range) {
    const auto [begin, end] = range;
    const Index unit = begin / chunk_size != (end - 1) / chunk_size ? chunk_size : BroadPhase::group;
    const Index first = begin / unit, last = (end + unit - 1) / unit;
    const Index middle = unit * (unit == chunk_size ? middle_chunk(first, last) : (first + last) / 2);
    if (middle <= begin)
        return end;
    halve_in_space(std::span{items}.subspan(begin, end - begin), middle - begin);
    return middle;
}

void sort_range(std::vector<SpaceItem>& items, const IndexPair& range) {
    const Index middle = split(items, range);
    if (middle == range.b)
        return;
    if (range.b - range.a > 2048)
        return parallel_for(2, [&](std::size_t half) {
            sort_range(items, half == 0 ? IndexPair{range.a, middle} : IndexPair{middle, range.b});
        });
    sort_range(items, {range.a, middle});
    sort_range(items, {middle, range.b});
}

/// Small dynamic bodies first, then those 8, 64... times as large, then the rest in the same way. A large body among
/// small ones would swell every tree node above it.
std::vector<SpaceItem> sorted_items(const WorldState& state) {
    double least = infinity;
    Vec3 origin{0};
    for (Index i = 0; i < state.count(); ++i)
        if (state.traits[i].shape && state.traits[i].reach < least) {
            least = state.traits[i].reach;
            origin = state.kinetics[i].centre;
        }
    std::vector<SpaceItem> items;
    items.reserve(state.count());
    for (Index i = 0; i < state.count(); ++i)
        if (const Traits& body = state.traits[i]; body.shape) {
            const int scale = body.reach < 8 * least ? 0 : std::ilogb(std::min(1e30, body.reach / least)) / 3;
            const Vec3 position = clamp(state.kinetics[i].centre - origin, -1e30, 1e30);
            items.push_back({Vec3f{position}, i, (body.reach < infinity ? scale : 99) + (body.dynamic() ? 0 : 100)});
        }
    if (!std::ranges::is_sorted(items, {}, &SpaceItem::rank))
        std::ranges::stable_sort(items, {}, &SpaceItem::rank);
    for (Index begin = 0, end = 0; begin < items.size(); begin = end) {
        while (end < items.size() && items[end].rank == items[begin].rank)
            ++end;
        sort_range(items, {begin, end});
    }
    return items;
}

template <class T>
void permute(std::vector<T>& values, const std::vector<SpaceItem>& items) {
    std::vector<T> sorted;
    sorted.reserve(items.size());
    for (std::size_t k = 0; k < items.size(); ++k) {
        prefetch(values[items[std::min(k + 16, items.size() - 1)].index]);
        sorted.push_back(values[items[k].index]);
    }
    values = std::move(sorted);
}

void swap_sides(Manifold& manifold, std::span<CachedPoint> points) {
    manifold.normal = -manifold.normal;
    manifold.friction = -manifold.friction;
    manifold.torque = -manifold.torque;
    for (CachedPoint& point : points)
        std::swap(point.arm_a, point.arm_b);
}

void renumber_contacts(WorldState& state, const std::vector<Index>& new_index) {
    struct Entry {
        IndexPair pair;
        std::uint32_t chunk, manifold;
        auto operator<=>(const Entry&) const = default;
    };
    const std::vector<ContactChunk> old = std::move(state.contacts);
    std::vector<std::vector<Entry>> entries((state.count() + chunk_size - 1) / chunk_size);
    for (std::uint32_t chunk = 0; chunk < old.size(); ++chunk)
        for (std::uint32_t k = 0; k < old[chunk].manifolds.size(); ++k) {
            const auto [a, b] = old[chunk].manifolds[k].pair;
            if (const IndexPair pair = ordered(new_index[a], new_index[b]); pair.b != no_index)
                entries[pair.a / chunk_size].push_back({pair, chunk, k});
        }
    state.contacts.assign(entries.size(), {});
    parallel_for(entries.size(), [&](std::size_t chunk) {
        std::ranges::sort(entries[chunk]);
        ContactChunk& target = state.contacts[chunk];
        for (const Entry& entry : entries[chunk]) {
            Manifold& manifold = target.append(old[entry.chunk], old[entry.chunk].manifolds[entry.manifold]);
            if (new_index[manifold.pair.a] != entry.pair.a)
                swap_sides(manifold, target.points_of(manifold));
            manifold.pair = entry.pair;
        }
    });
}

} // namespace

bool keep_spatial_order(WorldState& state) {
    const bool mixed = state.count() > chunk_size && (state.count() - state.sorted_count > tolerated_unsorted ||
                                                      spread(state) > state.sorted_spread + tolerated_spread);
    const bool sorting = mixed || state.removed;
    if (sorting) {
        const std::vector<SpaceItem> items = sorted_items(state);
        std::vector<Index> new_index(state.count(), no_index);
        for (Index i = 0; i < items.size(); ++i) {
            new_index[items[i].index] = i;
            state.records[state.traits[items[i].index].slot].index = i;
        }
        parallel_for(2, [&](std::size_t half) {
            if (half == 0)
                return permute(state.traits, items);
            permute(state.kinetics, items);
            permute(state.status, items);
        });
        renumber_contacts(state, new_index);
        state.removed = false;
        state.sorted_count = state.count();
        state.sorted_spread = spread(state);
    }
    state.contacts.resize((state.count() + chunk_size - 1) / chunk_size);
    return sorting;
}

} // namespace carom::physics
