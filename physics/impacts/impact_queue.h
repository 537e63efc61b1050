#pragma once

#include "physics/solver/island.h"
#include "physics/step/stage.h"

#include <unordered_map>

namespace carom {

/// Takes a stage's impacts one at a time, in time order, once the solvers have given every body a course.
///
/// Each body has its own clock: its course starts at its last impact. An impact on a small island brings the whole
/// island to that instant and leaves it pending while the impact runs on through the bodies that touch. What then rests
/// together is solved again for the remainder of the step.
class ImpactQueue {
public:
    /// Returns the time reached, which falls short of the stage's duration if the event budget ran out.
    /// `solved` holds the exact solver's islands, and gets those that it solves on the way.
    double run(Stage& stage, std::vector<Island>& solved);

    /// How often a body's course was changed in the last run.
    std::uint32_t changes(Index body) const { return versions_[body]; }
    /// Makes changes() zero for every body.
    void reset(const Stage& stage) { versions_.assign(stage.state.count(), 0); }

private:
    struct Event {
        double time;
        IndexPair pair;
        std::uint32_t version_a, version_b; ///< The event is void once either body's course has changed.

        bool operator<(const Event& other) const { return time != other.time ? time > other.time : pair > other.pair; }
    };
    struct PairTally {
        double wear = 0;    ///< Grows with each lossy impact; at one the pair is locked for the rest of the step.
        double landed = -1; ///< When it last came to rest.
    };

    // impact_queue.cpp
    void schedule(double time, const IndexPair& pair);
    void predict_watched();
    void predict_for(Index body, double until, std::span<const Link> links = {}, Index except = no_index);
    void follow(std::size_t island);
    void look_around(Index body);
    void strike(const IndexPair& pair);
    bool deflect(Index body, const Kinetics& after, Index other, bool lands);
    bool find_touching(const IndexPair& pair);
    double fastest_approach(std::size_t& point) const;
    const std::vector<Index>& neighbours(Index body, const Aabb& box);
    PairTally& tally(const IndexPair& pair) { return tallies_[std::uint64_t{pair.a} << 32U | pair.b]; }
    std::optional<Link::Hold> forced_hold(const IndexPair& pair) const;

    // regrouping.cpp
    void release(Index body);
    void retrace(Index body);
    void join_bulk(Index body);
    void stop_solving(Index body);
    void regroup();
    bool gather(Island& island);
    std::optional<Link> resting_link(const IndexPair& pair);

    Stage* stage_ = nullptr;
    std::vector<Island>* solved_ = nullptr;
    std::unordered_map<Index, std::size_t> island_of_; ///< In `solved_`, for the bodies that the exact solver moved.
    double now_ = 0;
    double spent_ = 0, regrouping_spent_ = 0; ///< Of the event budget, in impacts.
    double leniency_ = 1;
    std::vector<Event> heap_;
    std::vector<std::vector<Event>> first_events_;
    std::vector<std::uint32_t> versions_;
    std::vector<Index> pending_;
    std::unordered_map<std::uint64_t, PairTally> tallies_;

    std::vector<Index> near_;
    std::vector<Contact> touching_;
    Kinetics at_a_, at_b_; ///< Of the pair that `touching_` belongs to.
};

} // namespace carom
