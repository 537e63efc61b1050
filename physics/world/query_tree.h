#pragma once

#include "collision/pipeline/packed_tree.h"
#include "physics/state/world_state.h"

namespace carom::physics {

/// Finds the bodies near a ray between steps, in a broad-phase tree of their bounding spheres. The step's own tree
/// cannot serve: it holds the last step's paths, leaves out sensors, and knows nothing of edits.
///
/// It is built only once the queries have cost as much as building it would, so a step pays nothing for it, and a few
/// queries after each step just scan. An edit refits one leaf.
class QueryTree {
public:
    /// Bodies may have moved, or changed their indices.
    void forget() { *this = {}; }
    /// A body has been added, changed or removed.
    void note_edit(Index body) {
        if (!tree_)
            return;
        edited_.push_back(body);
        if (edited_.size() > leaves_.size())
            forget();
    }

    bool needs_building(const WorldState& state) const;
    void build(const WorldState& state);

    /// Calls visit(index) for each body whose bounding sphere comes within `radius` of the segment that runs along
    /// `ray` for `limit`, in any order. The visitor may shorten `limit`, and make queries of its own.
    void for_each_near(const WorldState& state, const Ray& ray, const double& limit, double radius,
                       const std::function<void(Index)>& visit);

private:
    struct Tree {
        PackedTree boxes;
        std::vector<Index> bodies; ///< Of each leaf.
        Vec3 origin{0};
    };

    void refit(const WorldState& state);

    std::shared_ptr<Tree> tree_;        ///< A query holds on to it, in case its visitor causes a new one.
    std::vector<std::uint32_t> leaves_; ///< Of each body, and of those that there is room to add.
    std::vector<Index> edited_;
    bool refitted_ = false;
    std::size_t work_ = 0; ///< Bodies scanned, or nodes of a refitted tree opened.
};

} // namespace carom::physics
