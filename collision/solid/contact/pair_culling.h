#pragma once

#include "collision/solid/contact/culling.h"

namespace carom::solids {

/// One child of a node.
struct Branch {
    const SphereNode* parent = nullptr;
    std::uint32_t lane = 0;

    FeatureId id() const { return parent->ids[lane]; }
    float girth() const { return parent->girth[lane]; }
};

/// A bound of one tree, to be tested against the children of a node of the other.
struct Visit {
    Branch bound;
    const SphereNode* node = nullptr;
};

/// What the visits to the nodes of one tree have in common.
struct Sieve {
    /// Contacts within the range; or faces that cross, once those of the node or of the bound are moved inwards by the
    /// range's depth.
    enum Sought { contacts, crossings_of_inset_node, crossings_of_inset_bound };

    Carrier carrier; ///< Into that tree.
    Range range;
    Sought sought = contacts;
};

/// Writes a verdict for each visit. Crossings have no gaps.
void cull_pairs(const Sieve& sieve, std::span<const Visit> visits, Verdict* verdicts);

} // namespace carom::solids
