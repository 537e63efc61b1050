#include "scenes/machine/doubts.h"

#include "collision/kinematics/part_form.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace carom::inline scenes {
namespace {

const kinematics::LinkJoint& joint_of(const MachineReport& report, int freedom) {
    return report.mechanism->joints[report.trial->freedoms[freedom].joint];
}

/// Such as "cam is taken to be fixed to base, through motor": the bonds between a part and its link's namesake.
std::string how_fixed(const MachineReport& report, int part) {
    const kinematics::Mechanism& mechanism = *report.mechanism;
    const int namesake = mechanism.links[mechanism.link_of[part]].namesake;
    std::map<int, int> towards{{namesake, namesake}};
    for (std::vector reached{namesake}; !reached.empty();) {
        const int from = reached.back();
        reached.pop_back();
        for (const kinematics::Bond& bond : mechanism.bonds)
            if (const int other = bond.first + bond.second - from;
                (bond.first == from || bond.second == from) && towards.emplace(other, from).second)
                reached.push_back(other);
    }
    std::string text = fmt::format("{} is taken to be fixed to {}", report.part_name(part), report.part_name(namesake));
    const char* before = ", through ";
    for (auto at = towards.find(part); at != towards.end() && at->second != namesake; at = towards.find(at->second)) {
        text += before + report.part_name(at->second);
        before = ", then ";
    }
    return text;
}

} // namespace

std::string doubt_of_ratio(const MachineReport& report) {
    const kinematics::Trial& trial = *report.trial;
    if (!trial.output || trial.responses[*trial.output].rate == 0)
        return "";
    const kinematics::Response& output = trial.responses[*trial.output];
    const bool direct = kinematics::turns_as_one(*report.mechanism, trial);
    for (const kinematics::Response& response : trial.responses) {
        const kinematics::LinkJoint& joint = joint_of(report, response.freedom);
        if (!direct || joint.carrier == 0 || joint.kind != MateKind::hinge || response.stroke > 0.1)
            continue;
        const int holder = joint.parts[1];
        return fmt::format(
            "{} never turns on {}, so the machine only goes round as one block. Fix the part that should "
            "stand still, and give a hinge to what turns in it.{}",
            report.link_name(joint.link), report.link_name(joint.carrier),
            holder == report.mechanism->links[joint.carrier].namesake ? "" : " " + how_fixed(report, holder) + ".");
    }
    // A ratchet is meant to be free to run ahead.
    const bool ratchet = std::ranges::any_of(report.mechanism->followers, [&](const kinematics::Follower& pawl) {
        return report.mechanism->link_of[pawl.cam] == joint_of(report, output.freedom).link;
    });
    if (!ratchet && std::isinf(output.most_backlash) && !output.lost_at && trial.freedoms[output.freedom].turns)
        return fmt::format("{} can turn while the input is held, so the parts do not settle the ratio. If another link "
                           "should stand still, fix it to the frame.",
                           report.mover(output.freedom));
    for (const kinematics::Response& response : trial.responses)
        if (const kinematics::LinkJoint& joint = joint_of(report, response.freedom);
            output.lost_at && joint.carrier != 0 && response.lost_at && !std::isfinite(response.most_backlash))
            return fmt::format("{} is free to swing while the input is held, so the parts do not settle the motion. A "
                               "joint or a fastening may be missing.",
                               report.mover(response.freedom));
    return "";
}

std::string doubt_of_frame(const MachineReport& report, bool whole_run) {
    const kinematics::Trial& trial = *report.trial;
    const std::vector<kinematics::LinkJoint>& joints = report.mechanism->joints;
    const bool idle = whole_run && !trial.output && !trial.jam && trial.clashes.empty();
    // A lever is one part and its pins. A frame that is built of many is believed.
    const bool hangs = std::ranges::count(joints, 0, &kinematics::LinkJoint::carrier) == 1 &&
                       report.mechanism->links[0].parts.size() <= 3;
    if (joints.size() < 2 || report.mechanism->links[0].namesake < 0 || !(idle || hangs))
        return "";
    return fmt::format("{} {} is taken to stand still: if it should move, make another part the base.",
                       idle ? "Nothing is driven." : "All else hangs on one joint.", report.link_name(0));
}

std::string doubt_of_jam(const MachineReport& report) {
    if (!report.trial->jams_at_once() || report.trial->jam->in_joint || report.trial->jam->self_locks)
        return "";
    for (const int part : report.trial->jam->parts)
        if (report.mechanism->link_of[part] == 0 && part != report.mechanism->links[0].namesake)
            return how_fixed(report, part) + ". If it is meant to move, give it a hinge or a slider.";
    if (!report.mechanism->couplings.empty())
        return fmt::format("{} is taken to be a belt. If it is none, fix it to the frame.",
                           report.part_name(report.mechanism->couplings[0].parts[0]));
    return "";
}

std::string doubt_of_travel(const MachineReport& report) {
    const kinematics::Trial& trial = *report.trial;
    if (!trial.output || trial.jam)
        return "";
    const kinematics::Response& output = trial.responses[*trial.output];
    if (!trial.freedoms[output.freedom].turns || output.rate == 0 || output.lost_at || output.stroke > 1.95 * pi)
        return "";
    return fmt::format("{} has turned by only {}, so the rest of its turn is untried.", report.mover(output.freedom),
                       report.amount(true, output.stroke));
}

} // namespace carom::inline scenes
