#include "scenes/io/json_writer.h"
#include "scenes/io/text.h"
#include "scenes/machine/machine_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

constexpr std::array<std::string_view, 3> motion_names{"still", "steady", "to_and_fro"};

std::string_view mate_name(MateKind kind) {
    return kinematics::mate_names.at(static_cast<std::size_t>(kind));
}

std::string point_text(const Vec3& v, double size) {
    const double step = std::pow(10.0, std::floor(std::log10(size)) - 4);
    const Vec3 rounded = round(v / step) * step + 0.0;
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", rounded.x, rounded.y, rounded.z);
}

std::string links_text(const MachineReport& report) {
    const kinematics::Mechanism& mechanism = *report.mechanism;
    std::string text = "\nParts that move as one\n";
    for (int link = 0; link < std::ssize(mechanism.links); ++link) {
        text += fmt::format("  {}{}\n", report.link_name(link), link == 0 ? " (stands still)" : "");
        for (const kinematics::Bond& bond : mechanism.bonds)
            if (bond.first >= 0 && mechanism.link_of[bond.first] == link)
                text += fmt::format("    {} and {}: {}\n", report.part_name(bond.first), report.part_name(bond.second),
                                    bond.reason);
    }
    return text;
}

/// In degrees and the parts' unit.
struct Figures {
    double ratio, lead, least_backlash, most_backlash, stroke, ripple;

    Figures(const kinematics::Trial& trial, const kinematics::Response& response) {
        const bool turns = trial.freedoms[response.freedom].turns, input_turns = trial.freedoms[trial.input].turns;
        const double unit = turns ? 180 / pi : 1, rate = response.rate == 0 ? std::nan("") : response.rate;
        ratio = turns == input_turns ? 1 / rate : std::nan("");
        lead = turns == input_turns ? std::nan("") : 2 * pi * (input_turns ? rate : 1 / rate);
        least_backlash = unit * response.least_backlash;
        most_backlash = unit * response.most_backlash;
        stroke = unit * response.stroke;
        ripple = unit * response.ripple;
    }
};

void write_trial(JsonWriter& json, const kinematics::Trial& trial) {
    const double unit = trial.freedoms[trial.input].turns ? 180 / pi : 1;
    json.field("input", trial.freedoms[trial.input].joint).field("travel", unit * trial.travel);
    json.new_line().key("motions").begin_array();
    for (const kinematics::Response& response : trial.responses) {
        const Figures figures{trial, response};
        const kinematics::Freedom& freedom = trial.freedoms[response.freedom];
        json.new_line().begin_object().field("joint", freedom.joint).field("turns", freedom.turns);
        json.field("motion", motion_names.at(static_cast<std::size_t>(response.kind)));
        json.field("ratio", figures.ratio).field("lead", figures.lead);
        json.key("backlash").array(std::array{figures.least_backlash, figures.most_backlash});
        json.field("stroke", figures.stroke).field("ripple", figures.ripple);
        json.field("lost_at", unit * response.lost_at.value_or(std::nan("")));
        json.field("out_of_mesh", response.out_of_mesh).end_object();
    }
    json.end_array().new_line().key("rephased").begin_array();
    for (const kinematics::Rephasing& moved : trial.rephasings) {
        const kinematics::Freedom& freedom = trial.freedoms[moved.freedom];
        json.begin_object().field("joint", freedom.joint);
        json.field("by", (freedom.turns ? 180 / pi : 1) * moved.amount).end_object();
    }
    json.end_array().new_line().key("clashes").begin_array();
    for (const kinematics::Clash& clash : trial.clashes) {
        json.begin_object()
            .key("parts")
            .array(clash.parts)
            .field("from", unit * clash.from)
            .field("at", unit * clash.at);
        json.field("depth", clash.depth).field("point", clash.point).field("in_joint", clash.in_joint);
        json.field("at_rest", clash.at_rest).end_object();
    }
    json.end_array().new_line().key("jam");
    if (!trial.jam) {
        json.null();
        return;
    }
    json.begin_object().key("parts").array(trial.jam->parts).field("at", unit * trial.jam->at);
    json.field("point", trial.jam->point).field("in_joint", trial.jam->in_joint);
    json.field("locks_above", trial.jam->locks_above.value_or(std::nan(""))).end_object();
}

} // namespace

