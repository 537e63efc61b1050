#include "collision/planning/shoves.h"

#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::planning {
namespace {

constexpr std::size_t narrow_samples = 10000, most_narrows = 64;
/// Of all shoves.
constexpr double threading_share = 0.25, leading_share = 0.15;

} // namespace

Vector6 Shove::twist(const Pose& pose, double gyration) const {
    const Vec3 arm = pose.orientation * grip / gyration;
    Vec3 pull = force, turn = torque;
    if (goal) {
        const Vec3 way = *goal - pose.to_world(grip);
        pull = way / std::max(length(way), 0.1 * gyration);
    }
    if (lines) {
        const Vec3 own = pose.orientation * lines->first, &other = lines->second;
        const Vec3 aside = cross(own, dot(own, other) < 0 ? -other : other);
        turn = dot(torque, other) * other + aside / std::max(length(aside), 0.1);
    }
    return about_grip ? twist_of(pull + cross(arm, turn), turn) : twist_of(pull, cross(arm, pull) + turn);
}

double Shove::shortfall(const Pose& pose, double gyration) const {
    return (goal ? glm::distance(pose.to_world(grip), *goal) : 0) +
           (lines ? 0.5 * gyration * length(cross(pose.orientation * lines->first, lines->second)) : 0);
}

Shover::Shover(const Tangle& tangle, int mover, const Slider& slider)
    : tangle_(tangle), mover_(mover), slider_(slider) {
    for (int index = 0; index < tangle.size(); ++index) {
        Narrows& narrows = index == mover ? own_ : others_;
        const Placed placed{*tangle.pieces[index], index == mover ? Pose{} : tangle.poses[index]};
        add_narrows(placed, 1, narrows.mouths);
        add_narrows(placed, -1, narrows.waists);
    }
}

// With `way` 1 the rays go out of the material and find mouths, and with -1 they go into it.
void Shover::add_narrows(const Placed& placed, double way, std::vector<Narrow>& narrows) {
    const Piece& piece = placed.piece;
    std::vector<Narrow> gaps, kept;
    for (const SurfacePoint& at : piece.scatter(narrow_samples)) {
        const Ray outwards{at.point + 1e-6 * way * piece.radius * at.normal, way * at.normal};
        if (const auto hit = piece.tree().cast_ray(outwards); hit && dot(piece.normal(hit->triangle), at.normal) < -0.8)
            gaps.push_back({placed.pose.to_world(outwards.at(hit->distance / 2)), placed.pose.orientation * at.normal,
                            hit->distance});
    }
    std::ranges::stable_sort(gaps, {}, &Narrow::width);
    for (const Narrow& gap : gaps)
        if (kept.size() < most_narrows && std::ranges::none_of(kept, [&](const Narrow& other) {
                return glm::distance(other.middle, gap.middle) < std::max(gap.width, 0.1 * piece.gyration);
            }))
            kept.push_back(gap);
    narrows.insert(narrows.end(), kept.begin(), kept.end());
}

std::optional<Shove> Shover::threading(const Pose& pose, Random& random) const {
    const auto one_of = [&](const std::vector<Narrow>& places) {
        const std::size_t first_few = 1 + random.bits() % places.size();
        return places[random.bits() % first_few];
    };
    for (int attempt = 0; attempt < 3; ++attempt) {
        const int kind = random.below(5);
        const bool own_waist = kind<2, other_waist = kind> 2;
        const std::vector<Narrow>& grips = own_waist ? own_.waists : own_.mouths;
        const std::vector<Narrow>& goals = other_waist ? others_.waists : others_.mouths;
        if (grips.empty() || goals.empty())
            continue;
        const Narrow grip = one_of(grips);
        const Vec3 here = pose.to_world(grip.middle);
        const auto remoteness = [&](const Narrow& place) {
            const double excess = own_waist ? grip.width - place.width : other_waist ? place.width - grip.width : 0;
            return excess > 2 * slider_.tolerance() ? infinity : glm::distance(place.middle, here);
        };
        Narrow goal = one_of(goals);
        for (int draw = random.below(8); draw >= 0; --draw)
            if (const Narrow other = one_of(goals); remoteness(other) < remoteness(goal))
                goal = other;
        if (remoteness(goal) == infinity)
            continue;
        Shove shove{
            .grip = grip.middle, .torque = random.direction(), .about_grip = random.below(2) == 0, .goal = goal.middle};
        shove.torque *= random.uniform();
        // A wall goes through a mouth with their faces parallel, but a round wire has no one face.
        if ((own_waist || other_waist) && random.below(5) > 0)
            shove.lines = {grip.across, goal.across};
        return shove;
    }
    return std::nullopt;
}

std::optional<Shove> Shover::leading(const Pose& pose, Random& random) const {
    const auto some_grip = [&] {
        return own_.waists.empty() ? Vec3{0} : own_.waists[random.bits() % own_.waists.size()].middle;
    };
    const Vec3 one = some_grip(), other = some_grip(), tip = length(one) < length(other) ? other : one;
    const std::optional<Vec3> way = escape_->way_from(pose.to_world(tip));
    if (!way)
        return std::nullopt;
    const double twisting = random.uniform(0, 0.5);
    return Shove{.grip = tip, .force = *way, .torque = twisting * random.direction(), .led = true};
}

Shove Shover::any(const Stance& stance, Random& random) const {
    const double kind = random.uniform();
    if (const std::optional<Shove> shove = kind < threading_share                ? threading(stance.pose, random)
                                           : escape_ && kind > 1 - leading_share ? leading(stance.pose, random)
                                                                                 : std::nullopt)
        return *shove;
    const Vec3 touch = stance.touches.empty()
                           ? Vec3{0}
                           : stance.pose.to_local(stance.touches[random.bits() % stance.touches.size()].point);
    const Vec3 one = random.direction(), other = random.direction();
    const double share = random.uniform();
    switch (random.below(4)) {
    case 0:
        return {touch, one, {}, true};
    case 1:
        return {touch, 0.5 * share * one, other, true};
    case 2:
        return {1.5 * share * slider_.piece().gyration * one, other};
    default:
        return {{}, share * one, other};
    }
}

bool Shover::steer(Shove& shove, const Pose& start, const Pose& pose, Random& random) const {
    const Vec3 here = pose.to_world(shove.grip);
    if (shove.led)
        shove.force = escape_->way_from(here).value_or(shove.force);
    if (!shove.goal || glm::distance(here, *shove.goal) > slider_.stride() + 0.05 * slider_.piece().gyration)
        return false;
    const Vec3 onwards = unit_or_zero(*shove.goal - start.to_world(shove.grip)) + 0.7 * random.direction();
    shove.force = unit_or_zero(shove.lines ? across(onwards, shove.lines->second) : onwards);
    shove.torque *= 0.3;
    shove.goal.reset();
    return true;
}

} // namespace carom::planning
