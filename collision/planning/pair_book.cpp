#include "collision/planning/pair_book.h"

#include "collision/base/random.h"

#include <algorithm>

namespace carom::planning {
namespace {

/// Shares of the smaller piece's width: an overlap up to the first is slight, and one past the second is no thread's.
constexpr double slight_overlap = 0.01, deepest_thread_overlap = 0.05;

double smaller_width(const Piece& a, const Piece& b) {
    return 2 * std::min(a.radius, b.radius);
}

bool spans_pair(const Piece& a, const Piece& b, int first, int second) {
    const auto has = [](const Piece& piece, int part) { return std::ranges::count(piece.parts, part) > 0; };
    return (has(a, first) && has(b, second)) || (has(a, second) && has(b, first));
}

/// How many times over a motion must be made until the pieces are past each other, or it has come full circle.
double times_to_clear(const Placed& moving, const Placed& fixed, const PathLeg& motion) {
    const double pace = length(motion.shift);
    if (pace == 0)
        return 2 * pi / std::abs(motion.turn);
    const double ahead = dot(fixed.pose.position - moving.pose.position, motion.shift) / pace;
    return std::max(ahead + moving.piece.radius + fixed.piece.radius, 0.0) / pace;
}

double sampled_depth(const Piece& guest, const Piece& host, Effort& effort) {
    const Pose seen = host.home.to_local(guest.home);
    double deepest = 0;
    if (!transformed(guest.tree().bounds(), seen).overlaps(host.tree().bounds()))
        return deepest;
    for (const SurfacePoint& at : guest.scatter(500))
        if (host.holds(seen.to_world(at.point)))
            deepest = std::max(deepest, -host.distance(seen.to_world(at.point)).value);
    effort.spend(500);
    return deepest;
}

} // namespace

std::uint64_t keyed(std::uint64_t key, double value, double step) {
    // The odd offset keeps round numbers away from the places where the rounding flips.
    const auto whole = static_cast<std::int64_t>(std::floor(std::clamp(value / step + 0.4142, -1e18, 1e18)));
    return Random{key + static_cast<std::uint64_t>(whole)}.bits();
}

std::uint64_t keyed(std::uint64_t key, const Pose& pose, double radius, double step) {
    const Quat& q = pose.orientation;
    const double scale = q.w + 0.31 * q.x + 0.17 * q.y + 0.07 * q.z < 0 ? -2 * radius : 2 * radius;
    for (const double value :
         {pose.position.x, pose.position.y, pose.position.z, scale * q.w, scale * q.x, scale * q.y, scale * q.z})
        key = keyed(key, value, step);
    return key;
}

PairBook::PairBook(std::span<const Part> parts, const AssemblyAnalysis& analysis)
    : parts_(parts), tolerance_(analysis.tolerance), overlaps_(parts.size()),
      suggested_(analysis.suggested_fastenings) {
    for (const Overlap& overlap : analysis.overlaps)
        for (const int part : {overlap.first, overlap.second})
            overlaps_[part].push_back(overlap);
}

const Piece& PairBook::piece(const Unit& unit) {
    return pieces_.try_emplace(unit, parts_, unit).first->second;
}

double PairBook::listed_depth(const Piece& a, const Piece& b, bool excused_too) const {
    double deepest = 0;
    for (const int part : a.parts)
        for (const Overlap& overlap : overlaps_[part])
            if ((excused_too || !overlap.excused()) && spans_pair(a, b, overlap.first, overlap.second))
                deepest = std::max(deepest, overlap.depth);
    return deepest;
}

bool PairBook::held(const Placed& a, const Placed& b) const {
    const Pose now = b.pose.to_local(a.pose), modelled = b.piece.home.to_local(a.piece.home);
    return glm::distance(now.position, modelled.position) <= tolerance_ && held_as_modelled(a.piece, b.piece);
}

bool PairBook::held_as_modelled(const Piece& a, const Piece& b) const {
    const double depth = listed_depth(a, b, false);
    const auto joins_them = [&](const Fastening& fit) { return spans_pair(a, b, fit.first, fit.second); };
    return depth > std::max(2 * tolerance_, slight_overlap * smaller_width(a, b)) ||
           (depth > 0 && std::ranges::any_of(suggested_, joins_them));
}

bool PairBook::threaded(const Piece& a, const Piece& b, Effort& effort) {
    const auto has_thread = [&](const Piece& owner, const Piece& mate) {
        const std::vector<Pivot>& found = pivots(owner, mate, effort);
        return !found.empty() && found[0].rise != 0;
    };
    return listed_depth(a, b, false) <= deepest_thread_overlap * smaller_width(a, b) &&
           (has_thread(a, b) || has_thread(b, a));
}

const Allowance& PairBook::allowance(const Piece& a, const Piece& b, Effort& effort) {
    if (b.parts < a.parts)
        return allowance(b, a, effort);
    if (const auto known = allowances_.find({&a, &b}); known != allowances_.end())
        return known->second;
    // Two walls that are thinner than the tolerance must not pass through each other.
    const double thicker = std::max(a.thickness, b.thickness);
    const double tolerance = thicker > 0 ? std::clamp(thicker / 2.5, tolerance_ / 20, tolerance_) : tolerance_;
    double start = std::max({listed_depth(a, b, true), sampled_depth(a, b, effort), sampled_depth(b, a, effort)});
    for (int attempt = 0; attempt < 12; ++attempt) {
        const auto breach =
            find_breach({a, a.home}, {b, b.home}, {}, {start, start + 0.3 * tolerance, tolerance}, effort);
        if (!breach || breach->depth <= start)
            break;
        start = breach->depth;
    }
    // As they slide, facets come in and out of step, by up to two thirds of the tolerance.
    return allowances_[{&a, &b}] = {start, std::max(tolerance, start + 0.75 * tolerance), tolerance};
}

// A thread that overlaps by all its depth could otherwise be stripped, once it had been turned.
Allowance PairBook::allowance_along(const Piece& a, const Piece& b, const PathLeg& motion, Effort& effort) {
    const Allowance& allowed = allowance(a, b, effort);
    return motion.turn == 0 && held_as_modelled(a, b) ? Allowance{0, allowed.tolerance, allowed.tolerance} : allowed;
}

const std::vector<Pivot>& PairBook::pivots(const Piece& owner, const Piece& mate, Effort& effort) {
    if (const auto known = pivots_.find({&owner, &mate}); known != pivots_.end())
        return known->second;
    return pivots_[{&owner, &mate}] = find_pivots({owner, owner.home}, {mate, mate.home}, tolerance_, effort);
}

Feelers& PairBook::feelers(const Piece& piece, const Allowance& allowance, Effort& effort) {
    const auto [entry, is_new] = feelers_.try_emplace({&piece, allowance.limit}, piece, allowance);
    if (is_new)
        effort.spend(3000 + 0.3 * static_cast<double>(piece.mesh.triangles.size()));
    return entry->second;
}

std::uint64_t PairBook::key_of(const Placed& moving, const Placed& fixed, const PathLeg& motion) const {
    if (fixed.piece.parts[0] < moving.piece.parts[0])
        return key_of(fixed, moving, scaled(motion, -1));
    std::uint64_t key = 0;
    for (const Piece* piece : {&moving.piece, &fixed.piece})
        key = Random{key + piece->parts[0] + (piece->parts.size() << 32U)}.bits();
    key = keyed(key, fixed.pose.to_local(moving.pose), moving.piece.radius, 0.02 * tolerance_);
    const PathLeg seen = seen_from(fixed.pose, motion);
    const Vec3 spin = seen.turn * seen.axis, velocity = seen.shift - cross(spin, seen.through);
    for (int axis = 0; axis < 3; ++axis)
        key = keyed(keyed(key, velocity[axis], 1e-7), spin[axis] * fixed.piece.radius, 1e-7);
    return key;
}

double PairBook::estimate(const Placed& moving, const Placed& fixed, const PathLeg& motion, double least,
                          Effort& effort) {
    if (held(moving, fixed) &&
        (motion.turn == 0 || motion.shift == Vec3{0} || !threaded(moving.piece, fixed.piece, effort)))
        return 0;
    const double most = times_to_clear(moving, fixed, motion);
    if (motion.turn == 0 && length(across(fixed.pose.position - moving.pose.position, motion.shift)) >
                                moving.piece.radius + fixed.piece.radius)
        return infinity;
    const Allowance allowed = allowance_along(moving.piece, fixed.piece, motion, effort);
    double times =
        feelers(moving.piece, allowed, effort).travel(moving.pose, fixed, motion, allowed, least, most, effort);
    if (times >= least)
        times = feelers(fixed.piece, allowed, effort)
                    .travel(fixed.pose, moving, scaled(motion, -1), allowed, least, times, effort);
    return times < most ? times : infinity;
}

double PairBook::travel(const Placed& moving, const Placed& fixed, const PathLeg& motion, double least,
                        Effort& effort) {
    const std::uint64_t key = key_of(moving, fixed, motion);
    effort.spend(0.25);
    if (const auto known = travels_.find(key);
        known != travels_.end() && (known->second.exact || known->second.times < least))
        return known->second.times;
    const double times = estimate(moving, fixed, motion, least, effort);
    travels_[key] = {times, times >= least};
    return times;
}

bool PairBook::prove(const Placed& moving, const Placed& fixed, const PathLeg& motion, double times, Effort& effort) {
    const std::uint64_t key = key_of(moving, fixed, motion);
    if (std::isinf(times))
        times = times_to_clear(moving, fixed, motion);
    const std::uint64_t proof = keyed(key, times, 0.02 * tolerance_);
    if (proven_.contains(proof))
        return true;
    const Allowance allowed = allowance_along(moving.piece, fixed.piece, motion, effort);
    const std::optional<Breach> breach = find_breach(moving, fixed, scaled(motion, times), allowed, effort);
    if (!breach) {
        proven_.insert(proof);
        return true;
    }
    feelers(breach->on_moving ? moving.piece : fixed.piece, allowed, effort).add(breach->at);
    const double felt = estimate(moving, fixed, motion, 0, effort), reached = breach->share * times;
    travels_[key] = {felt < reached - allowed.limit ? felt : 0.7 * reached, true};
    return false;
}

} // namespace carom::planning
