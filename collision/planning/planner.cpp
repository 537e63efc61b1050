#include "collision/planning/planner.h"

#include "collision/base/disjoint_sets.h"
#include "collision/interference/choices.h"
#include "collision/planning/free_search.h"
#include "collision/planning/locks.h"
#include "collision/planning/stop_search.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace carom::planning {
namespace {

/// The work for one group, in seconds of one core. The free search, which takes most of it, uses every core.
constexpr double full_search = 70;
/// What is left for a group once searches that found nothing have used that up, and what a group with a clash gets.
constexpr double brief_search = 1, search_past_a_clash = 0.15;
/// What a search gets that could only shorten a known order.
constexpr double search_for_a_shortcut = 0.4;
/// What a group gets that a circlip or the like holds together.
constexpr double search_past_a_clip = 8;
/// So much searching in all is long enough for a user to notice.
constexpr double long_search = 0.6;
/// After so many searches past a clash have failed, groups with a clash get none.
constexpr int most_clashes_searched = 6;
/// More pieces than this are not all moved in one search, but each with its nearest neighbours.
constexpr int most_movers = 12, neighbours_moved = 5;

/// The searches for one group, from the quickest to the slowest. Each has a share of the whole effort.
class Attempts {
public:
    Attempts(const Tangle& tangle, PairBook& book, Effort& effort)
        : tangle_(tangle), book_(book), effort_(effort), whole_(effort.left()) {
        for (int piece = 0; piece < tangle.size(); ++piece)
            if (piece != tangle.anchor)
                movers_.push_back(piece);
        std::ranges::stable_sort(movers_, {}, [&](int piece) { return tangle.pieces[piece]->radius; });
    }

    std::optional<WayOut> run(bool freely) {
        const bool found = tangle_.size() == 2 ? part_two(freely) : part_many(freely);
        return found ? way_ : std::nullopt;
    }

private:
    /// Two pieces have few stops unless they are loose, and then a free path is the likelier.
    bool part_two(bool freely) {
        return together(0.004, Moves::slides) || together(0.004, Moves::long_slides) ||
               together(0.025, Moves::turns_too) || together(0.01, Moves::all) || (freely && each_freely(0.88)) ||
               together(1, Moves::turns_too);
    }

    bool part_many(bool freely) {
        return (tangle_.size() > 6 && (singly(0.03, Moves::slides) || singly(0.05, Moves::turns_too))) ||
               together(0.01, Moves::slides) || together(0.04, Moves::long_slides) ||
               together(0.07, Moves::turns_too) || (freely && each_freely(0.1)) || together(0.2, Moves::slides) ||
               together(0.04, Moves::all) || (freely && each_freely(0.4));
    }

    bool stops(const StopSettings& settings, double share) {
        Effort portion{std::max(share * whole_, 0.05 * work_second), effort_};
        if (!portion.exhausted())
            way_ = search_stops(tangle_, settings, book_, portion);
        return way_.has_value();
    }

    double each(double share) const { return share / static_cast<double>(movers_.size()); }

    bool singly(double share, Moves moves) {
        return std::ranges::any_of(movers_, [&](int piece) { return stops({{piece}, moves}, each(share)); });
    }

    bool together(double share, Moves moves) {
        if (tangle_.size() <= most_movers)
            return stops({movers_, moves}, share);
        return std::ranges::any_of(movers_, [&](int piece) {
            return !effort_.exhausted() && stops({with_neighbours(piece), moves}, each(share));
        });
    }

    std::vector<int> with_neighbours(int piece) const {
        std::vector<std::pair<double, int>> others;
        for (const int other : movers_)
            if (other != piece)
                others.emplace_back(
                    tangle_.pieces[other]->distance(tangle_.poses[other].to_local(tangle_.poses[piece].position)).value,
                    other);
        std::ranges::sort(others);
        std::vector<int> near{piece};
        for (const auto& [distance, other] : std::span{others}.first(neighbours_moved))
            near.push_back(other);
        return near;
    }

    bool each_freely(double share) {
        return std::ranges::any_of(movers_, [&](int piece) {
            Effort portion{each(share) * whole_, effort_};
            if (portion.left() > 0.05 * work_second * tangle_.size())
                way_ = search_freely(tangle_, piece, book_, portion);
            return way_.has_value();
        });
    }

