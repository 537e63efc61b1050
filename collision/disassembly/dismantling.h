#pragma once

#include "collision/disassembly/extraction.h"
#include "collision/disassembly/workpiece.h"
#include "collision/interference/path_finder.h"

namespace carom::inline interference {

/// What the groups of one order share.
struct OrderContext {
    const OrderFacts& facts;
    std::vector<int> unit_of; ///< For each part; -1 if it is left out.
    std::vector<int> item_of; ///< For each unit. Those of equal parts have one number.
    std::vector<std::vector<Neighbour>> neighbours;
    std::vector<Pose> poses; ///< Where legs have left each part.
    PathFinder* paths = nullptr;

    explicit OrderContext(const OrderFacts& known);

    /// In rising order.
    std::vector<int> parts_of(std::span<const int> units) const;
    std::vector<int> units_holding(std::span<const int> parts) const;
};

/// Takes one group of units apart as a fitter would, a step at a time.
class Dismantling {
public:
    /// Chooses a base if none is given.
    Dismantling(const OrderContext& context, std::vector<int> group, std::optional<int> base);

    const std::vector<int>& group() const { return group_; }
    int base() const { return workpiece_.base(); }
    /// Whether no leg has moved any of its parts.
    bool is_in_place() const;

    /// The best of the straight pulls that the matrices allow. Parts are sprung only where nothing else moves.
    std::optional<Move> best_move();
    /// Makes it, and says how. A head that no tool can reach is added to `cramped`.
    DisassemblyStep take(const Move& move, std::vector<CrampedHead>& cramped);
    /// The same for a step of the planner's, whose legs have been followed.
    void take(DisassemblyStep& step, std::vector<CrampedHead>& cramped);

    /// Among all units, for every matrix, with flexible parts sprung.
    std::span<const BlockingGraph> sprung_graphs();
    /// Of the units that may go before it, the fewest that must for a tool to reach it.
    std::vector<int> tool_needs(int unit) const;
    /// The screws and nuts that fasten it, and so go before it.
    std::vector<int> fasteners_of(int unit) const;
    /// The washers that lie on it, and so go before it or with it.
    std::vector<int> washers_on(int unit) const;
    /// Whether nothing that stays is in its way, with flexible parts sprung.
    bool is_free(const Move& move);
    /// Zero for a part that is drawn along its own axis, or lifted clear.
    double awkwardness(const Move& move) const;

private:
    enum class Turn;
    struct Rating;

    bool blocks(std::size_t matrix, int moving, int fixed, bool all_in_place) const;
    void update_graphs(bool sprung);
    const Form* form_of(const Move& move) const;
    Fixing fixing_of(const Move& move) const;
    bool is_screw(const Move& move) const;
    bool is_clip(const Move& move) const;
    bool is_awkward(const Move& move) const;
    const Form* form_of(int unit) const;
    bool is_driven(int unit) const;
    bool is_washer(int unit) const;
    bool is_nut(int unit) const;
    std::vector<int> nuts_before(int unit) const;
    std::vector<int> pocket_of(int unit) const;
    bool tool_reaches(int unit) const;
    bool tool_has_room(int unit) const;
    void note_if_cramped(std::span<const int> units, std::vector<CrampedHead>& cramped) const;
    Turn turn_of(const Move& move) const;
    Rating rate(const Move& move, std::span<const int> blocked_of_item) const;
    std::optional<Rating> best_of(std::vector<Rating> ratings) const;
    std::optional<Move> best_in_graphs() const;
    void remove(std::span<const int> units, DisassemblyStep& step);

    const OrderContext& context_;
    const OrderFacts& facts_;
    std::vector<int> group_;
    Workpiece workpiece_;
    std::vector<Aabb> boxes_; ///< Of each unit.
    Aabb whole_;
    std::vector<BlockingGraph> graphs_;
    std::vector<std::vector<int>> blocker_counts_; ///< By matrix and unit, of those that are still there.
    bool sprung_ = false;                          ///< What the graphs were made for.
    std::optional<Move> last_;
    Fixing last_fixing_ = Fixing::loose;
};

} // namespace carom::inline interference
