#include "scenes/machine/machine_report.h"

#include "collision/kinematics/followers.h"
#include "scenes/io/text.h"
#include "scenes/machine/doubts.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

using kinematics::Response;

/// To so many significant digits, with no exponent.
std::string figure(double value, int digits) {
    if (value == 0)
        return "0";
    const int places = std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 12);
    std::string text = fmt::format("{:.{}f}", value, places);
    while (places > 0 && text.back() == '0')
        text.pop_back();
    if (text.back() == '.')
        text.pop_back();
    return text == "-0" ? "0" : text;
}

/// Whether the input may be something that is only meant to be driven, as a Geneva cross, a rocker or a follower is.
bool is_poor_input(const kinematics::Trial& trial) {
    const auto is_driven = [](const Response& r) {
        return r.kind == Response::Kind::to_and_fro || (r.rate != 0 && !r.lost_at);
    };
    return (trial.jam &&
            (trial.jam->self_locks || std::abs(trial.travel) < 2 * pi || !trial.freedoms[trial.input].turns)) ||
           std::ranges::none_of(trial.responses, is_driven);
}

/// The same mechanism with another input, which runs freely and takes the present one along.
std::shared_ptr<const kinematics::Mechanism> driven_from_elsewhere(const kinematics::Mechanism& mechanism,
                                                                   const kinematics::Trial& locked,
                                                                   const AssemblyOptions& options, Progress& progress) {
    const bool self_locks = locked.jam && locked.jam->self_locks;
    const auto is_taken_along = [&](const Response& response) {
        return response.freedom == locked.input &&
               (response.kind == Response::Kind::to_and_fro ||
                (locked.jam && response.stroke > (locked.freedoms[locked.input].turns ? pi / 2 : 0)));
    };
    for (int joint = 0; joint + 1 < std::ssize(mechanism.links); ++joint) {
        const kinematics::LinkJoint& candidate = mechanism.joints[joint];
        if (joint == mechanism.input || (candidate.kind != MateKind::hinge && !self_locks) || candidate.carrier != 0)
            continue;
        kinematics::Mechanism changed = mechanism;
        changed.input = joint;
        auto other = std::make_shared<const kinematics::Mechanism>(std::move(changed));
        const kinematics::Trial trial = kinematics::run_with_followers(other, options, std::nullopt, progress);
        if (!trial.jam && std::ranges::any_of(trial.responses, is_taken_along))
            return other;
    }
    return nullptr;
}

std::vector<std::string> assumptions_of(const MachineReport& report) {
    std::vector<std::string> sentences;
    for (const std::string& sentence : report.mechanism->assumptions)
        sentences.push_back(printable(sentence));
    for (const kinematics::Follower& follower : report.mechanism->followers)
        sentences.push_back(fmt::format("{} is held against {}, as by a spring or its weight.",
                                        report.link_name(follower.joint + 1), report.part_name(follower.cam)));
    sentences.push_back(
        fmt::format("Motion is slow, and parts are rigid. Friction is {} at contacts and in guides, and "
                    "drives nothing. Hinges have none. Joints have no play and no end stops.",
                    figure(report.friction, 3)));
    return sentences;
}

} // namespace

MachineReport::MachineReport(const AssemblyDocument& document, std::shared_ptr<const kinematics::Mechanism> found)
    : title(document.title), unit(document.unit), mechanism(std::move(found)) {
    for (const Part& part : document.parts)
        names.push_back(printable(part.name));
}

void MachineReport::run(const AssemblyOptions& options, std::optional<double> travel, Progress& progress) {
    const std::shared_ptr<const kinematics::Mechanism> found = mechanism;
    trial = kinematics::run_with_followers(mechanism, options, travel, progress);
    friction = options.friction;
    doubts.clear();
    // A short run may end before anything is driven.
    if (!options.input && (!travel || trial->jam) && is_poor_input(*trial))
        if (const auto other = driven_from_elsewhere(*found, *trial, options, progress)) {
            const std::string poor = mover(trial->input);
            const char* fault = !trial->jam              ? "drives nothing"
                                : trial->jam->self_locks ? "self-locks"
                                : trial->jams_at_once()  ? "jams at once"
                                                         : "jams";
            mechanism = other;
            trial = kinematics::run_trial(mechanism, options, travel, progress);
            doubts.push_back(
                fmt::format("{} {} when it is moved, so {} is taken for the input.", poor, fault, mover(trial->input)));
        }
    assumptions = assumptions_of(*this);
    const std::string on_ratio = doubt_of_ratio(*this);
    ratio_in_doubt_ = !on_ratio.empty();
    doubts.insert(doubts.end(), {on_ratio, doubt_of_jam(*this), travel ? "" : doubt_of_travel(*this),
                                 options.base ? "" : doubt_of_frame(*this, !travel)});
    std::erase(doubts, "");
}

