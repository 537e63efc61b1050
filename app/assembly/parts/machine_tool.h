#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/shell/shell.h"
#include "app/shell/view.h"
#include "scenes/machine/machine_report.h"

namespace carom::inline assembly {

/// Runs the assembly as a machine: finds its joints and tries it in the background, and moves it by the mouse, a
/// gamepad or a motor.
class MachineTool {
public:
    explicit MachineTool(Shell& shell) : shell_(shell) {}
    MachineTool(const MachineTool&) = delete;
    MachineTool& operator=(const MachineTool&) = delete;
    ~MachineTool();

    bool motor_on = false, sees_inside = true;
    double speed = 60; ///< Turns a minute; for an input that slides, hundredths of the assembly's size a minute.

    /// Call in each frame in which it is in use. Returns whether the picture has changed.
    bool update(View& view, AssemblyState& state, bool has_pointer);
    /// Call in the other frames, with the same result.
    bool put_away(AssemblyState& state);
    /// Draws the joints, and any clash or jam, over the picture.
    void annotate(const View& view, const AssemblyState& state) const;

    /// Null until the joints are found. Its trial comes later.
    const MachineReport* report() const { return report_.get(); }
    /// Null if it cannot be run.
    const kinematics::Drive* drive() const { return drive_.get(); }
    /// Why there is no report, if finding the joints failed.
    const std::string& fault() const { return fault_; }
    bool is_working() const;
    /// The share of the motor's speed that the solver keeps up with.
    double pace() const { return pace_; }

    /// Heads for a position of the input.
    void go_to(double position);
    void reset();
    /// Finds the joints and tries the machine again, as after a cancelled job.
    void start_again() { requested_.reset(); }

private:
    struct Grip {
        int freedom = 0, link = 0;
        Vec3 point{0}; ///< As modelled.
    };

    void find_joints(const AssemblyState& state);
    void try_out(const AssemblyOptions& options);
    void use_pointer(View& view, AssemblyState& state);
    /// Returns the share of the way that it went, in as long as a frame can spare.
    double move(int freedom, double goal);

    Shell& shell_;
    std::optional<AssemblyOptions> requested_;
    std::shared_ptr<MachineReport> report_;
    std::shared_ptr<kinematics::Drive> drive_;
    std::string fault_;
    std::optional<Grip> grip_;
    std::optional<double> goal_;
    double pace_ = 1;
};

} // namespace carom::inline assembly
