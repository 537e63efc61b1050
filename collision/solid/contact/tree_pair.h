#pragma once

#include "collision/solid/contact/pair_culling.h"

namespace carom::solids {

/// A leaf of the first model's tree and one of the second's.
using LeafPair = std::array<FeatureId, 2>;

/// The sphere trees of two models, to be descended together. Side 0 is the first model's.
class TreePair {
public:
    /// For contacts or, if `crossings`, for faces that cross once the first model's are moved in by the query's depth.
    TreePair(const PlacedModel& a, const PlacedModel& b, const Query& query, bool crossings = false);

    /// All the pairs of leaves that may hold what is sought. They last until this thread's next call.
    std::span<const LeafPair> leaves() const;

    /// Goes to the nearest leaves first, and calls meet(on_a, on_b) for each pair, which may narrow the search.
    template <class Meet>
    void descend(const Meet& meet) const {
        for (std::uint32_t k = 0; k < a_.model.tree.root_count; ++k)
            visit(1, first_visit(k), meet);
    }
    void narrow(const Query& query);
    /// Leaves out of a descent what does not face along this normal, from the first model to the second.
    void focus(const Vec3& normal) { focus_ = {a_.frame.own_direction(normal), b_.frame.own_direction(-normal)}; }
    bool has_focus() const { return focus_.has_value(); }

private:
    struct Next {
        Visit visit;
        std::size_t side;
        bool at_leaves; ///< If so, there is no visit to make.
    };

    Visit first_visit(std::uint32_t root) const { return {{nodes_[0] + root / 4, root % 4}, nodes_[1]}; }

    /// What follows when a bound has met a child on `side`: the larger is opened.
    Next next(std::size_t side, const Branch& bound, const Branch& child) const {
        const float scale = sieves_[side].carrier.scale, carried = bound.girth() * scale * scale;
        // An index rather than a condition, since no processor can guess this choice.
        const std::size_t opened = child.girth() >= carried ? 1 : 0;
        const std::array parents{child.parent, bound.parent};
        const std::array lanes{child.lane, bound.lane};
        const std::array<std::uint32_t, 2> indices{bound.id().index, child.id().index};
        const std::size_t target = side ^ opened ^ 1U;
        const bool at_leaves = std::max(child.girth(), carried) < 0;
        return {{{parents[opened], lanes[opened]}, nodes_[target] + indices[opened] * std::size_t{!at_leaves}},
                target,
                at_leaves};
    }

    template <class Meet>
    void visit(std::size_t side, const Visit& at, const Meet& meet) const {
        Verdict verdict;
        cull_pairs(sieves_[side], {&at, 1}, &verdict);
        const Range& range = sieves_[side].range;
        nearest_first(verdict.chosen, verdict.gaps, [&](unsigned k) {
            if (verdict.gaps[k] > std::max(range.margin, range.depth) ||
                (focus_ &&
                 (facing(*at.node, lanes::along_axes(*at.node, (*focus_)[side]), 2 * range.lean) >> k & 1U) == 0))
                return;
            const Branch child{at.node, k};
            if (const Next below = next(side, at.bound, child); !below.at_leaves)
                visit(below.side, below.visit, meet);
            else
                meet((side == 0 ? child : at.bound).id(), (side == 0 ? at.bound : child).id());
        });
    }

    const PlacedModel &a_, &b_;
    std::array<const SphereNode*, 2> nodes_;
    std::array<Sieve, 2> sieves_;
    std::optional<std::array<glm::vec3, 2>> focus_; ///< In each tree.
};

} // namespace carom::solids
