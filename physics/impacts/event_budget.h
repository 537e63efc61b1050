#pragma once

#include "collision/base/disjoint_sets.h"
#include "physics/solvers/method.h"

#include <unordered_map>

namespace carom::physics {

/// Counts the work on each neighbourhood's impacts in a step, against its allowance_for().
///
/// A neighbourhood is the bodies that are joined, whose swept boxes overlap or that strike each other. What happens
/// elsewhere makes no difference.
class EventBudget {
public:
    void reset(const StepContext& context);

    /// Charges the neighbourhood of two dynamic bodies, which may be the same.
    void charge(Index a, Index b, const ImpactWork& cost);
    /// Ends a neighbourhood's budget at once.
    void exhaust(Index body);

    bool overdrawn() const { return !overdrawn_.empty(); }
    /// Returns the bodies of a neighbourhood that is overdrawn, in order, and gives it a new budget.
    std::vector<Index> settle();

private:
    struct Charge {
        IndexPair pair;
        ImpactWork cost;
    };
    struct Account {
        ImpactWork spent;
        int solves = 0;
        std::optional<ImpactWork> allowance; ///< Nothing until the least one is spent.
    };

    void find_neighbourhoods();
    void join(Index a, Index b);
    void enter(const Charge& charge);
    std::vector<Index> bodies_of(Index root);
    ImpactWork allowance_of(Index root);

    const StepContext* context_ = nullptr;
    /// While all the charges together are within one budget, they are only noted, and no neighbourhood is looked for.
    std::vector<Charge> noted_;
    ImpactWork total_;
    std::optional<DisjointSets> sets_;
    std::vector<IndexPair> edges_;
    std::vector<std::uint8_t> grounded_; ///< Whether each body is near an obstacle.
    std::vector<std::uint32_t> sizes_;
    std::unordered_map<Index, Account> accounts_;
    std::vector<Index> overdrawn_;
};

} // namespace carom::physics
