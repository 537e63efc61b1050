#include "collision/planning/stop_search.h"

#include "collision/planning/moves.h"

#include <algorithm>
#include <bit>

namespace carom::planning {
namespace {

/// A bit for each mover, and a last one for all the pieces that stay.
using MoverSet = std::uint32_t;

constexpr std::size_t most_stops = 20, most_states = 400000;
constexpr int most_screw_turns = 400;

/// A slide along a line, or a turn about a pivot.
struct Freedom {
    PathLeg motion;
    int owner = -1;     ///< The piece whose pivot it is, and which carries it along.
    MoverSet mates = 0; ///< The movers that meet at it.
    std::map<int, std::vector<Level>> levels;
    std::map<std::pair<int, int>, std::vector<Level>> alignments; ///< `forwards` is for faces that face the same way.
};

struct StopMove {
    MoverSet set = 0;
    std::size_t freedom = 0;
    double times = 0; ///< Negative against the motion.
};

class StopSearch {
public:
    StopSearch(const Tangle& tangle, const StopSettings& settings, PairBook& book, Effort& effort)
        : start_(tangle), now_(tangle), settings_(settings), book_(book), effort_(effort),
          movers_(settings.movers.size()), everyone_((MoverSet{2} << movers_) - 1), members_(movers_ + 1) {
        double smallest = infinity;
        for (int piece = 0; piece < tangle.size(); ++piece) {
            members_[slot_of(piece)].push_back(piece);
            if (slot_of(piece) < movers_ || piece == tangle.anchor)
                smallest = std::min(smallest, tangle.pieces[piece]->radius);
        }
        const double share = settings.moves == Moves::long_slides ? 0.07 : 0.024;
        shortest_ = std::max(2.5 * book.tolerance(), settings.thorough() ? 0 : share * smallest);
    }

    std::optional<WayOut> run() {
        const std::vector<Pivot> pivots = settings_.moves >= Moves::turns_too ? add_pivots() : std::vector<Pivot>{};
        if (settings_.moves == Moves::turns_too && pivots.empty())
            return std::nullopt;
        for (const Vec3& line : slide_lines(start_, pivots, settings_.thorough()))
            freedoms_.push_back({{{}, line}});
        // A way that fails its proof has taught the book why, so the next search goes round it.
        while (const std::optional<StopMove> pull = explore())
            if (std::optional<WayOut> way = proven(*pull))
                return way;
        return std::nullopt;
    }

private:
    struct State {
        std::size_t parent;
        StopMove move;
    };

    std::size_t slot_of(int piece) const {
        return static_cast<std::size_t>(std::ranges::find(settings_.movers, piece) - settings_.movers.begin());
    }

    std::vector<Pivot> add_pivots() {
        std::vector<Pivot> all;
        for (int owner = 0; owner < start_.size(); ++owner)
            for (int mate = 0; mate < start_.size() && !effort_.exhausted(); ++mate)
                if (slot_of(owner) != slot_of(mate) && are_near(owner, mate))
                    for (const Pivot& found : book_.pivots(*start_.pieces[owner], *start_.pieces[mate], effort_))
                        add_pivot(found.placed(start_.poses[owner]), owner, mate, all);
        return all;
    }

    bool are_near(int a, int b) const {
        const Pose seen = start_.poses[b].to_local(start_.poses[a]);
        return transformed(start_.pieces[a]->tree().bounds(), seen)
            .grown(shortest_)
            .overlaps(start_.pieces[b]->tree().bounds());
    }

    void add_pivot(const Pivot& pivot, int owner, int mate, std::vector<Pivot>& all) {
        const double reach = std::min(start_.pieces[owner]->radius, start_.pieces[mate]->radius);
        const auto index = static_cast<std::size_t>(
            std::ranges::find_if(
                all, [&](const Pivot& other) { return pivot.same_as(other, reach, 0.1 * book_.tolerance()); }) -
            all.begin());
        if (index == all.size()) {
            all.push_back(pivot);
            freedoms_.push_back({pivot.motion(), owner});
        }
        freedoms_[index].mates |= MoverSet{1} << slot_of(owner) | MoverSet{1} << slot_of(mate);
    }

