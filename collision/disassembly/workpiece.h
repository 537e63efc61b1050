#pragma once

#include "collision/disassembly/tool_room.h"
#include "collision/disassembly/yielding.h"
#include "collision/interference/blocking_graph.h"

namespace carom::inline interference {

/// All that the order is chosen by.
struct OrderFacts {
    const AssemblyAnalysis& analysis;
    const AssemblyOptions& options;
    std::span<const PreparedPart> parts;
    std::span<const Form> forms;
    std::span<const Unit> units;
    std::span<const PartPair> touching;
    std::span<const ToolRoom> tool_room; ///< For each part.
    const Yielding& yielding;
};

/// How a unit lies against another. Bit k is for the k-th of the six axis directions.
struct Neighbour {
    int unit = 0;
    unsigned blocks = 0, rubs = 0;
    Fixing fixing = Fixing::loose; ///< A declared fastening between them.
};

/// Some units as they stand on the bench, with the base in a vice: what touches what, and what holds what up.
class Workpiece {
public:
    /// `neighbours` is for every unit of the assembly.
    Workpiece(const OrderFacts& facts, std::span<const std::vector<Neighbour>> neighbours, std::span<const int> group,
              std::optional<int> base);

    /// What the constructor takes.
    static std::vector<std::vector<Neighbour>> neighbours_of(const OrderFacts& facts, std::span<const int> unit_of);

    bool has(int unit) const { return present_[unit]; }
    int base() const { return base_; }
    std::span<const Neighbour> neighbours(int unit) const { return neighbours_[unit]; }
    Vec3 up() const { return facts_.analysis.matrices[down_ ^ 1U].direction; }
    bool needs_turning(const Vec3& direction) const { return dot(direction, up()) < -0.5; }
    /// Whether it has lost its support, and is in the fitter's hand.
    bool is_held(int unit) const { return held_[unit]; }
    /// Whether another unit rests on it.
    bool carries(int unit) const;
    /// Whether it would slide out from between two that press on it from either side.
    bool is_sandwiched(int unit, const Vec3& direction) const;

    /// The units that would lose their support, or all touch with the rest, if these left.
    std::vector<int> falling(std::span<const int> leaving, const Vec3& direction) const;
    /// Takes them away, after turning over if need be, and gives the units that must then be held.
    std::vector<int> remove(std::span<const int> leaving, const Vec3& direction);

private:
    struct Standing {
        std::vector<bool> supported, attached;
    };

    int choose_base(std::span<const int> group) const;
    Standing standing(std::span<const int> leaving, unsigned down) const;
    std::vector<int> lost(const Standing& after, std::span<const int> leaving) const;

    const OrderFacts& facts_;
    std::span<const std::vector<Neighbour>> neighbours_;
    std::vector<bool> present_, held_;
    std::vector<int> grounded_; ///< Those on the bench, until it is turned over.
    unsigned down_ = 0;         ///< The matrix of that direction.
    int base_ = 0;
    Standing now_;
};

} // namespace carom::inline interference
