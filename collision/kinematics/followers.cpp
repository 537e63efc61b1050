#include "collision/kinematics/followers.h"

#include "collision/kinematics/teeth.h"

#include <algorithm>

namespace carom::kinematics {
namespace {

/// Each finds those that the last ones push, as a tappet pushes a rocker and that a valve.
constexpr int most_follower_rounds = 6;

/// About as wide every way round its axis, and balanced on it.
bool is_wheel_on(const PartForm& form, const Ray& axis) {
    const double radius = form.radius_about(axis);
    for (int k = 0; k < 8; ++k) {
        const Vec3 outwards = from_rotation_vector(k * pi / 4 * axis.direction) * perpendicular(axis.direction);
        if (form.span_along({axis.origin, outwards}).second < 0.65 * radius)
            return false;
    }
    return true;
}

bool looks_like_follower(const Mechanism& mechanism, int index) {
    const LinkJoint& joint = mechanism.joints[index];
    if (joint.link != index + 1 || index == mechanism.input ||
        std::ranges::count(mechanism.followers, index, &Follower::joint) > 0)
        return false;
    const std::vector<PartForm>& forms = *mechanism.forms;
    const std::vector<int>& parts = mechanism.links[joint.link].parts;
    if (joint.kind != MateKind::hinge)
        return std::ranges::none_of(parts, [&](int part) { return is_rack_along(forms[part], joint.axis.direction); });
    return !is_wheel_on(forms[std::ranges::max(parts, {}, [&](int p) { return forms[p].radius_about(joint.axis); })],
                        joint.axis);
}

/// Whether something moves it both ways, or would.
bool is_in_hand(const Response& response) {
    return response.kind == Response::Kind::to_and_fro || response.most_backlash < 0.25 * response.stroke;
}

/// A cylindrical joint goes by its slide.
const Response* response_at(const Trial& trial, int joint) {
    const auto own = std::ranges::find(trial.freedoms, joint, &Freedom::joint) - trial.freedoms.begin();
    const auto found = std::ranges::find(trial.responses, own, &Response::freedom);
    return found == trial.responses.end() ? nullptr : &*found;
}

bool is_loose(const Mechanism& mechanism, const Trial& trial, int joint) {
    return looks_like_follower(mechanism, joint) && !is_in_hand(*response_at(trial, joint));
}

bool keeps_moving(const Mechanism& mechanism, const Trial& trial, int link) {
    if (link == 0 || link - 1 == mechanism.input)
        return link > 0;
    const Response& response = *response_at(trial, link - 1);
    return response.kind == Response::Kind::to_and_fro || (response.rate != 0 && !response.lost_at) ||
           keeps_moving(mechanism, trial, mechanism.joints[link - 1].carrier);
}

std::optional<Follower> as_follower(const Mechanism& mechanism, const Trial& trial, int joint) {
    const Response& response = *response_at(trial, joint);
    const bool turns = trial.freedoms[response.freedom].turns;
    if (turns && response.stroke > pi)
        return std::nullopt;
    const bool carried = keeps_moving(mechanism, trial, mechanism.joints[joint].carrier);
    for (const Touch& touch : response.touches) {
        const int cam = mechanism.link_of[touch.part];
        if (touch.way * response.shift < 0 || !(carried || keeps_moving(mechanism, trial, cam)))
            continue;
        const Response* driver = cam == 0 ? nullptr : response_at(trial, cam - 1);
        return Follower{joint, -touch.way, touch.part, turns ? pi / 2 : length((*mechanism.forms)[touch.part].extent),
                        driver == nullptr || driver->kind != Response::Kind::to_and_fro};
    }
    return std::nullopt;
}

/// It has something to rest on all the way, and that lifts it by more than facets would.
bool does_follow(const Mechanism& mechanism, const Trial& trial, const Follower& follower) {
    const Response& response = *response_at(trial, follower.joint);
    const Freedom& freedom = trial.freedoms[response.freedom];
    const auto is_own = [&](int part) { return part >= 0 && mechanism.link_of[part] == follower.joint + 1; };
    if (response.stroke > 0.95 * follower.reach)
        return false;
    return (trial.jam && std::ranges::any_of(trial.jam->parts, is_own)) ||
           (response.stroke * freedom.scale > 4 * (*mechanism.forms)[follower.cam].error.sagitta &&
            (response.kind == Response::Kind::to_and_fro ||
             (response.kind == Response::Kind::steady && (trial.jam || !trial.freedoms[trial.input].turns))));
}

} // namespace

bool may_have_followers(const Mechanism& mechanism) {
    for (int joint = 0; joint < std::ssize(mechanism.joints); ++joint)
        if (looks_like_follower(mechanism, joint))
            return true;
    return false;
}

Trial run_with_followers(std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options,
                         std::optional<double> travel, Progress& progress) {
    Trial asked = run_trial(mechanism, options, travel, progress);
    std::vector<int> loose;
    for (int joint = 0; joint < std::ssize(mechanism->joints); ++joint)
        if (is_loose(*mechanism, asked, joint))
            loose.push_back(joint);
    if (loose.empty())
        return asked;
    // Only a whole run shows what comes back.
    const double way = travel && *travel < 0 ? -1 : 1;
    Trial whole = travel ? run_whole_trial(mechanism, options, way, progress) : asked;
    const std::shared_ptr<const Mechanism> given = mechanism;
    for (int round = 0; round < most_follower_rounds; ++round) {
        const auto held = std::make_shared<Mechanism>(*mechanism);
        for (const int joint : loose)
            if (const auto found = is_loose(*mechanism, whole, joint) ? as_follower(*held, whole, joint) : std::nullopt)
                held->followers.push_back(*found);
        if (held->followers.size() == mechanism->followers.size())
            break;
        Trial trial = run_whole_trial(held, options, way, progress);
        const std::size_t before = loose.size();
        for (const Follower& follower : std::span{held->followers}.subspan(mechanism->followers.size()))
            if (!does_follow(*held, trial, follower))
                std::erase(loose, follower.joint);
        if (loose.size() == before) {
            mechanism = held;
            whole = std::move(trial);
        }
    }
    return mechanism == given ? asked : travel ? run_trial(mechanism, options, travel, progress) : whole;
}

} // namespace carom::kinematics
