#pragma once

#include "collision/pipeline/broad_phase.h"

#include <functional>

namespace carom {

/// An eight-way box tree packed in the proxies' own order: node n of a level holds nodes 8n to 8n + 7 of the level
/// below. It has no links to maintain, so it is rebuilt every step, and one SIMD test covers a whole node.
///
/// It and TriangleTree cannot stand in for each other. Over 33,000 boxes that are in order already, it is built 80
/// times as fast (0.14 ms against 11), which a step needs. But its nodes fit worse and a ray takes 2.6 times as long,
/// which matters more for a mesh that is built once.
class PackedTree final : public BroadPhase {
public:
    struct Node {
        alignas(32) std::array<std::array<float, group>, 3> min, max;
        unsigned active; ///< A bit for each child that is or holds an active proxy.

        Proxy child(std::uint32_t lane) const;
        void set_child(std::uint32_t lane, const Proxy& box);
        Proxy bounds() const;
    };
    using Levels = std::vector<std::vector<Node>>; ///< The leaves come first, and the root alone last.

    void build(std::span<const Proxy> proxies) override;
    void find_pairs(std::uint32_t first, std::uint32_t last, std::vector<IndexPair>& out) const override;
    void query(const Proxy& box, std::vector<std::uint32_t>& out) const override;
    void move(std::uint32_t index, const Proxy& box) override;

    /// Calls visit(index) for each proxy that, grown by `radius`, meets `ray` within `limit`. The nearer child of a
    /// node comes first, and the visitor may shorten `limit`. Returns how many nodes it opened.
    std::size_t cast(const Ray& ray, const double& limit, double radius,
                     const std::function<void(std::uint32_t)>& visit) const;

private:
    Levels levels_;
};

} // namespace carom
