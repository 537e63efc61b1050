#include "app/assembly/parts/analysis_tabs.h"
#include "app/assembly/parts/machine_tool.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline assembly {
namespace {

const std::vector<std::string> mate_labels{"Fixed", "Hinge", "Slider", "Cylindrical", "Contact"};
constexpr double kind_width = 96;

void draw_driving(AssemblyState& state, MachineTool& tool) {
    const kinematics::Drive& drive = *tool.drive();
    const kinematics::Mechanism& mechanism = drive.mechanism();
    std::vector<std::string> names;
    for (int link = 1; link < std::ssize(mechanism.links); ++link)
        names.push_back(tool.report()->link_name(link));
    if (int input = mechanism.input; ui::choice_field("Input", input, names))
        state.options.input = mechanism.links[input + 1].namesake;
    const bool turns = drive.linkage().freedoms()[drive.input()].turns;
    const double unit = turns ? 180 / pi : 1, size = length(state.loaded->bounds.size());
    const std::string& length_unit = state.loaded->document.unit;
    if (double position = std::round(unit * drive.positions()[drive.input()] * 1e6) / 1e6;
        ui::number_field("Position", position, {turns ? "°" : length_unit.c_str(), turns ? 2 : size / 1000, -1e7, 1e7}))
        tool.go_to(position / unit);
    const double speed_unit = turns ? 1 : size / 6000;
    const std::string speed_name = turns ? "rpm" : length_unit + "/s";
    if (double speed = tool.speed * speed_unit;
        ui::number_field("Speed", speed, {speed_name.c_str(), speed_unit, -1e5 * speed_unit, 1e5 * speed_unit}))
        tool.speed = speed / speed_unit;
    ui::tooltip("Of the motor, and of a gamepad's left stick or triggers when they are pushed right over.");
    ui::number_field("Friction", state.options.friction, {"", 0.002, 0, most_machine_friction});
    ui::tooltip("Where parts push each other, which decides what self-locks. Oiled metal has about 0.1.");
    ui::switch_field("See inside", tool.sees_inside);
    ui::tooltip("Draws the parts that stand still as glass.");
    if (ui::button(tool.motor_on ? "Stop the motor" : "Start the motor",
                   tool.motor_on ? ui::icon::pause : ui::icon::play, ui::Look::primary, ui::room().x - 36))
        tool.motor_on = !tool.motor_on;
    ImGui::SameLine();
    if (ui::icon_button("Back to the start", ui::icon::reset, "R"))
        tool.reset();
    if (drive.jam())
        ui::text(tool.report()->describe(*drive.jam()), ui::colour::bad);
    else if (tool.motor_on && tool.pace() < 0.95)
        ui::note(
            fmt::format("Running at {:.0f}% of that speed, which is all that the solver manages.", 100 * tool.pace()));
}

/// A line of wrapping text with a button that drives the input to its place.
void draw_event(MachineTool& tool, AssemblyState& state, const std::string& text, std::array<int, 2> parts, double at) {
    if (ui::icon_button(("Go there##" + text).c_str(), ui::icon::target, {}, false, ui::row_height)) {
        tool.reset();
        tool.go_to(at);
        state.selection.assign(parts.begin(), parts.end());
        std::erase(state.selection, -1);
    }
    ImGui::SameLine(0, 4);
    ui::text(text, ui::colour::warning);
}

void draw_trial(AssemblyState& state, MachineTool& tool) {
    const MachineReport& report = *tool.report();
    const kinematics::Trial& trial = *report.trial;
    // A jam is met by driving on into it.
    const double beyond = trial.freedoms[trial.input].turns ? 2 * pi : length(state.loaded->bounds.size());
    if (trial.jam)
        draw_event(tool, state, report.describe(*trial.jam), trial.jam->parts, trial.jam->at + beyond);
    for (const kinematics::Clash& clash : trial.clashes)
        draw_event(tool, state, report.describe(clash), clash.parts, clash.at);
    for (const kinematics::Response& response : trial.responses) {
        ui::text(report.mover(response.freedom));
        ui::note(report.describe(response));
    }
    for (const kinematics::Rephasing& moved : trial.rephasings)
        ui::note(report.describe(moved) + ".");
    for (const std::string& assumption : report.assumptions)
        ui::note("Assumed: " + assumption);
}

/// A row whose box corrects what was found between two parts. Its text selects them. To fix a joint, its links'
/// `namesakes` are fixed, since a wheel would still turn on a shaft that had been.
void draw_mate_row(AssemblyState& state, const std::string& text, const char* reason, Mate mate,
                   std::array<int, 2> namesakes) {
    if (int kind = static_cast<int>(mate.kind);
        ui::choice_box(("Joint: " + text).c_str(), kind, mate_labels, kind_width)) {
        mate.kind = static_cast<MateKind>(kind);
        if (mate.kind == MateKind::fixed)
            std::erase_if(state.options.joints, [&](const Mate& old) { return old.joins(mate.first, mate.second); });
        declare_joint(state.options, mate.kind == MateKind::fixed ? Mate{namesakes[0], namesakes[1], mate.kind} : mate);
    }
    ImGui::SameLine(0, 4);
    if (ui::list_row(text, false)) {
        state.selection = {mate.first, mate.second};
        std::erase(state.selection, -1);
    }
    ui::tooltip(text + ": " + reason);
}

void draw_joints(AssemblyState& state, const MachineReport& report) {
    for (const kinematics::LinkJoint& joint : report.mechanism->joints) {
        ImGui::PushID(&joint);
        draw_mate_row(state, report.describe(joint), joint.reason,
                      {joint.parts[0], joint.parts[1], joint.kind, joint.axis.direction, joint.axis.origin},
                      {report.mechanism->links[joint.link].namesake, report.mechanism->links[joint.carrier].namesake});
        ImGui::PopID();
    }
}

void draw_bonds(AssemblyState& state, const MachineReport& report) {
    const std::vector<kinematics::Bond>& bonds = report.mechanism->bonds;
    ui::for_visible_rows(static_cast<int>(bonds.size()), [&](int row) {
        const kinematics::Bond& bond = bonds[row];
        draw_mate_row(state, report.part_name(bond.first) + " and " + report.part_name(bond.second), bond.reason,
                      {bond.first, bond.second, MateKind::fixed}, {bond.first, bond.second});
    });
}

void draw_corrections(AssemblyState& state, const MachineTool& tool) {
    const std::vector<int>& chosen = state.selection;
    if (chosen.empty() || chosen.size() > 2) {
        ui::note("Select two parts to give them a joint, or one to join it to the frame.");
    } else if (int kind = -1;
               ui::choice_field(chosen.size() == 1 ? "On the frame" : "Join the two", kind, mate_labels, "Choose…")) {
        declare_joint(state.options, {chosen[0], chosen.size() == 2 ? chosen[1] : -1, static_cast<MateKind>(kind)});
    }
    std::vector<Mate>& mates = state.options.joints;
    for (std::size_t k = 0; k < mates.size(); ++k) {
        Mate& mate = mates[k];
        ImGui::PushID(static_cast<int>(k));
        const bool remove =
            ui::icon_button(fmt::format("Remove##joint {}", k + 1).c_str(), ui::icon::close, {}, false, ui::row_height);
        ImGui::SameLine(0, 4);
        ui::label(
            ui::elided(fmt::format("{}: {} and {}", mate_labels[static_cast<std::size_t>(mate.kind)],
                                   state.name(mate.first), mate.second < 0 ? "the frame" : state.name(mate.second)),
                       ui::room().x));
        Ray axis{mate.through.value_or(Vec3{0}), mate.axis.value_or(Vec3{0})};
        for (const kinematics::LinkJoint& joint :
             tool.report() ? tool.report()->mechanism->joints : std::vector<kinematics::LinkJoint>{})
            axis = mate.joins(joint.parts[0], joint.parts[1]) ? joint.axis : axis;
        if (mate.kind != MateKind::fixed && mate.kind != MateKind::contact) {
            if (Vec3 direction = mate.axis.value_or(axis.direction);
                ui::vector_field("Axis", direction) && std::isnormal(length(direction)))
                mate.axis = direction;
            if (Vec3 through = mate.through.value_or(axis.origin);
                mate.kind != MateKind::slider && ui::vector_field("Through", through))
                mate.through = through;
        }
        ImGui::PopID();
        if (remove)
            mates.erase(mates.begin() + static_cast<std::ptrdiff_t>(k--));
    }
    if (state.options.input && !tool.fault().empty() &&
        ui::button("Let Carom choose the input", ui::icon::none, ui::Look::plain, -1))
        state.options.input.reset();
}

} // namespace