    const Tangle& tangle_;
    PairBook& book_;
    Effort& effort_;
    double whole_;
    std::vector<int> movers_; ///< The smallest first.
    std::optional<WayOut> way_;
};

Placed placed_at(const Piece& piece, std::span<const Pose> poses) {
    return {piece, composed(poses[piece.parts[0]], piece.home)};
}

Tangle tangle_of(const PathQuery& query, PairBook& book, Progress& progress) {
    Tangle tangle;
    const auto rank = [&](const Piece* piece) {
        return std::pair{query.base && std::ranges::count(piece->parts, *query.base) > 0, piece->radius};
    };
    for (const Unit& unit : query.units) {
        progress.report(0);
        const Placed placed = placed_at(book.piece(unit), query.poses);
        tangle.pieces.push_back(&placed.piece);
        tangle.poses.push_back(placed.pose);
    }
    tangle.anchor = static_cast<int>(std::ranges::max_element(tangle.pieces, {}, rank) - tangle.pieces.begin());
    return tangle;
}

/// What can be said of a tangle without a search.
struct Bonds {
    bool clash = false;     ///< Two pieces are held by an overlap that no thread accounts for.
    bool screwed = false;   ///< Two are held, but by a modelled thread.
    bool all_bound = false; ///< Clashes and locks join every piece to the rest.
};

Bonds bonds_of(const Tangle& tangle, PairBook& book, Effort& effort) {
    Bonds bonds;
    DisjointSets bound(tangle.pieces.size());
    int sets = tangle.size();
    double in_vain = 0;
    const auto bind_where = [&](const auto& is_bound) {
        for (int a = 0; a < tangle.size(); ++a)
            for (int b = 0; b < a; ++b)
                if (bound.find(a) != bound.find(b) && is_bound(tangle[a], tangle[b])) {
                    bound.join(a, b);
                    --sets;
                }
    };
    bind_where([&](const Placed& a, const Placed& b) {
        if (!book.held(a, b))
            return false;
        const double before = effort.spent();
        const bool threaded =
            in_vain < 3 * search_past_a_clash * work_second && book.threaded(a.piece, b.piece, effort);
        in_vain += threaded ? 0 : effort.spent() - before;
        (threaded ? bonds.screwed : bonds.clash) = true;
        return !threaded;
    });
    Effort portion{(bonds.clash ? search_past_a_clash / 3 : 3) * work_second, effort};
    bind_where([&](const Placed& a, const Placed& b) {
        return !portion.exhausted() && !book.held(a, b) &&
               glm::distance(a.pose.position, b.pose.position) < a.piece.radius + b.piece.radius &&
               are_locked(a, b, book.allowance(a.piece, b.piece, portion).limit, portion);
    });
    bonds.all_bound = sets == 1;
    return bonds;
}

DisassemblyStep step_of(WayOut way, const Tangle& tangle) {
    const auto parts_of = [&](const std::vector<int>& pieces) {
        std::vector<int> parts;
        for (const int piece : pieces)
            parts.insert(parts.end(), tangle.pieces[piece]->parts.begin(), tangle.pieces[piece]->parts.end());
        std::ranges::sort(parts);
        return parts;
    };
    std::vector<int> staying(tangle.pieces.size());
    std::iota(staying.begin(), staying.end(), 0);
    std::erase_if(staying, [&](int piece) { return std::ranges::count(way.leaving, piece) > 0; });
    for (PathLeg& leg : way.legs) {
        leg.parts = parts_of(leg.parts);
        leg.shift += 0.0;
        if (leg.turn < 0)
            leg = {leg.parts, leg.shift, -leg.turn, 0.0 - leg.axis, leg.through};
    }
    return {parts_of(way.leaving), parts_of(staying), way.direction, -1, std::move(way.legs)};
}

/// A step with no path agrees with the matrices, and they count any overlap as a collision. So a pull that begins in
/// one has the way out of it as a leg.
void lead_out_of_overlaps(WayOut& way, const Tangle& tangle, PairBook& book, Effort& effort) {
    double furthest = 0;
    for (const int piece : way.leaving)
        for (int other = 0; other < tangle.size(); ++other)
            if (std::ranges::count(way.leaving, other) == 0 &&
                book.allowance(*tangle.pieces[piece], *tangle.pieces[other], effort).start > 0.5 * book.tolerance())
                furthest = std::max(furthest, 2 * std::min(tangle.pieces[piece]->radius, tangle.pieces[other]->radius));
    if (furthest > 0)
        way.legs.push_back({way.leaving, furthest * way.direction});
}

} // namespace

