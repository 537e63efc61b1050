#include "app/assembly/parts/machine_tool.h"

#include "app/assembly/parts/picking.h"
#include "app/ui/theme.h"

#include <carom/error.h>

#include <SDL_gamecontroller.h>

#include <algorithm>
#include <chrono>

namespace carom::inline assembly {
namespace {

constexpr const char* joints_job = "Finding the joints";
constexpr const char* trial_job = "Running the machine";
constexpr double least_solving_time = 0.012; ///< s in each frame.
constexpr double stick_dead_zone = 0.15;

/// The left stick's push to the right, or the right trigger's pull less the left's, on whichever gamepad has most.
double gamepad_throttle() {
    double strongest = 0;
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
        const std::unique_ptr<SDL_GameController, void (*)(SDL_GameController*)> pad(
            SDL_IsGameController(index) == SDL_TRUE ? SDL_GameControllerOpen(index) : nullptr, SDL_GameControllerClose);
        if (!pad)
            continue;
        const auto axis = [&](SDL_GameControllerAxis which) {
            return SDL_GameControllerGetAxis(pad.get(), which) / double{SDL_JOYSTICK_AXIS_MAX};
        };
        for (const double push : {axis(SDL_CONTROLLER_AXIS_LEFTX),
                                  axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT) - axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT)})
            strongest = std::abs(push) > std::abs(strongest) ? push : strongest;
    }
    return std::copysign(std::max(std::abs(strongest) - stick_dead_zone, 0.0) / (1 - stick_dead_zone), strongest);
}

} // namespace

MachineTool::~MachineTool() {
    shell_.jobs.cancel(joints_job);
    shell_.jobs.cancel(trial_job);
}

bool MachineTool::is_working() const {
    return !requested_ || shell_.jobs.running(joints_job) || shell_.jobs.running(trial_job);
}

void MachineTool::find_joints(const AssemblyState& state) {
    requested_ = state.options;
    shell_.jobs.cancel(trial_job);
    shell_.jobs.start(
        joints_job, [this, loaded = state.loaded, options = state.options](Progress& progress) -> Jobs::Finish {
            std::shared_ptr<MachineReport> report;
            std::shared_ptr<kinematics::Drive> drive;
            std::string fault;
            try {
                report = std::make_shared<MachineReport>(
                    loaded->document, std::make_shared<const kinematics::Mechanism>(
                                          kinematics::find_mechanism(loaded->document.parts, options, progress)));
                if (report->mechanism->can_run())
                    drive = std::make_shared<kinematics::Drive>(report->mechanism, options);
            } catch (const Error& error) {
                fault = error.what();
            }
            return [this, report, drive, fault, options] {
                report_ = report;
                drive_ = drive;
                fault_ = fault;
                grip_.reset();
                goal_.reset();
                if (drive_)
                    try_out(options);
            };
        });
}

void MachineTool::try_out(const AssemblyOptions& options) {
    shell_.jobs.start(trial_job, [this, untried = *report_, options](Progress& progress) -> Jobs::Finish {
        const auto report = std::make_shared<MachineReport>(untried);
        report->run(options, std::nullopt, progress);
        std::shared_ptr<kinematics::Drive> drive; // Only if the trial has chosen another input, or found followers.
        if (report->mechanism != untried.mechanism)
            drive = std::make_shared<kinematics::Drive>(report->mechanism, options);
        return [this, report, drive, mechanism = untried.mechanism] {
            if (!report_ || report_->mechanism != mechanism)
                return;
            report_ = report;
            if (drive) {
                drive_ = drive;
                grip_.reset();
                goal_.reset();
            }
        };
    });
}

void MachineTool::go_to(double position) {
    motor_on = false;
    goal_ = position;
}

void MachineTool::reset() {
    motor_on = false;
    goal_.reset();
    if (drive_)
        drive_->reset();
}

double MachineTool::move(int freedom, double goal) {
    const double from = drive_->positions()[freedom];
    const auto deadline = std::chrono::steady_clock::now() +
                          std::chrono::duration<double>(std::max(least_solving_time, 0.6 * shell_.frame_time));
    while (drive_->advance(freedom, goal))
        if (std::chrono::steady_clock::now() > deadline) {
            shell_.animate();
            return (drive_->positions()[freedom] - from) / (goal - from);
        }
    return 1;
}