std::string MachineReport::part_name(int part) const {
    return part < 0 ? "the frame" : names[part];
}

std::string MachineReport::link_name(int link) const {
    return part_name(mechanism->links[link].namesake);
}

std::string MachineReport::amount(bool turns, double value) const {
    return turns ? figure(value * 180 / pi, 3) + "°" : figure(value, 3) + (unit.empty() ? "" : " " + unit);
}

std::string MachineReport::input_amount(double value) const {
    return mechanism->joints[mechanism->input].kind == MateKind::hinge ? fmt::format("{:.1f}°", value * 180 / pi + 0.0)
                                                                       : amount(false, value);
}

std::string MachineReport::describe(const kinematics::LinkJoint& joint) const {
    const char* verb = joint.kind == MateKind::hinge    ? "turns"
                       : joint.kind == MateKind::slider ? "slides"
                                                        : "turns and slides";
    return fmt::format("{} {} on {}", link_name(joint.link), verb, link_name(joint.carrier));
}

std::string MachineReport::mover(int freedom) const {
    const kinematics::LinkJoint& joint = mechanism->joints[trial->freedoms[freedom].joint];
    return link_name(joint.link) + (joint.carrier == 0 ? "" : " on " + link_name(joint.carrier));
}

std::string MachineReport::motion(const Response& response) const {
    const bool turns = trial->freedoms[response.freedom].turns, input_turns = trial->freedoms[trial->input].turns;
    if (response.kind == Response::Kind::still && trial->freedoms[response.freedom].idle)
        return "round, so only friction could turn it";
    if (response.kind == Response::Kind::still)
        return turns ? "does not turn" : "does not slide";
    if (response.kind == Response::Kind::to_and_fro)
        return "to and fro by " + amount(turns, response.stroke);
    const double rate = std::abs(response.rate);
    if (rate == 0)
        return "nudged by " + amount(turns, response.stroke);
    const Vec3& own = mechanism->joints[trial->freedoms[response.freedom].joint].axis.direction;
    const double agreement = dot(own, mechanism->joints[mechanism->input].axis.direction) * response.rate / rate;
    const std::string uneven =
        response.ripple > 0.05 * std::min(response.stroke, turns ? 2 * pi : infinity) ? " on average" : "";
    if (turns == input_turns)
        return (rate <= 1.00005 ? figure(1 / rate, 4) + ":1" : "1:" + figure(rate, 4)) +
               (agreement < -0.99 ? " reversed" : "") + uneven;
    return figure(2 * pi * (input_turns ? rate : 1 / rate), 4) + (unit.empty() ? "" : " " + unit) + " a turn" + uneven;
}

std::string MachineReport::backlash(const Response& response) const {
    const bool turns = trial->freedoms[response.freedom].turns;
    if (std::isnan(response.most_backlash))
        return "";
    if (std::isinf(response.most_backlash))
        return "free to run ahead";
    if (response.most_backlash == 0)
        return "no backlash";
    const std::string least = amount(turns, response.least_backlash), most = amount(turns, response.most_backlash);
    return "backlash " + (least == most ? most : least + " to " + most);
}

std::string MachineReport::describe(const Response& response) const {
    std::string text = motion(response);
    if (const std::string play = backlash(response); !play.empty())
        text += ", " + play;
    if (response.ripple > 0)
        text += ", uneven by " + amount(trial->freedoms[response.freedom].turns, response.ripple);
    if (response.lost_at)
        text += ", no longer driven after " + input_amount(*response.lost_at);
    return text;
}

