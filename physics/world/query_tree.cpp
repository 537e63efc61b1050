#include "physics/world/query_tree.h"

#include "collision/pipeline/tolerances.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace carom::physics {
namespace {

/// Building the tree takes about as long as this many scans of all bodies.
constexpr std::size_t scans_per_build = 32;

double padded(double reach) {
    return reach * (1 + tolerance::touch);
}

Proxy query_proxy(const WorldState& state, Index body, const Vec3& origin) {
    const Vec3 centre = state.kinetics[body].centre;
    if (!state.traits[body].shape || !is_finite(centre))
        return {};
    return Proxy::around(Aabb{centre - origin, centre - origin}.grown(padded(state.traits[body].reach)), Vec3{0}, true);
}

struct Located {
    Vec3 centre;
    Index body;
};

/// Halves the bodies across their longest side, again and again, at the boundaries of the tree's nodes.
void sort_into_nodes(std::span<Located> items) {
    if (items.size() <= BroadPhase::group)
        return;
    Aabb box;
    for (const Located& item : items)
        box.include(item.centre);
    const Vec3 size = box.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = std::bit_floor(items.size() - 1);
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [axis](const Located& item) { return item.centre[axis]; });
    sort_into_nodes(items.first(half));
    sort_into_nodes(items.subspan(half));
}

} // namespace

bool QueryTree::needs_building(const WorldState& state) const {
    return state.settings.broad_phase == "tree" &&
           (work_ > scans_per_build * state.count() || (tree_ && state.count() > leaves_.size()));
}

void QueryTree::build(const WorldState& state) {
    std::vector<Located> items(state.count());
    for (Index i = 0; i < state.count(); ++i)
        items[i] = {is_finite(state.kinetics[i].centre) ? state.kinetics[i].centre : Vec3{0}, i};
    sort_into_nodes(items);

    const auto tree = std::make_shared<Tree>();
    tree->origin = items.empty() ? Vec3{0} : items[items.size() / 2].centre;
    // The leaves beyond the last body wait for those that will be added, which come in order of their indices.
    std::vector<Proxy> proxies(items.size() + items.size() / 4 + BroadPhase::group);
    tree->bodies.resize(proxies.size());
    std::iota(tree->bodies.begin(), tree->bodies.end(), 0);
    forget();
    leaves_ = tree->bodies;
    for (std::uint32_t leaf = 0; leaf < items.size(); ++leaf) {
        const Index body = tree->bodies[leaf] = items[leaf].body;
        leaves_[body] = leaf;
        proxies[leaf] = query_proxy(state, body, tree->origin);
    }
    tree->boxes.build(proxies);
    tree_ = tree;
}

void QueryTree::refit(const WorldState& state) {
    if (state.count() > leaves_.size())
        return forget();
    for (const Index body : edited_)
        tree_->boxes.move(leaves_[body], query_proxy(state, body, tree_->origin));
    edited_.clear();
    refitted_ = true;
}

void QueryTree::for_each_near(const WorldState& state, const Ray& ray, const double& limit, double radius,
                              const std::function<void(Index)>& visit) {
    const auto consider = [&](Index i) {
        const Vec3 offset = state.kinetics[i].centre - ray.origin;
        const Vec3 aside = offset - ray.direction * std::clamp(dot(offset, ray.direction), 0.0, limit);
        const double reach = padded(state.traits[i].reach + radius);
        if (length_squared(aside) <= reach * reach && state.traits[i].shape)
            visit(i);
    };
    if (!edited_.empty())
        refit(state);
    if (const std::shared_ptr<const Tree> tree = tree_) {
        const std::size_t opened = tree->boxes.cast({ray.origin - tree->origin, ray.direction}, limit, padded(radius),
                                                    [&](std::uint32_t leaf) {
                                                        if (tree->bodies[leaf] < state.count())
                                                            consider(tree->bodies[leaf]);
                                                    });
        // Refitting only ever swells the nodes, so such a tree is due to be replaced in the end.
        work_ += refitted_ ? opened : 0;
    } else {
        work_ += state.count();
        for (Index i = 0; i < state.count(); ++i)
            consider(i);
    }
}

} // namespace carom::physics