void run_tab(AssemblyState& state, MachineTool& tool) {
    const ui::Scroller scroller("run");
    const MachineReport* report = tool.report();
    if (!tool.fault().empty())
        ui::text(printable(tool.fault()), ui::colour::bad);
    else if (report != nullptr && (report->trial || !tool.drive()))
        ui::text(report->verdict(),
                 report->passes() && report->doubts.empty() ? ui::colour::good : ui::colour::warning);
    else if (tool.is_working())
        ui::text(report == nullptr ? "Finding the joints…" : "Measuring the ratio and the backlash…",
                 ui::colour::muted);
    else if (ui::button("Try the machine", ui::icon::play, ui::Look::plain, -1))
        tool.start_again();
    for (const std::string& doubt : report != nullptr ? report->doubts : std::vector<std::string>{})
        ui::note(doubt);
    if (report != nullptr && tool.drive() != nullptr)
        draw_driving(state, tool);
    if (report != nullptr && report->trial && ui::section("What it does"))
        draw_trial(state, tool);
    if (report != nullptr && tool.drive() != nullptr && ui::section("Joints"))
        draw_joints(state, *report);
    if (ui::section("Your corrections"))
        draw_corrections(state, tool);
    if (report != nullptr && ui::section("Parts that move as one", false))
        draw_bonds(state, *report);
}

} // namespace carom::inline assembly