std::string MachineReport::describe(const kinematics::Clash& clash) const {
    const std::string pair = part_name(clash.parts[0]) + " and " + part_name(clash.parts[1]);
    if (clash.at_rest)
        return fmt::format("{} overlap as modelled, too deeply to push each other, and were let pass", pair);
    return fmt::format("{}{} from {}, by up to {} at {}", clash.in_joint ? "the joint of " + pair : pair,
                       clash.in_joint ? " is strained" : " clash", input_amount(clash.from), amount(false, clash.depth),
                       input_amount(clash.at));
}

std::string MachineReport::describe(const kinematics::Jam& jam) const {
    if (jam.self_locks)
        return fmt::format("Self-locks at {}: {} cannot push {}{}", input_amount(jam.at), part_name(jam.parts[0]),
                           part_name(jam.parts[1]),
                           jam.locks_above ? " with friction above " + figure(*jam.locks_above, 2) : "");
    if (std::ranges::count(mechanism->bending, jam.parts[0]) > 0)
        return fmt::format("Jams at {}: {} cannot move {}", input_amount(jam.at), part_name(jam.parts[0]),
                           part_name(jam.parts[1]));
    return fmt::format("Jams at {}: {} {} {}", input_amount(jam.at), part_name(jam.parts[0]),
                       jam.in_joint ? "cannot stay joined to" : "meets", part_name(jam.parts[1]));
}

std::string MachineReport::describe(const kinematics::Rephasing& rephasing) const {
    return fmt::format("{} was modelled out of mesh, and was first moved by {}", mover(rephasing.freedom),
                       amount(trial->freedoms[rephasing.freedom].turns, rephasing.amount));
}

std::string MachineReport::verdict() const {
    if (!trial)
        return mechanism->obstacle.empty() ? "Nothing was found that turns or slides." : printable(mechanism->obstacle);
    std::string text = mover(trial->input) + " drives nothing. ";
    if (trial->output) {
        const Response& output = trial->responses[*trial->output];
        const std::string play = backlash(output);
        text = fmt::format("{} drives {}: {}{}{}{}. ", mover(trial->input), mover(output.freedom), motion(output),
                           ratio_in_doubt_ ? " (in doubt)" : "", play.empty() ? "" : ", " + play,
                           output.lost_at ? ", but only as far as " + input_amount(*output.lost_at) : "");
    }
    const double turns = std::abs(trial->travel) / (2 * pi);
    const std::string way = trial->freedoms[trial->input].turns && turns > 1.5 ? figure(turns, 4) + " turns"
                                                                               : input_amount(std::abs(trial->travel));
    const std::string clashes = counted(trial->clashes.size(), "clash", "clashes");
    if (trial->jam)
        return text + describe(*trial->jam) + (trial->clashes.empty() ? "." : ", after " + clashes + ".");
    text += (trial->clashes.empty() ? "Nothing clashes or jams in " + way : clashes + " in " + way) + ".";
    if (const auto idle = std::ranges::find_if(trial->responses, &Response::out_of_mesh);
        idle != trial->responses.end())
        text += fmt::format(" {} {} out of mesh.", mover(idle->freedom), idle->lost_at ? "comes" : "is");
    return text;
}

MachineReport run_machine(const AssemblyDocument& document, std::optional<double> travel, Progress& progress) {
    if (travel && !(std::abs(*travel) > 0 && std::abs(*travel) <= 1e7))
        throw Error{"the travel must not be zero, nor more than 10,000,000 either way"};
    MachineReport report{document, std::make_shared<const kinematics::Mechanism>(
                                       kinematics::find_mechanism(document.parts, document.options, progress))};
    const kinematics::Mechanism& mechanism = *report.mechanism;
    if (!mechanism.can_run())
        return report;
    if (travel && mechanism.joints[mechanism.input].kind == MateKind::hinge)
        *travel *= pi / 180;
    report.run(document.options, travel, progress);
    return report;
}

void declare_joint(AssemblyOptions& options, const Mate& mate) {
    if (mate.first == mate.second)
        throw Error{"a joint needs two different parts"};
    std::erase_if(options.joints, [&](const Mate& old) { return old.joins(mate.first, mate.second); });
    options.joints.push_back(mate);
}

} // namespace carom::inline scenes
