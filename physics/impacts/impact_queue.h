#pragma once

#include "physics/impacts/event_budget.h"
#include "physics/impacts/jointed_impact.h"
#include "physics/solvers/island.h"

#include <unordered_map>

namespace carom::physics {

/// Takes a step's impacts one at a time, in time order, once the solvers have given every body a trajectory.
///
/// Each body has its own clock: its trajectory starts at its last impact. An impact on a direct island brings the whole
/// island to that instant and leaves it pending while the impact runs on through the bodies that touch. What then rests
/// together is solved again for the remainder of the step.
class ImpactQueue {
public:
    /// After the first round. `solved` holds the direct solver's islands, and gets those that are solved on the way.
    void begin(StepContext& context, std::vector<Island>& solved);
    /// Goes on to `until`, or to where a neighbourhood has spent its budget. Then it returns that one's awake bodies,
    /// which need a later round at once.
    std::vector<Index> run(double until);
    /// After a later round, in which these kinematic bodies were stalled.
    void resume(std::span<const Index> stalled);
    /// Instead of a later round for which no time is left.
    void abandon(std::span<const Index> bodies);
    /// At the end of the step: enters the work and the pull of the solves that have lasted until then.
    void enter_solves();
    double now() const { return now_; }

    /// How often an impact has changed each body's trajectory.
    std::span<const std::uint32_t> changes() const { return changes_; }

private:
    struct Event {
        double time;
        IndexPair pair;                     ///< One body twice stands for the interruption of its island.
        std::uint32_t version_a, version_b; ///< The event is void once either body's trajectory has changed.

        bool operator<(const Event& other) const { return time != other.time ? time > other.time : pair > other.pair; }
    };
    struct Moved {
        Index body;
        Proxy proxy;
    };
    struct PairTally {
        double wear = 0;         ///< Grows with each lossy impact; at one the pair is locked for the rest of the step.
        double landed = -1;      ///< When it last came to rest.
        double speed = infinity; ///< Of the body that a kinematic one struck, before their last impact.
    };

    // scheduling.cpp
    void schedule(double time, const IndexPair& pair);
    bool is_rough(Index body) const;
    template <class Visit>
    void for_each_event(const IndexPair& pair, double until, const Visit& visit) const;
    void find_events(std::span<const IndexPair> pairs, double until, std::vector<Event>& events) const;
    void predict_partners(double until);
    template <class Find>
    void gather_events(std::size_t tasks, const Find& find);
    Aabb path_of(Index body, double until) const;
    bool may_strike(const IndexPair& pair, const Island* island) const;
    void predict_watched();
    void list_for_stray(Index body);
    void list_for_nudged(Index body, std::vector<IndexPair>& pairs) const;
    void predict_for(Index body, double until, const Island* island = nullptr, Index except = no_index);
    double end_of(const Island& island) const;
    void schedule_interruption(const Island& island);
    void follow(const Island& island);
    void follow_all();
    Proxy proxy_of(Index body, const Aabb& box) const;
    const std::vector<Index>& neighbours(Index body, const Aabb& box);

    // impact_queue.cpp
    void adopt(std::size_t island);
    void look_around(Index body);
    bool find_touching(const IndexPair& pair);
    double fastest_approach(std::size_t& point) const;
    void charge(const IndexPair& pair, double cost, int jostles = 0);
    std::optional<ContactPair::Hold> forced_hold(const IndexPair& pair) const;

    // striking.cpp
    void strike(const IndexPair& pair);
    bool left_to_solvers(const IndexPair& pair, const Contact& contact, double approach, double rest,
                         double restitution);
    Blow strike_through_joints(const IndexPair& pair, double restitution, double friction, bool lands);
    bool deflect(Index body, const Kinetics& after, Index other, bool lands);
    void enter_loss(const Blow& blow);
    void look_again(const IndexPair& pair, double gap);
    void look_ahead(Index body, Index except);
    void interrupt(Index body);
    void halt(Index driver, bool stalled_already);

    // regrouping.cpp
    void release(Index body);
    void make_pending(Index body);
    void retrace(Island& island);
    void solve(Island& island, double from, double until);
    void enter_pull(const Island& island);
    void join_bulk(Index body);
    void stop_solving(Index body);
    void regroup();
    bool gather(Island& island);
    std::optional<ContactPair> resting_pair(const IndexPair& pair);
    std::vector<Index> awake_around(std::vector<Index> bodies);

    StepContext* context_ = nullptr;
    std::vector<Island>* solved_ = nullptr;
    std::vector<std::uint32_t> island_of_; ///< In `solved_`, for each body that is grouped.
    double now_ = 0;
    EventBudget budget_;
    double spent_ = 0;     ///< On predictions, and not yet charged.
    int solid_tests_ = 0;  ///< Likewise.
    bool elastic_ = false; ///< The work at hand follows from an impact that lost no energy.
    JointedImpact jointed_;
    std::vector<Event> heap_;
    std::vector<std::vector<Event>> found_events_;
    std::vector<Moved> moved_;
    std::vector<std::uint32_t> versions_, changes_;
    std::vector<Index> pending_;
    std::unordered_map<std::uint64_t, PairTally> tallies_;
    std::unordered_map<std::uint32_t, double> joint_wear_; ///< By slot; as PairTally::wear.

    std::vector<Index> near_;
    std::vector<IndexPair> partners_; ///< That are yet to be predicted.
    std::vector<Contact> touching_;
    Kinetics at_a_, at_b_; ///< Of the pair that `touching_` belongs to.
};

} // namespace carom::physics
