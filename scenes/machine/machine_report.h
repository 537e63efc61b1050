#pragma once

#include "collision/kinematics/trial.h"
#include "scenes/assembly/assembly_document.h"

namespace carom::inline scenes {

/// An assembly's joints and what came of running it, with the wording that the window and the command line share.
struct MachineReport {
    std::string title, unit;
    std::vector<std::string> names; ///< Of the parts, fit to print.
    std::shared_ptr<const kinematics::Mechanism> mechanism;
    std::optional<kinematics::Trial> trial; ///< Absent until it has run, and if it cannot.
    /// Sentences on what may make the trial's figures wrong for the real machine, and how to correct that.
    std::vector<std::string> doubts;
    /// Sentences on what the trial took for granted: belts, motors, followers and friction.
    std::vector<std::string> assumptions;
    double friction = 0; ///< With which it was run.

    MachineReport(const AssemblyDocument& document, std::shared_ptr<const kinematics::Mechanism> found);

    /// Makes the trial; `travel` is as for run_trial. The mechanism is replaced if it has followers, or if no input was
    /// chosen and the likely one is no good, but runs when another drives it. It must be one that can run.
    void run(const AssemblyOptions& options, std::optional<double> travel, Progress& progress);

    bool passes() const { return trial && trial->passes(); }
    /// Such as "worm drives worm wheel at 30:1, with 0.9° of backlash. Nothing clashes or jams in 31 turns."
    std::string verdict() const;

    /// "the frame" for a negative part.
    std::string part_name(int part) const;
    std::string link_name(int link) const;
    /// A position of a freedom: "12.5°" or "3 mm".
    std::string amount(bool turns, double value) const;
    /// Such as "worm turns on housing".
    std::string describe(const kinematics::LinkJoint& joint) const;
    /// Such as "30:1, backlash 0.9°".
    std::string describe(const kinematics::Response& response) const;
    std::string describe(const kinematics::Clash& clash) const;
    std::string describe(const kinematics::Jam& jam) const;
    std::string describe(const kinematics::Rephasing& rephasing) const;
    /// The link that a freedom moves, and its carrier unless that is the frame. There is a trial.
    std::string mover(int freedom) const;
    /// "30:1", "62.8 mm a turn" or "to and fro by 40 mm".
    std::string motion(const kinematics::Response& response) const;
    std::string backlash(const kinematics::Response& response) const;

private:
    std::string input_amount(double value) const;

    bool ratio_in_doubt_ = false;
};

/// Finds the joints and drives the input by `travel` degrees or lengths, or as far as run_trial does. Throws Error.
MachineReport run_machine(const AssemblyDocument& document, std::optional<double> travel, Progress& progress);

std::string machine_text(const MachineReport& report);
std::string machine_json(const MachineReport& report);
/// A row for each joint.
std::string machine_csv(const MachineReport& report);

/// Adds a joint to the choices, in place of any between the same parts. Throws Error if they are one.
void declare_joint(AssemblyOptions& options, const Mate& mate);

} // namespace carom::inline scenes