    void stand_at(std::size_t state) {
        for (std::size_t slot = 0; slot < movers_; ++slot)
            now_.poses[settings_.movers[slot]] = poses_[state * movers_ + slot];
        travels_.assign(freedoms_.size() * (movers_ + 1) * (movers_ + 1), -1);
    }

    PathLeg motion_of(std::size_t freedom) const {
        const Freedom& free = freedoms_[freedom];
        if (free.owner < 0)
            return free.motion;
        return seen_from(now_.poses[free.owner].to_local(Pose{}), seen_from(start_.poses[free.owner], free.motion));
    }

    /// How far one slot can go before it meets another. Against the motion, the other comes to meet it.
    double travel(std::size_t freedom, bool forwards, std::size_t moving, std::size_t fixed) {
        if (!forwards)
            std::swap(moving, fixed);
        double& known = travels_[(freedom * (movers_ + 1) + moving) * (movers_ + 1) + fixed];
        if (known < 0) {
            known = infinity;
            const PathLeg motion = motion_of(freedom);
            for (const int a : members_[moving])
                for (const int b : members_[fixed])
                    if (known >= shortest_)
                        known = std::min(known, book_.travel(now_[a], now_[b], motion, shortest_, effort_));
        }
        return known;
    }

    /// All that must go along if one slot is to go `far`.
    MoverSet pushed_by(std::size_t slot, std::size_t freedom, bool forwards, double far) {
        MoverSet set = MoverSet{1} << slot;
        for (MoverSet waiting = set; waiting != 0 && set != everyone_;) {
            const auto pusher = static_cast<std::size_t>(std::countr_zero(waiting));
            waiting &= waiting - 1;
            for (std::size_t other = 0; other <= movers_; ++other)
                if (const MoverSet bit = MoverSet{1} << other;
                    (set & bit) == 0 && travel(freedom, forwards, pusher, other) < far) {
                    set |= bit;
                    waiting |= bit;
                }
        }
        return set;
    }

    /// The least sets that can go so far, with `times` 1 or -1. For one that holds the pieces that stay, the others go
    /// the opposite way.
    std::vector<StopMove> free_sets(std::size_t freedom, double far) {
        std::vector<StopMove> sets;
        for (std::size_t slot = 0; slot <= movers_; ++slot) {
            if (freedoms_[freedom].owner >= 0 && (freedoms_[freedom].mates >> slot & 1U) == 0)
                continue;
            for (const double way : {1, -1}) {
                StopMove move{pushed_by(slot, freedom, way > 0, far), freedom, way};
                if (move.set >> movers_ != 0)
                    move = {everyone_ & ~move.set, freedom, -way};
                if (move.set != 0 && std::ranges::none_of(sets, [&](const StopMove& other) {
                        return other.set == move.set && other.times == move.times;
                    }))
                    sets.push_back(move);
            }
        }
        return sets;
    }

    /// The pull that takes the fewest pieces away, and of those the one that leads most directly outwards.
    std::optional<StopMove> best_pull() {
        std::optional<StopMove> best;
        std::pair<int, double> least;
        for (std::size_t freedom = 0; freedom < freedoms_.size(); ++freedom) {
            if (freedoms_[freedom].owner >= 0)
                continue;
            for (const StopMove& pull : free_sets(freedom, infinity)) {
                const Vec3 inwards = now_.poses[now_.anchor].position - now_.poses[pieces_in(pull.set)[0]].position;
                const std::pair cost{std::popcount(pull.set),
                                     pull.times * dot(inwards, freedoms_[freedom].motion.shift)};
                if (!best || cost < least) {
                    best = pull;
                    least = cost;
                }
            }
        }
        return best;
    }

    std::vector<int> pieces_in(MoverSet set) const {
        std::vector<int> pieces;
        for (std::size_t slot = 0; slot <= movers_; ++slot)
            if ((set >> slot & 1U) != 0)
                pieces.insert(pieces.end(), members_[slot].begin(), members_[slot].end());
        return pieces;
    }

    const std::vector<Level>& levels(Freedom& freedom, int piece) {
        const auto [entry, is_new] = freedom.levels.try_emplace(piece);
        if (is_new) {
            entry->second = levels_of(start_[piece], freedom.motion, book_.tolerance(), settings_.thorough());
            effort_.spend(0.05 * static_cast<double>(start_.pieces[piece]->mesh.triangles.size()));
        }
        return entry->second;
    }

