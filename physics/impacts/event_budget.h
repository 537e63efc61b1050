#pragma once

#include "collision/base/disjoint_sets.h"
#include "physics/motion/step_context.h"

#include <unordered_map>

namespace carom::physics {

/// Keeps a heap that is landing from taking its endless impacts one at a time.
///
/// Each neighbourhood has a budget of its own for a step, by its own size and structure. A neighbourhood is the bodies
/// that are joined, whose swept boxes overlap or that strike each other. What happens elsewhere makes no difference.
class EventBudget {
public:
    void reset(const StepContext& context);

    /// In impacts of two balls. Elastic ones are counted apart: no series of them is endless unless something is being
    /// crushed, and nothing but taking them one by one gives the right answer.
    struct Cost {
        float lossy = 0, elastic = 0;
        float solving = 0;   ///< Of solving one island again, after an impact that lost energy.
        int solid_tests = 0; ///< Looks at two solids, likewise. These are counted, as each takes so long.
    };
    /// Charges the neighbourhood of two dynamic bodies, which may be the same.
    void charge(Index a, Index b, const Cost& cost);
    /// Ends a neighbourhood's budget at once.
    void exhaust(Index body);

    bool overdrawn() const { return !overdrawn_.empty(); }
    /// Returns the bodies of a neighbourhood that is overdrawn, in order, and gives it a new budget.
    std::vector<Index> settle();

private:
    struct Charge {
        IndexPair pair;
        Cost cost;
    };
    struct Account {
        double lossy = 0, elastic = 0, solving = 0;
        int solves = 0, solid_tests = 0;
        std::optional<bool> solid_heap; ///< Nothing until it is needed.
        double leniency = 0;            ///< Zero until it is needed.
    };

    void find_neighbourhoods();
    void join(Index a, Index b);
    void enter(const Charge& charge);
    bool is_solid_heap(Index root);
    double leniency_of(Index root);

    const StepContext* context_ = nullptr;
    /// While all the charges together are within one budget, they are only noted, and no neighbourhood is looked for.
    std::vector<Charge> noted_;
    Account total_;
    std::optional<DisjointSets> sets_;
    std::vector<IndexPair> edges_;
    std::vector<std::uint32_t> sizes_;
    std::unordered_map<Index, Account> accounts_;
    std::vector<Index> overdrawn_;
};

} // namespace carom::physics
