#include "collision/planning/free_path.h"

#include <algorithm>
#include <bit>

namespace carom::planning {
namespace {

/// How often a proof may fail in one place before the trail is given up.
constexpr int most_repairs = 40;
/// A way out is worth proving even if the search has no effort left, but not for ever.
constexpr double most_repair_work = 10 * work_second;

PathLeg leg_between(const Pose& from, const Pose& to) {
    const Vec3 turn = to_rotation_vector(to.orientation * conjugate(from.orientation));
    const double angle = length(turn);
    if (angle < 1e-12)
        return {{}, to.position - from.position};
    return {{}, to.position - from.position, angle, turn / angle, from.position};
}

class PathFinisher {
public:
    explicit PathFinisher(const FreeProblem& problem) : problem_(problem), slider_(problem.slider) {}

    std::variant<WayOut, Pose> run(std::vector<Pose> trail) {
        for (int round = 0; round < 3; ++round)
            trail = lifted(filled_in(shortened(trail)));
        trail = shortened(trail);
        WayOut way{{}, {problem_.mover}};
        const double deadline = problem_.effort.spent() + most_repair_work;
        int repairs = 0;
        Pose trouble = trail[0];
        for (std::size_t at = 0;;) {
            if (const std::optional<Vec3> direction = pull_from(trail[at], trail.back())) {
                way.direction = *direction;
                return way;
            }
            if (at + 1 == trail.size() || repairs > most_repairs || problem_.effort.spent() > deadline)
                return trail[at];
            const PathLeg leg = leg_between(trail[at], trail[at + 1]);
            const std::optional<double> share = breach_on(trail[at], leg);
            if (!share) {
                way.legs.push_back(leg);
                way.legs.back().parts = way.leaving;
                ++at;
                continue;
            }
            repairs = apart(trouble, trail[at]) < 2 * slider_.stride() ? repairs + 1 : 0;
            trouble = repairs == 0 ? trail[at] : trouble;
            // The end is eased off what the proof has just found, and the leg is bent where it failed.
            trail[at + 1] = eased(trail[at + 1]);
            trail.insert(trail.begin() + static_cast<std::ptrdiff_t>(at) + 1,
                         eased(leg.applied(trail[at], std::clamp(*share, 0.25, 0.75))));
            if (repairs % 4 == 3 && at > 0) {
                trail[at] = eased(trail[at]);
                way.legs.pop_back();
                --at;
            }
        }
    }

private:
    double apart(const Pose& a, const Pose& b) const { return norm(slider_.twist_between(a, b)); }

    Stance stand(const Pose& pose) {
        double work = 0;
        Stance stance = slider_.stand(pose, work);
        problem_.effort.spend(work);
        return stance;
    }

    /// Moved off its touches as far as there is room.
    Pose eased(const Pose& pose) {
        Stance stance = stand(pose);
        double work = 0;
        for (const double gap : {0.2 * slider_.stride(), 0.3 * slider_.tolerance(), -0.1 * slider_.tolerance()})
            if (slider_.settle(stance, gap, gap - 0.1 * slider_.tolerance(), work))
                break;
        problem_.effort.spend(work);
        return stance.pose;
    }

    /// By poses along it, the most widely spaced first.
    bool looks_clear(const Pose& from, const Pose& to) {
        const PathLeg leg = leg_between(from, to);
        const auto parts = std::bit_ceil(static_cast<unsigned>(3 * apart(from, to) / slider_.stride()) + 2);
        for (unsigned step = parts / 2; step > 0; step /= 2)
            for (unsigned k = step; k < parts; k += 2 * step)
                if (stand(leg.applied(from, static_cast<double>(k) / parts)).least_gap < -0.3 * slider_.tolerance())
                    return false;
        return true;
    }

    std::vector<Pose> shortened(const std::vector<Pose>& trail) {
        std::vector<Pose> kept{trail[0]};
        for (std::size_t at = 0; at + 1 < trail.size();) {
            std::size_t jump = trail.size() - 1 - at;
            while (jump > 1 && !looks_clear(trail[at], trail[at + jump]))
                jump = jump * 4 / 5;
            kept.push_back(trail[at += jump]);
        }
        return kept;
    }

    std::vector<Pose> filled_in(const std::vector<Pose>& trail) const {
        std::vector<Pose> filled{trail[0]};
        for (std::size_t at = 0; at + 1 < trail.size(); ++at) {
            const PathLeg leg = leg_between(trail[at], trail[at + 1]);
            const int parts = static_cast<int>(apart(trail[at], trail[at + 1]) / slider_.stride()) + 1;
            for (int k = 1; k <= parts; ++k)
                filled.push_back(leg.applied(trail[at], static_cast<double>(k) / parts));
        }
        return filled;
    }

    std::vector<Pose> lifted(std::vector<Pose> trail) {
        for (std::size_t at = 1; at + 1 < trail.size(); ++at)
            trail[at] = eased(trail[at]);
        return trail;
    }

    template <class Test>
    bool with_all_others(const Pose& pose, const Test& test) const {
        for (int other = 0; other < problem_.tangle.size(); ++other)
            if (other != problem_.mover && !test(Placed{slider_.piece(), pose}, other))
                return false;
        return true;
    }

    /// Tries the way to the trail's end, and the way directly outwards.
    std::optional<Vec3> pull_from(const Pose& pose, const Pose& end) const {
        const Tangle& tangle = problem_.tangle;
        for (const Vec3& way : {end.position - pose.position, pose.position - tangle.poses[tangle.anchor].position}) {
            if (length(way) < slider_.tolerance())
                continue;
            const PathLeg pull{{}, normalize(way)};
            const auto looks_free = [&](const Placed& own, int other) {
                return problem_.book.travel(own, tangle[other], pull, slider_.piece().radius, problem_.effort) ==
                       infinity;
            };
            const auto is_free = [&](const Placed& own, int other) {
                return problem_.book.prove(own, tangle[other], pull, infinity, problem_.effort);
            };
            if (with_all_others(pose, looks_free) && with_all_others(pose, is_free))
                return pull.shift;
        }
        return std::nullopt;
    }

    /// The share of the leg at which its proof fails, if it does.
    std::optional<double> breach_on(const Pose& from, const PathLeg& leg) {
        std::optional<Breach> breach;
        with_all_others(from, [&](const Placed& own, int other) {
            const Placed fixed = problem_.tangle[other];
            breach = find_breach(own, fixed, leg, problem_.book.allowance(own.piece, fixed.piece, problem_.effort),
                                 problem_.effort);
            if (breach)
                slider_.learn(*breach, other);
            return !breach;
        });
        return breach ? std::optional{breach->share} : std::nullopt;
    }

    const FreeProblem& problem_;
    Slider& slider_;
};

} // namespace

std::variant<WayOut, Pose> finish_free_path(std::vector<Pose> trail, const FreeProblem& problem) {
    return PathFinisher{problem}.run(std::move(trail));
}

} // namespace carom::planning