    /// How far one piece must go from the start for a face of it to come level with a face of the other.
    const std::vector<Level>& alignments(Freedom& freedom, int moving, int fixed) {
        const auto [entry, is_new] = freedom.alignments.try_emplace({moving, fixed});
        if (is_new) {
            for (const Level& own : levels(freedom, moving))
                for (const Level& other : levels(freedom, fixed))
                    entry->second.push_back(
                        {other.at - own.at, std::min(own.area, other.area), own.forwards == other.forwards});
            thin_out(entry->second, 20 * most_stops);
        }
        return entry->second;
    }

    /// Keeps one of each cluster. Where there is play, faces that face the same way give the middle of it.
    void thin_out(std::vector<Level>& places, std::size_t most) const {
        std::ranges::stable_sort(places, std::greater{}, [](const Level& p) { return std::pair{p.forwards, p.area}; });
        const double apart = settings_.thorough() ? book_.tolerance() / 2 : shortest_;
        std::vector<Level> kept;
        for (const Level& place : places)
            if (kept.size() < most &&
                std::ranges::none_of(kept, [&](const Level& other) { return std::abs(other.at - place.at) < apart; }))
                kept.push_back(place);
        places = std::move(kept);
    }

    std::vector<Level> level_stops(const StopMove& move, double end) {
        Freedom& freedom = freedoms_[move.freedom];
        const double circle = 2 * pi / std::abs(freedom.motion.turn);
        const auto gone = [&](int piece) {
            return progress_along(freedom.motion, start_.poses[piece], now_.poses[piece]);
        };
        std::vector<Level> stops;
        const std::vector<int> staying = pieces_in(everyone_ & ~move.set);
        for (const int a : pieces_in(move.set)) {
            for (const int b : staying) {
                const double ahead = gone(a) - gone(b);
                for (Level stop : alignments(freedom, a, b)) {
                    stop.at = move.times * (stop.at - ahead);
                    if (freedom.owner >= 0)
                        stop.at -= circle * std::floor(stop.at / circle);
                    if (stop.at >= shortest_ && stop.at <= end + 0.3 * book_.tolerance())
                        stops.push_back(stop);
                }
                effort_.spend(0.3);
            }
        }
        thin_out(stops, most_stops);
        return stops;
    }

    /// Whole turns, until the set is past all that it meets.
    std::vector<Level> screw_stops(const StopMove& move, double end) const {
        const PathLeg& motion = freedoms_[move.freedom].motion;
        const double circle = 2 * pi / std::abs(motion.turn);
        double longest = 0;
        for (const int piece : pieces_in(freedoms_[move.freedom].mates))
            longest = std::max(longest, 2 * now_.pieces[piece]->radius);
        std::vector<Level> stops;
        for (int turns = 1; turns <= most_screw_turns && turns * circle <= end &&
                            (turns - 1) * circle * length(motion.shift) < longest;
             ++turns)
            stops.push_back({turns * circle});
        return stops;
    }

    void add_moves(const StopMove& set, std::vector<StopMove>& moves) {
        double end = infinity;
        for (std::size_t moving = 0; moving < movers_; ++moving)
            for (std::size_t fixed = 0; fixed <= movers_ && (set.set >> moving & 1U) != 0; ++fixed)
                if ((set.set >> fixed & 1U) == 0)
                    end = std::min(end, travel(set.freedom, set.times > 0, moving, fixed));
        const PathLeg& motion = freedoms_[set.freedom].motion;
        std::vector<Level> stops =
            motion.turn != 0 && motion.shift != Vec3{0} ? screw_stops(set, end) : level_stops(set, end);
        const double apart = settings_.thorough() ? book_.tolerance() / 2 : shortest_;
        if (end < infinity && std::ranges::none_of(stops, [&](const Level& stop) { return end - stop.at < apart; }))
            stops.push_back({end});
        for (const Level& stop : stops)
            moves.push_back({set.set, set.freedom, set.times * stop.at});
    }