std::string machine_text(const MachineReport& report) {
    const kinematics::Mechanism& mechanism = *report.mechanism;
    std::string text = fmt::format("{}: {} in {}, {}\n{}\n", printable(report.title),
                                   counted(report.names.size(), "part"), counted(mechanism.links.size(), "link"),
                                   counted(mechanism.joints.size(), "joint"), report.verdict());
    if (!report.trial)
        return text + links_text(report);
    const kinematics::Trial& trial = *report.trial;
    for (const std::string& doubt : report.doubts)
        text += "Note: " + doubt + "\n";
    for (const std::string& assumption : report.assumptions)
        text += "Assumed: " + assumption + "\n";
    text += trial.responses.empty() ? "" : "\nDriven by " + report.mover(trial.input) + "\n";
    for (const kinematics::Response& response : trial.responses)
        text += fmt::format("  {}: {}\n", report.mover(response.freedom), report.describe(response));
    for (const kinematics::Rephasing& moved : trial.rephasings)
        text += "  " + report.describe(moved) + "\n";
    text += trial.clashes.empty() ? "" : "\nClashes\n";
    for (const kinematics::Clash& clash : trial.clashes)
        text += "  " + report.describe(clash) + "\n";
    text += "\nJoints\n";
    for (const kinematics::LinkJoint& joint : mechanism.joints)
        text += fmt::format(
            "  {}, axis {} through {}: {} and {}, {}\n", report.describe(joint), point_text(joint.axis.direction, 1),
            point_text(joint.axis.origin, std::max(length(joint.axis.origin), trial.freedoms[trial.input].scale)),
            report.part_name(joint.parts[0]), report.part_name(joint.parts[1]), joint.reason);
    return text + links_text(report);
}

std::string machine_json(const MachineReport& report) {
    const kinematics::Mechanism& mechanism = *report.mechanism;
    std::string text;
    JsonWriter json{text};
    json.begin_object().field("title", report.title).field("unit", report.unit).field("verdict", report.verdict());
    json.field("passes", report.passes()).key("doubts").array(report.doubts);
    json.key("assumptions").array(report.assumptions);
    json.new_line().key("parts").array(report.names);
    json.new_line().key("links").begin_array();
    for (int link = 0; link < std::ssize(mechanism.links); ++link)
        json.begin_object()
            .field("name", report.link_name(link))
            .key("parts")
            .array(mechanism.links[link].parts)
            .end_object();
    json.end_array().new_line().key("bonds").begin_array();
    for (const kinematics::Bond& bond : mechanism.bonds)
        json.begin_object()
            .key("parts")
            .array(std::array{bond.first, bond.second})
            .field("reason", bond.reason)
            .end_object();
    json.end_array().new_line().key("joints").begin_array();
    for (const kinematics::LinkJoint& joint : mechanism.joints) {
        json.new_line().begin_object().field("kind", mate_name(joint.kind));
        json.key("links").array(std::array{joint.link, joint.carrier}).key("parts").array(joint.parts);
        json.field("axis", joint.axis.direction).field("through", joint.axis.origin);
        json.field("reason", joint.reason).end_object();
    }
    json.end_array();
    if (report.trial) {
        json.field("friction", report.friction).key("followers").begin_array();
        for (const kinematics::Follower& follower : mechanism.followers)
            json.begin_object().field("joint", follower.joint).field("cam", follower.cam).end_object();
        json.end_array();
        write_trial(json, *report.trial);
    }
    json.end_object();
    return text;
}

std::string machine_csv(const MachineReport& report) {
    std::string text = "link,carrier,kind,motion,ratio,lead,least_backlash,most_backlash,stroke,ripple\n";
    if (!report.trial)
        return text;
    const kinematics::Trial& trial = *report.trial;
    const auto start = [&](int index) {
        const kinematics::Freedom& freedom = trial.freedoms[index];
        const kinematics::LinkJoint& joint = report.mechanism->joints[freedom.joint];
        return fmt::format("{},{},{},", csv_field(report.link_name(joint.link)),
                           csv_field(report.link_name(joint.carrier)),
                           mate_name(freedom.turns ? MateKind::hinge : MateKind::slider));
    };
    text += start(trial.input) + "input,,,,,,\n";
    for (const kinematics::Response& response : trial.responses) {
        const Figures f{trial, response};
        text += start(response.freedom) + std::string{motion_names.at(static_cast<std::size_t>(response.kind))};
        for (const double value : {f.ratio, f.lead, f.least_backlash, f.most_backlash, f.stroke, f.ripple})
            text += "," + (std::isfinite(value) ? format_number(value) : "");
        text += "\n";
    }
    return text;
}

} // namespace carom::inline scenes