void MachineTool::use_pointer(View& view, AssemblyState& state) {
    const Pointer& pointer = view.pointer();
    const bool pointing = pointer.over && (pointer.held == Button::none || pointer.pressed != Button::none);
    const Picked hit = pointing ? pick(state, view.ray()) : Picked{};
    if (pointer.clicked() || pointer.clicked(Button::right))
        state.select(hit.part, pointer.shift || pointer.ctrl);
    if (hit.part >= 0) {
        state.hovered = hit.part;
        shell_.hints.push_back({"Click", "select " + state.name(hit.part)});
    }
    if (const int link = drive_ && hit.part >= 0 ? drive_->mechanism().link_of[hit.part] : 0; link > 0) {
        const int freedom = drive_->linkage().first_freedom(link - 1);
        shell_.hints.push_back({"Left", drive_->linkage().freedoms()[freedom].turns ? "turn it" : "slide it"});
        if (pointer.pressed == Button::left) {
            grip_ = Grip{freedom, link, drive_->poses()[link].to_local(hit.point)};
            view.capture();
        }
    }
    if (pointer.held == Button::none)
        grip_.reset();
    if (!grip_ || !pointer.dragged)
        return;
    motor_on = false;
    goal_.reset();
    // The grip goes towards the pointer, by as much as its own way round lets it. Seen end on, that way has no length.
    const kinematics::Freedom& own = drive_->linkage().freedoms()[grip_->freedom];
    const Vec3 point = drive_->poses()[grip_->link].to_world(grip_->point);
    const Vec3 velocity = drive_->linkage().velocity(grip_->freedom, drive_->poses(), point);
    const Vec3 line = view.ray().direction, seen = velocity - dot(velocity, line) * line;
    const double change = dot(view.pointer_in_view_plane(point) - point, seen) /
                          (length_squared(seen) + 0.1 * length_squared(velocity) + 1e-6 * own.scale * own.scale);
    if (std::abs(change) * length(seen) < 0.2 * view.camera.pixel_size(point))
        return;
    move(grip_->freedom, drive_->positions()[grip_->freedom] + (own.turns ? std::clamp(change, -0.5, 0.5) : change));
    shell_.animate();
}

bool MachineTool::update(View& view, AssemblyState& state, bool has_pointer) {
    if (requested_ != state.options && !ImGui::IsAnyMouseDown())
        find_joints(state);
    if (has_pointer)
        use_pointer(view, state);
    std::vector<Pose> poses(state.hidden.size());
    std::vector<bool> ghosts(poses.size());
    if (drive_) {
        const int input = drive_->input();
        const double throttle = gamepad_throttle(), drive = throttle != 0 ? throttle : motor_on ? 1 : 0;
        const double unit =
            drive_->linkage().freedoms()[input].turns ? 2 * pi : length(state.loaded->bounds.size()) / 100;
        if (drive != 0) {
            goal_.reset();
            const double goal = drive_->positions()[input] + drive * speed / 60 * unit * shell_.frame_time;
            pace_ = std::lerp(pace_, move(input, goal), 0.1);
            shell_.animate();
        } else if (goal_ && move(input, *goal_) >= 1) {
            goal_.reset();
        }
        motor_on = motor_on && !drive_->jam();
        const kinematics::Mechanism& mechanism = drive_->mechanism();
        for (std::size_t part = 0; part < poses.size(); ++part) {
            poses[part] = drive_->poses()[std::max(mechanism.link_of[part], 0)];
            ghosts[part] = sees_inside && mechanism.link_of[part] == 0;
        }
        for (const int part : mechanism.bending)
            ghosts[part] = false;
    }
    const bool changed = poses != state.running || ghosts != state.ghosts;
    state.running = std::move(poses);
    state.ghosts = std::move(ghosts);
    if (changed)
        shell_.animate(); // For the panel, which was drawn before the move.
    return changed;
}

bool MachineTool::put_away(AssemblyState& state) {
    motor_on = false;
    grip_.reset();
    state.ghosts.clear();
    return !std::exchange(state.running, {}).empty();
}

void MachineTool::annotate(const View& view, const AssemblyState& state) const {
    if (!drive_ || state.running.empty())
        return;
    const kinematics::Mechanism& mechanism = drive_->mechanism();
    const double reach = 0.08 * length(state.loaded->bounds.size());
    for (int k = 0; k < std::ssize(mechanism.joints); ++k) {
        const kinematics::LinkJoint& joint = mechanism.joints[k];
        const Pose& pose = drive_->poses()[joint.link];
        const Vec3 from = pose.to_world(joint.axis.at(-reach)), to = pose.to_world(joint.axis.at(reach));
        const ImU32 colour = k == mechanism.input ? ui::colour::accent : ui::with_alpha(ui::colour::bar, 0.7);
        view.arrow(from, to, colour);
        if (joint.kind != MateKind::hinge)
            view.arrow(to, from, colour);
        if (joint.kind != MateKind::slider)
            view.dot((from + to) / 2.0, colour);
    }
    for (const kinematics::Clash& clash : drive_->clashes())
        view.dot(clash.point, ui::colour::warning, 4);
    if (const std::optional<kinematics::Jam>& jam = drive_->jam()) {
        view.dot(jam->point, IM_COL32_WHITE, 7);
        view.dot(jam->point, ui::colour::bad, 5);
        view.label(jam->point, report_->describe(*jam), ui::colour::bad);
    }
}

} // namespace carom::inline assembly