    /// Returns whether the state is a new one.
    bool add_state(std::size_t parent, const StopMove& move, const PathLeg& leg) {
        std::uint64_t key = 0;
        for (std::size_t slot = 0; slot < movers_; ++slot) {
            const Pose pose = poses_[parent * movers_ + slot];
            poses_.push_back((move.set >> slot & 1U) != 0 ? leg.applied(pose) : pose);
            key = keyed(key, poses_.back(), now_.pieces[settings_.movers[slot]]->radius, book_.tolerance());
        }
        effort_.spend(0.15 * static_cast<double>(movers_));
        const bool is_new = seen_.insert(key).second;
        if (is_new)
            states_.push_back({parent, move});
        poses_.resize(states_.size() * movers_);
        return is_new;
    }

    /// Ends at the first state from which something can be pulled away, which is then the last one.
    std::optional<StopMove> explore() {
        states_.assign(1, {0, {}});
        seen_.clear();
        poses_.clear();
        for (const int piece : settings_.movers)
            poses_.push_back(start_.poses[piece]);
        stand_at(0);
        std::optional<StopMove> pull = effort_.exhausted() ? std::nullopt : best_pull();
        for (std::size_t next = 0;
             !pull && next < states_.size() && states_.size() < most_states && !effort_.exhausted(); ++next)
            pull = expand(next);
        return pull;
    }

    std::optional<StopMove> expand(std::size_t state) {
        stand_at(state);
        std::vector<StopMove> moves;
        std::vector<PathLeg> motions;
        for (std::size_t freedom = 0; freedom < freedoms_.size(); ++freedom) {
            motions.push_back(motion_of(freedom));
            for (const StopMove& set : free_sets(freedom, shortest_))
                if (set.set != states_[state].move.set || freedom != states_[state].move.freedom)
                    add_moves(set, moves);
        }
        std::ranges::stable_sort(moves, {}, [](const StopMove& move) { return std::abs(move.times); });
        for (const StopMove& move : moves) {
            if (!add_state(state, move, scaled(motions[move.freedom], move.times)))
                continue;
            stand_at(states_.size() - 1);
            if (const std::optional<StopMove> pull = best_pull())
                return pull;
        }
        return std::nullopt;
    }

    bool prove(const StopMove& move) {
        const PathLeg motion = scaled(motion_of(move.freedom), move.times > 0 ? 1 : -1);
        for (const int a : pieces_in(move.set))
            for (const int b : pieces_in(everyone_ & ~move.set))
                if (!book_.prove(now_[a], now_[b], motion, std::abs(move.times), effort_))
                    return false;
        return true;
    }

    std::optional<WayOut> proven(const StopMove& pull) {
        WayOut way{{}, pieces_in(pull.set), pull.times * freedoms_[pull.freedom].motion.shift + 0.0};
        if (!prove({pull.set, pull.freedom, pull.times * infinity}))
            return std::nullopt;
        for (std::size_t state = states_.size() - 1; state != 0; state = states_[state].parent) {
            const StopMove& move = states_[state].move;
            stand_at(states_[state].parent);
            if (!prove(move))
                return std::nullopt;
            way.legs.push_back(scaled(motion_of(move.freedom), move.times));
            way.legs.back().parts = pieces_in(move.set);
        }
        std::ranges::reverse(way.legs);
        return way;
    }

    const Tangle& start_;
    Tangle now_;
    const StopSettings& settings_;
    PairBook& book_;
    Effort& effort_;
    std::size_t movers_;
    MoverSet everyone_;
    std::vector<std::vector<int>> members_; ///< The pieces of each slot.
    double shortest_;                       ///< A piece that cannot go this far is blocked.
    std::vector<Freedom> freedoms_;         ///< The pivots come first.
    std::vector<State> states_;
    std::vector<Pose> poses_; ///< Of the movers, state by state.
    std::unordered_set<std::uint64_t> seen_;
    std::vector<double> travels_; ///< In the state that `now_` shows; negative until they are needed.
};

} // namespace

std::optional<WayOut> search_stops(const Tangle& tangle, const StopSettings& settings, PairBook& book, Effort& effort) {
    return StopSearch{tangle, settings, book, effort}.run();
}

} // namespace carom::planning
