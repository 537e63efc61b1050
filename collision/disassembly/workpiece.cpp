#include "collision/disassembly/workpiece.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr unsigned all_ways = 63;

unsigned both_ways(unsigned way) {
    return 3U << (way & ~1U);
}

/// Whether a unit is held up by the neighbour from which this entry is seen: it rests on it, is fastened to it, or is a
/// snug fit in or round it.
bool holds_up(const Neighbour& held, unsigned down) {
    const unsigned sideways = all_ways & ~both_ways(down);
    return held.fixing != Fixing::loose || (held.blocks >> (down ^ 1U) & 1U) != 0 ||
           ((held.blocks & sideways) == sideways && (held.rubs & both_ways(down)) != 0);
}

Neighbour& entry_for(std::vector<Neighbour>& list, int unit) {
    const auto found = std::ranges::find(list, unit, &Neighbour::unit);
    return found != list.end() ? *found : list.emplace_back(Neighbour{unit});
}

} // namespace

std::vector<std::vector<Neighbour>> Workpiece::neighbours_of(const OrderFacts& facts, std::span<const int> unit_of) {
    std::vector<std::vector<Neighbour>> all(facts.units.size());
    const auto meet = [&](int a, int b, Fixing fixing) {
        if (unit_of[a] < 0 || unit_of[b] < 0 || unit_of[a] == unit_of[b])
            return;
        for (const auto& [part, other] : {std::pair{a, b}, {b, a}}) {
            Neighbour& entry = entry_for(all[unit_of[part]], unit_of[other]);
            entry.fixing = std::max(entry.fixing, fixing);
            for (unsigned way = 0; way < 6; ++way) {
                const Interference met = facts.analysis.matrices[way].at(part, other);
                const bool blocks = met == Interference::collision || facts.yielding.springs(way, part, other);
                (blocks ? entry.blocks : entry.rubs) |= (met != Interference::free ? 1U : 0U) << way;
            }
        }
    };
    for (const auto& [a, b] : facts.touching)
        meet(a, b, Fixing::loose);
    for (const Fastening& fastening : facts.analysis.fastenings)
        meet(fastening.first, fastening.second,
             fastening.kind == FasteningKind::thread ? Fixing::screwed : Fixing::pressed);
    return all;
}

Workpiece::Workpiece(const OrderFacts& facts, std::span<const std::vector<Neighbour>> neighbours,
                     std::span<const int> group, std::optional<int> base)
    : facts_(facts), neighbours_(neighbours), present_(neighbours.size()), held_(neighbours.size()) {
    while (dot(facts.analysis.matrices[down_].direction, facts.options.up) > -0.5)
        ++down_;
    std::vector<double> bottoms;
    for (const int unit : group) {
        present_[unit] = true;
        double& bottom = bottoms.emplace_back(infinity);
        for (const int part : facts.units[unit])
            if (const Aabb box = facts.parts[part].tree.bounds(); !box.empty())
                bottom = std::min({bottom, dot(box.min, up()), dot(box.max, up())});
    }
    const double bench = std::ranges::min(bottoms) + 2 * facts.analysis.tolerance;
    for (std::size_t k = 0; k < group.size(); ++k)
        if (bottoms[k] <= bench)
            grounded_.push_back(group[k]);
    base_ = base ? *base : choose_base(group);
    now_ = standing({}, down_);
}

