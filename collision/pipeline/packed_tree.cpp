#include "collision/pipeline/packed_tree.h"

#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "collision/base/simd.h"
#include "collision/mesh/triangle_tree.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/pipeline/packed_tree.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each child of `node` that overlaps `box`.
HWY_INLINE unsigned overlapping(const PackedTree::Node& node, const Proxy& box) {
    const hn::CappedTag<float, BroadPhase::group> d;
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < BroadPhase::group; lane += hn::Lanes(d)) {
        const auto along = [&](int axis) HWY_ATTR {
            return hn::And(hn::Le(hn::Load(d, &node.min[axis][lane]), hn::Set(d, box.max[axis])),
                           hn::Ge(hn::Load(d, &node.max[axis][lane]), hn::Set(d, box.min[axis])));
        };
        std::array<std::uint8_t, 8> bytes;
        hn::StoreMaskBits(d, hn::And(along(0), hn::And(along(1), along(2))), bytes.data());
        bits |= unsigned{bytes[0]} << lane;
    }
    return bits;
}

/// Writes `base` plus the place of each of the eight `bits` that is set, and returns their end. It needs room for
/// eight.
HWY_INLINE std::uint32_t* list_bits(unsigned bits, std::uint32_t base, std::uint32_t* out) {
    static constexpr auto places = [] {
        std::array<std::array<std::uint8_t, 8>, 256> table{};
        for (unsigned set = 0; set < table.size(); ++set)
            for (unsigned rest = set, k = 0; rest != 0; rest &= rest - 1)
                table[set][k++] = static_cast<std::uint8_t>(std::countr_zero(rest));
        return table;
    }();
    const hn::CappedTag<std::uint32_t, 8> d;
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(d))
        hn::StoreU(hn::PromoteTo(d, hn::LoadU(bytes, &places[bits][lane])) + hn::Set(d, base), d, out + lane);
    return out + std::popcount(bits);
}

struct Search {
    const PackedTree::Levels& levels;
    const Proxy& box;
    std::size_t last_level; ///< The children of this level's nodes are what is sought.
    std::uint32_t first;    ///< Those before it are left out.
    bool active_only;
    std::vector<std::uint32_t>& out;
};

void descend(const Search& search, std::size_t level, std::uint32_t index) {
    const PackedTree::Node& node = search.levels[level][index];
    unsigned bits = overlapping(node, search.box) & (search.active_only ? node.active : 0xffU);
    if (const std::uint32_t least = search.first >> (3 * (level - search.last_level)); least > 8 * index)
        bits &= 0xffU << (least - 8 * index);
    for (; bits != 0; bits &= bits - 1) {
        const std::uint32_t child = 8 * index + std::countr_zero(bits);
        if (level == search.last_level)
            search.out.push_back(child);
        else
            descend(search, level - 1, child);
    }
}

void query_tree(const PackedTree::Levels& levels, const Proxy& box, std::vector<std::uint32_t>& out) {
    // Level by level, with all of a node's overlapping children listed at once, there are few branches to guess wrong.
    thread_local std::array<std::vector<std::uint32_t>, 2> lists{{{0}, {0}}};
    lists[(levels.size() - 1) % 2][0] = 0;
    std::size_t count = 1;
    for (std::size_t level = levels.size(); level-- > 0;) {
        std::vector<std::uint32_t>& children = lists[1 - level % 2];
        if (children.size() < 8 * count)
            children.resize(8 * count);
        std::uint32_t* end = children.data();
        for (const std::uint32_t index : std::span{lists[level % 2].data(), count})
            end = list_bits(overlapping(levels[level][index], box), 8 * index, end);
        count = end - children.data();
    }
    out.insert(out.end(), lists[1].data(), lists[1].data() + count);
}

/// Each proxy of a leaf meets the eight of each near leaf at a time.
HWY_INLINE void pairs_of_leaf(const std::vector<PackedTree::Node>& leaves, std::uint32_t leaf,
                              std::span<const std::uint32_t> near, std::vector<IndexPair>& out) {
    const PackedTree::Node& own = leaves[leaf];
    for (std::uint32_t lane = 0; lane < 8; ++lane) {
        const Proxy box = own.child(lane);
        const unsigned any = box.active ? 0xffU : 0;
        for (std::size_t start = 0; start < near.size(); start += 8) {
            // Gathering the answers in one word leaves a single unpredictable branch for eight leaves.
            std::uint64_t bits = 0;
            for (std::size_t k = start; k < std::min(start + 8, near.size()); ++k) {
                const PackedTree::Node& other = leaves[near[k]];
                bits |= std::uint64_t{overlapping(other, box) & (any | other.active)} << (8 * (k - start));
            }
            if (near[start] == leaf)
                bits &= ~std::uint64_t{1} << lane;
            for (; bits != 0; bits &= bits - 1) {
                const auto bit = static_cast<std::uint32_t>(std::countr_zero(bits));
                out.push_back({8 * leaf + lane, 8 * near[start + bit / 8] + bit % 8});
            }
        }
    }
}