Planner::Planner(std::span<const Part> parts, const AssemblyOptions& options, double effort)
    : parts_(parts), effort_(options.find_directions && options.method != InterferenceMethod::paper ? effort : 0) {}

Planner::~Planner() = default;

PathAnswer Planner::split(const PathQuery& query, Progress& progress) {
    const auto has_area = [&](const Unit& unit) { return book_->piece(unit).gyration > 0; };
    if (!searches())
        return {{}, StuckReason::not_searched};
    if (!book_)
        book_ = std::make_unique<PairBook>(parts_, query.analysis);
    progress.begin("Searching for a path");
    const Tangle tangle = tangle_of(query, *book_, progress);
    if (!std::ranges::all_of(query.units, has_area))
        return {{}, StuckReason::not_searched};

    const double unit = effort_ * work_second;
    const bool shortcut = query.depth == SearchDepth::shortcut, clipped = query.depth == SearchDepth::past_a_clip;
    Effort whole{shortcut ? search_for_a_shortcut * unit : std::max(full_search * unit - wasted_, brief_search * unit),
                 progress};
    if (on_long_search)
        whole.alert_at(long_search * work_second - spent_, [&] { std::exchange(on_long_search, {})(query.analysis); });
    const Bonds bonds = bonds_of(tangle, *book_, whole);
    std::optional<WayOut> way;
    const bool hopeless = bonds.clash && !bonds.screwed;
    if (!bonds.all_bound && !(hopeless && clashes_searched_ >= most_clashes_searched)) {
        Effort effort{hopeless ? search_past_a_clash * unit : clipped ? search_past_a_clip * unit : infinity, whole};
        way = Attempts{tangle, *book_, effort}.run(!bonds.clash && !shortcut && !clipped);
        clashes_searched_ += hopeless && !way ? 1 : 0;
    }
    spent_ += whole.spent();
    if (!way) {
        wasted_ += whole.spent();
        return {{},
                bonds.clash       ? StuckReason::clash
                : bonds.all_bound ? StuckReason::locked
                                  : StuckReason::search_ran_out};
    }
    if (way->legs.empty())
        lead_out_of_overlaps(*way, tangle, *book_, whole);
    return {step_of(std::move(*way), tangle)};
}

bool Planner::collides(int moving, int fixed, std::span<const Pose> poses, const Vec3& direction) {
    Progress unwatched;
    Effort effort{infinity, unwatched};
    const Placed a = placed_at(book_->piece({moving}), poses), b = placed_at(book_->piece({fixed}), poses);
    const PathLeg pull{{}, direction};
    if (a.piece.gyration == 0 || b.piece.gyration == 0)
        return false;
    return book_->travel(a, b, pull, infinity, effort) < infinity || !book_->prove(a, b, pull, infinity, effort);
}

std::vector<int> Planner::in_the_way(const DisassemblyStep& step, std::span<const Unit> units, Progress& progress) {
    Effort effort{infinity, progress};
    std::vector<Pose> poses(parts_.size());
    std::vector<int> hit;
    const auto sweep = [&](const PathLeg& leg, double times) {
        const auto moves = [&](const Unit& unit) { return std::ranges::binary_search(leg.parts, unit[0]); };
        const bool screws = leg.turn != 0 && leg.shift != Vec3{0};
        for (const Unit& unit : units) {
            for (int other = 0; other < std::ssize(units) && moves(unit); ++other) {
                progress.report(0);
                if (moves(units[other]) || std::ranges::count(hit, other) > 0)
                    continue;
                const Placed a = placed_at(book_->piece(unit), poses), b = placed_at(book_->piece(units[other]), poses);
                if (b.piece.gyration > 0 &&
                    ((book_->held(a, b) && !(screws && book_->threaded(a.piece, b.piece, effort))) ||
                     !book_->prove(a, b, leg, times, effort)))
                    hit.push_back(other);
            }
        }
    };
    for (const PathLeg& leg : step.path) {
        sweep(leg, 1);
        follow({&leg, 1}, poses);
    }
    sweep({step.move, step.direction}, infinity);
    return hit;
}

} // namespace carom::planning