// A base is large, has much fixed to it, and is at the bottom. It is no screw, nut or washer, if there is anything
// else.
int Workpiece::choose_base(std::span<const int> group) const {
    const auto form_of = [&](int unit) -> const Form& { return facts_.forms[facts_.units[unit][0]]; };
    const auto is_fastener = [&](int unit) {
        const Form& form = form_of(unit);
        return facts_.units[unit].size() == 1 && form.is_threaded() &&
               (form.takes_tool() || form.called_screw ||
                std::ranges::count(neighbours_[unit], Fixing::screwed, &Neighbour::fixing) > 0);
    };
    const auto is_washer = [&](int unit) {
        const SurfaceMoments& own = form_of(unit).moments;
        return facts_.units[unit].size() == 1 && form_of(unit).axis && own.spreads.x < 0.3 * own.size() &&
               std::ranges::any_of(neighbours_[unit], [&](const Neighbour& other) {
                   return is_fastener(other.unit) && own.spreads.z < 2.5 * form_of(other.unit).moments.spreads.y;
               });
    };
    const auto merit = [&](int unit) {
        double area = 0;
        for (const int part : facts_.units[unit]) {
            if (part == facts_.options.extract)
                return -1.0;
            area = std::max(area, facts_.forms[part].moments.area);
        }
        const auto others = std::ranges::count_if(neighbours_[unit], [&](const Neighbour& n) { return has(n.unit); });
        return area * std::sqrt(1.0 + static_cast<double>(others)) * (std::ranges::count(grounded_, unit) > 0 ? 3 : 1);
    };
    return std::ranges::max(group, {}, [&](int unit) {
        const double own = merit(unit);
        return std::pair{own >= 0 && !is_fastener(unit) && !is_washer(unit), own};
    });
}

bool Workpiece::carries(int unit) const {
    return std::ranges::any_of(neighbours_[unit], [&](const Neighbour& other) {
        return has(other.unit) && (other.blocks & both_ways(down_)) == 1U << (down_ ^ 1U);
    });
}

bool Workpiece::is_sandwiched(int unit, const Vec3& direction) const {
    unsigned blocked = 0;
    for (const Neighbour& other : neighbours_[unit])
        for (unsigned way = 0; way < 6 && has(other.unit); ++way)
            if ((other.blocks & both_ways(way)) == 1U << way)
                blocked |= 1U << way;
    for (unsigned axis = 0; axis < 3; ++axis)
        if (std::abs(direction[static_cast<int>(axis)]) < 0.5 && (blocked >> 2 * axis & 3U) == 3)
            return true;
    return false;
}

Workpiece::Standing Workpiece::standing(std::span<const int> leaving, unsigned down) const {
    const auto reached = [&](bool by_support) {
        std::vector<bool> open = present_, seen(present_.size());
        for (const int unit : leaving)
            open[unit] = false;
        std::vector<int> waiting = down == down_ ? grounded_ : std::vector<int>{};
        waiting.push_back(base_);
        while (!waiting.empty()) {
            const int unit = waiting.back();
            waiting.pop_back();
            if (!open[unit] || seen[unit])
                continue;
            seen[unit] = true;
            for (const Neighbour& other : neighbours_[unit])
                if (!seen[other.unit] && (!by_support || holds_up(other, down)))
                    waiting.push_back(other.unit);
        }
        return seen;
    };
    return {reached(true), reached(false)};
}

std::vector<int> Workpiece::lost(const Standing& after, std::span<const int> leaving) const {
    std::vector<int> units;
    for (int unit = 0; unit < std::ssize(present_); ++unit)
        if (has(unit) &&
            ((now_.supported[unit] && !after.supported[unit]) || (now_.attached[unit] && !after.attached[unit])) &&
            !held_[unit] && std::ranges::count(leaving, unit) == 0)
            units.push_back(unit);
    return units;
}

std::vector<int> Workpiece::falling(std::span<const int> leaving, const Vec3& direction) const {
    return lost(standing(leaving, needs_turning(direction) ? down_ ^ 1U : down_), leaving);
}

std::vector<int> Workpiece::remove(std::span<const int> leaving, const Vec3& direction) {
    Standing after = standing(leaving, needs_turning(direction) ? down_ ^ 1U : down_);
    std::vector<int> units = lost(after, leaving);
    if (needs_turning(direction)) {
        down_ ^= 1U;
        grounded_.clear();
    }
    for (const int unit : leaving)
        present_[unit] = false;
    now_ = std::move(after);
    for (std::size_t unit = 0; unit < held_.size(); ++unit)
        held_[unit] = held_[unit] && !now_.supported[unit];
    for (const int unit : units)
        held_[unit] = true;
    return units;
}

} // namespace carom::inline interference