// One walk of the tree finds the twigs, the parents of leaves, that are near a twig. Its eight leaves share them.
void pairs_of_leaves(const PackedTree::Levels& levels, std::uint32_t first, std::uint32_t last,
                     std::vector<IndexPair>& out) {
    std::vector<std::uint32_t> twigs, near;
    for (std::uint32_t leaf = first; leaf < last; ++leaf) {
        if (const std::uint32_t twig = leaf / 8; leaf == first || leaf % 8 == 0) {
            const Proxy box = levels[2][twig / 8].child(twig % 8);
            twigs.clear();
            descend({levels, box, 2, twig, !box.active, twigs}, levels.size() - 1, 0);
            near.resize(8 * twigs.size());
        }
        const Proxy box = levels[1][leaf / 8].child(leaf % 8);
        std::uint32_t* end = near.data();
        for (const std::uint32_t twig : twigs) {
            const PackedTree::Node& node = levels[1][twig];
            const unsigned bits = overlapping(node, box) & (box.active ? 0xffU : node.active);
            end = list_bits(bits & (twig == leaf / 8 ? 0xffU << leaf % 8 : 0xffU), 8 * twig, end);
        }
        if (end != near.data())
            pairs_of_leaf(levels[0], leaf, {near.data(), end}, out);
    }
}

} // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(query_tree);
HWY_EXPORT(pairs_of_leaves);

Proxy PackedTree::Node::child(std::uint32_t lane) const {
    return {{min[0][lane], min[1][lane], min[2][lane]},
            {max[0][lane], max[1][lane], max[2][lane]},
            (active >> lane & 1U) != 0};
}

void PackedTree::Node::set_child(std::uint32_t lane, const Proxy& box) {
    for (int axis = 0; axis < 3; ++axis) {
        min[axis][lane] = box.min[axis];
        max[axis][lane] = box.max[axis];
    }
    active |= (box.active ? 1U : 0U) << lane;
}

Proxy PackedTree::Node::bounds() const {
    Proxy box{.active = active != 0};
    for (int axis = 0; axis < 3; ++axis)
        for (std::uint32_t lane = 0; lane < group; ++lane) {
            box.min[axis] = std::min(box.min[axis], min[axis][lane]);
            box.max[axis] = std::max(box.max[axis], max[axis][lane]);
        }
    return box;
}

void PackedTree::build(std::span<const Proxy> proxies) {
    std::size_t levels = 0;
    for (std::size_t count = proxies.size(); levels < 3 || count > 1; ++levels) {
        levels_.resize(std::max(levels_.size(), levels + 1));
        levels_[levels].resize(count = std::max<std::size_t>(1, (count + group - 1) / group));
    }
    levels_.resize(levels);
    const auto fill = [&](std::size_t level, std::size_t begin, std::size_t end) {
        const std::size_t children = level == 0 ? proxies.size() : levels_[level - 1].size();
        for (std::size_t n = begin; n < std::min(end, levels_[level].size()); ++n) {
            Node& node = levels_[level][n];
            node.active = 0;
            for (std::uint32_t lane = 0; lane < group; ++lane) {
                if (const std::size_t child = group * n + lane; child >= children)
                    node.set_child(lane, {});
                else
                    node.set_child(lane, level == 0 ? proxies[child] : levels_[level - 1][child].bounds());
            }
        }
    };
    // Leaves and their twigs go together, so that they are made, read and searched in one core's cache.
    parallel_ranges(levels_[1].size(), 2, [&](std::size_t begin, std::size_t end) {
        for (std::size_t leaf = group * begin; leaf < std::min(group * end, levels_[0].size()); ++leaf)
            prefetch_to_write(levels_[0][leaf]);
        fill(0, group * begin, group * end);
        fill(1, begin, end);
    });
    for (std::size_t level = 2; level < levels; ++level)
        fill(level, 0, levels_[level].size());
}

void PackedTree::find_pairs(std::uint32_t first, std::uint32_t last, std::vector<IndexPair>& out) const {
    HWY_DYNAMIC_DISPATCH(pairs_of_leaves)(levels_, first / group, (last + group - 1) / group, out);
}

void PackedTree::query(const Proxy& box, std::vector<std::uint32_t>& out) const {
    HWY_DYNAMIC_DISPATCH(query_tree)(levels_, box, out);
}

std::size_t PackedTree::cast(const Ray& ray, const double& limit, double radius,
                             const std::function<void(std::uint32_t)>& visit) const {
    const Vec3 inverse = 1.0 / ray.direction;
    const auto open = [&](const auto& self, std::size_t level, std::uint32_t index) -> std::size_t {
        const Node& node = levels_[level][index];
        std::array<double, group> entries;
        for (std::uint32_t k = 0; k < group; ++k) {
            const Aabb box{{node.min[0][k], node.min[1][k], node.min[2][k]},
                           {node.max[0][k], node.max[1][k], node.max[2][k]}};
            entries[k] = box.empty() ? infinity : entry_distance(ray.origin, inverse, box.grown(radius));
        }
        for (std::size_t opened = 1;;) {
            const auto lane = static_cast<std::uint32_t>(std::ranges::min_element(entries) - entries.begin());
            if (entries[lane] == infinity || entries[lane] > limit)
                return opened;
            entries[lane] = infinity;
            if (level == 0)
                visit(group * index + lane);
            else
                opened += self(self, level - 1, group * index + lane);
        }
    };
    return open(open, levels_.size() - 1, 0);
}

void PackedTree::move(std::uint32_t index, const Proxy& box) {
    levels_[0][index / group].set_child(index % group, box);
    for (std::size_t level = 1; level < levels_.size(); ++level) {
        index /= group;
        Node& node = levels_[level][index / group];
        node.active |= (box.active ? 1U : 0U) << index % group;
        for (int axis = 0; axis < 3; ++axis) {
            node.min[axis][index % group] = std::min(node.min[axis][index % group], box.min[axis]);
            node.max[axis][index % group] = std::max(node.max[axis][index % group], box.max[axis]);
        }
    }
}

} // namespace carom
#endif
