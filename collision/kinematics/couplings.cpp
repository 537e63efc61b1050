#include "collision/kinematics/couplings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace carom::kinematics {
namespace {

/// The belt's travel for each unit of some joints' positions.
using Travel = std::map<int, double>;

bool turns_about(const Mechanism& mechanism, int link, const Pulley& pulley) {
    return link > 0 && mechanism.joints[link - 1].kind == MateKind::hinge &&
           coaxial(mechanism.joints[link - 1].axis, pulley.axis, 0.03 * std::abs(pulley.radius));
}

/// The link that holds a wheel's axis in its place.
int holder_of(const Mechanism& mechanism, const Pulley& pulley) {
    const int link = mechanism.link_of[pulley.part];
    return turns_about(mechanism, link, pulley) ? mechanism.joints[link - 1].carrier : link;
}

/// The axis of an arm stands still in the arm too.
bool stands_in(const Mechanism& mechanism, const Pulley& pulley, int link) {
    const int holder = holder_of(mechanism, pulley);
    return holder == link || (turns_about(mechanism, link, pulley) && holder == mechanism.joints[link - 1].carrier);
}

Travel travel_round(const Mechanism& mechanism, const Pulley& pulley, int bed) {
    Travel travel;
    for (const auto& [start, sign] : {std::pair{mechanism.link_of[pulley.part], 1}, {bed, -1}})
        for (int link = start; link > 0; link = mechanism.joints[link - 1].carrier)
            if (const LinkJoint& joint = mechanism.joints[link - 1]; joint.kind == MateKind::hinge)
                travel[link - 1] += sign * pulley.radius * dot(joint.axis.direction, pulley.axis.direction);
    std::erase_if(travel, [](const auto& term) { return term.second == 0; });
    return travel;
}

/// A slider's way along the belt, as 1 or -1, or zero if it does not grip it.
int grip_of(const Mechanism& mechanism, const Belt& belt, const LinkJoint& slider) {
    const Pulley& first = belt.pulleys[0];
    const auto runs_along = [&](const Pulley& other) {
        return std::abs(dot(unit_or_zero(other.axis.origin - first.axis.origin), slider.axis.direction)) > 0.95;
    };
    int votes = 0;
    if (std::ranges::any_of(belt.pulleys, runs_along))
        for (const int part : mechanism.links[slider.link].parts)
            for (const Vec3& mark : belt.marks)
                if (const auto foot = (*mechanism.forms)[part].surface.nearest(mark, 0.5 * first.radius);
                    foot && foot->distance < 0.02 * first.radius)
                    votes +=
                        dot(cross(first.axis.direction, mark - first.axis.origin), slider.axis.direction) > 0 ? 1 : -1;
    return std::clamp(votes, -1, 1);
}

struct Rider {
    int part = 0;
    Vec3 point{0};
    Travel travel;
    std::string description;
};

/// Nothing if the belt's path changes as the machine runs.
std::optional<std::vector<Rider>> riders_of(const Mechanism& mechanism, const Belt& belt, int bed,
                                            std::span<const Part> parts) {
    std::vector<Rider> riders;
    const auto standing =
        std::ranges::count_if(belt.pulleys, [&](const Pulley& pulley) { return stands_in(mechanism, pulley, bed); });
    for (const Pulley& pulley : belt.pulleys) {
        const int holder = holder_of(mechanism, pulley);
        const bool stands = stands_in(mechanism, pulley, bed);
        const bool guide = pulley.idler || pulley.wrap < pi / 2;
        // A tensioner's arm is taken to stay where it is. If all the other wheels stand, the belt's length sees to
        // that.
        const bool tensions = guide || (standing > 1 && standing + 1 == std::ssize(belt.pulleys));
        if (!stands && !(tensions && holder > 0 && mechanism.joints[holder - 1].kind == MateKind::hinge))
            return std::nullopt;
        Travel travel = travel_round(mechanism, pulley, stands ? bed : holder);
        // An idler may be a bearing that was drawn as one ring.
        if (travel.empty() && pulley.teeth == 0 &&
            (guide || (belt.pulleys.size() > 2 && (*mechanism.forms)[pulley.part].is_ring())))
            continue;
        const std::string& name = parts[pulley.part].name;
        riders.push_back({pulley.part, pulley.axis.origin, std::move(travel),
                          pulley.teeth > 0
                              ? fmt::format("{} ({} teeth)", name, pulley.teeth)
                              : fmt::format("{} (pitch diameter {:.4g})", name, 2 * std::abs(pulley.radius))});
    }
    for (int link = 1; link < std::ssize(mechanism.links); ++link) {
        const LinkJoint& joint = mechanism.joints[link - 1];
        if (const int way = joint.kind != MateKind::hinge && joint.carrier == bed ? grip_of(mechanism, belt, joint) : 0)
            riders.push_back({mechanism.links[link].namesake,
                              joint.axis.origin,
                              {{link - 1, way}},
                              parts[mechanism.links[link].namesake].name + " (clamped to it)"});
    }
    return riders;
}

} // namespace

void couple_belt(Mechanism& mechanism, const Belt& belt, std::span<const Part> parts) {
    const auto standing = [&](const Pulley& one) {
        return std::ranges::count_if(
            belt.pulleys, [&](const Pulley& other) { return stands_in(mechanism, other, holder_of(mechanism, one)); });
    };
    const int bed = holder_of(mechanism, std::ranges::max(belt.pulleys, {}, standing));
    for (const int part : belt.parts) {
        mechanism.link_of[part] = bed;
        mechanism.bending.push_back(part);
    }
    std::string name = parts[belt.parts[0]].name;
    if (belt.parts.size() > 1)
        name = fmt::format("The chain of {} and {} more parts", name, belt.parts.size() - 1);
    const auto riders = belt.is_clear ? riders_of(mechanism, belt, bed, parts) : std::nullopt;
    if (!riders) {
        mechanism.obstacle = fmt::format("{} runs round {} and {}, but {}, so there is no ratio to give.", name,
                                         parts[belt.pulleys[0].part].name, parts[belt.pulleys[1].part].name,
                                         belt.is_clear ? "its path changes as the machine runs"
                                                       : "it twists too much to tell which way each wheel turns");
        return;
    }
    std::vector<std::string> descriptions;
    for (const Rider& rider : *riders) {
        descriptions.push_back(rider.description);
        Coupling coupling{{belt.parts[0],
                           rider.travel.empty() || !riders->front().travel.empty() ? rider.part : riders->front().part},
                          rider.point,
                          rider.travel};
        for (const auto& [joint, rate] : riders->front().travel)
            coupling.rates[joint] -= rate;
        std::erase_if(coupling.rates, [](const auto& term) { return term.second == 0; });
        if (!coupling.rates.empty())
            mechanism.couplings.push_back(std::move(coupling));
    }
    if (descriptions.size() > 1)
        mechanism.assumptions.push_back(fmt::format("{} bends, and neither slips nor stretches. It joins {}.", name,
                                                    fmt::join(descriptions, ", ")));
}

} // namespace carom::kinematics
