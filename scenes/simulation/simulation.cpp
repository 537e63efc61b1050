#include "scenes/simulation/simulation.h"

#include "scenes/document/references.h"
#include "scenes/format/scene_file.h"
#include "scenes/live/gauge.h"
#include "scenes/simulation/make_frame.h"
#include "scenes/simulation/undo_stack.h"

#include <carom/error.h>

namespace carom::inline scenes {
namespace {

/// A recorded track keeps within this share of the body's size, and this many radians, of what the body did.
constexpr double recorded_track_tolerance = 0.002;
/// An hour at the usual step. Later poses are not noted.
constexpr std::size_t most_recorded_keys = 216'000;

std::vector<std::string> names_given(const Command& command) {
    std::vector<std::string> names;
    if (const auto* add = std::get_if<AddBodies>(&command))
        for (const SceneBody& body : add->bodies)
            names.push_back(body.name);
    if (const auto* set = std::get_if<SetJoint>(&command))
        names.push_back(set->joint.name);
    if (const auto* set = std::get_if<SetForce>(&command))
        names.push_back(set->force.name);
    if (const auto* set = std::get_if<SetTrack>(&command))
        names.push_back(set->track.name);
    return names;
}

bool presses_a_binding(const SceneSetup& setup, const DeviceInput& before, const DeviceInput& now) {
    return std::any_of(setup.bindings.begin(), setup.bindings.end(), [&](const Binding& binding) {
        return std::abs(response(binding, now)) > 0.5 && std::abs(response(binding, before)) <= 0.5;
    });
}

} // namespace

struct Simulation::Parts {
    explicit Parts(const SimulationOptions& options)
        : machine{options}, timeline{machine, options}, undo{timeline, options.history_budget / 2} {}

    Machine machine;
    Timeline timeline;
    UndoStack undo;
    std::optional<std::string> start_fault;
    DeviceInput live_devices;            ///< As last read, even while the timeline's own are followed.
    std::string recorded_body;           ///< Empty unless a track is being recorded.
    std::vector<TrackKey> recorded_keys; ///< On the scene's clock.

    LiveScene& live() { return machine.live(); }

    void throw_any_fault() {
        if (const auto fault = machine.take_fault())
            throw Error{*fault};
    }

    void restart() { timeline.start({timeline.document()}, timeline.revision()); }

    /// A scene that was edited at time 0 is built afresh before it runs. Otherwise its bodies would lie in the engine
    /// in another order than after saving and loading, and the two runs would differ in their last bits.
    void settle_edits() {
        if (timeline.only_edited())
            restart();
    }

    Scene document_after(const Command& command) const {
        Scene scene = timeline.document();
        if (const auto* parameters = std::get_if<SetParameters>(&command))
            return with_parameters(scene, parameters->parameters);
        if (const auto* formula = std::get_if<SetFormula>(&command))
            return with_formula(scene, *formula);
        scene.script = std::get<SetScript>(command).script;
        return scene;
    }

    void start_again(const Command& command, std::uint64_t gesture) {
        Scene scene = document_after(command);
        const Bookmark before = timeline.now(true);
        try {
            timeline.start({std::move(scene)});
            throw_any_fault();
        } catch (const Error&) {
            timeline.go_back_to(before);
            throw;
        }
        if (!undo.continues(gesture))
            undo.push(before, describe(command), gesture);
    }

    void note_pose() {
        const LiveBody* body = live().state.bodies.find(recorded_body);
        const double time = live().state.clock.time;
        while (!recorded_keys.empty() && recorded_keys.back().time >= time)
            recorded_keys.pop_back();
        if (body && recorded_keys.size() < most_recorded_keys) {
            const BodyState state = live().world.state(body->id);
            recorded_keys.push_back({.time = time, .position = state.position, .orientation = state.orientation});
        }
    }
};

Simulation::Simulation(Scene scene, const SimulationOptions& options)
    : Simulation{Recording{std::move(scene)}, options} {}

Simulation::Simulation(Recording recording, const SimulationOptions& options)
    : parts_{std::make_unique<Parts>(options)} {
    parts_->timeline.start(std::move(recording));
    if (options.keep_failed_script)
        parts_->start_fault = parts_->machine.take_fault();
    parts_->throw_any_fault();
}

const std::optional<std::string>& Simulation::start_fault() const {
    return parts_->start_fault;
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

std::vector<std::string> Simulation::apply(const Command& command, std::uint64_t gesture) {
    Parts& parts = *parts_;
    if (restarts(command)) {
        parts.start_again(command, std::holds_alternative<SetScript>(command) ? 0 : gesture);
        return {};
    }
    if (!is_edit(command))
        parts.settle_edits();
    Command resolved = parts.live().resolve(command, Origin::user);
    std::vector<std::string> names = names_given(resolved);
    const bool undoable = is_edit(command) || std::holds_alternative<Evaluate>(command);
    const bool new_step = undoable && !parts.undo.continues(gesture);
    const Bookmark before = parts.timeline.now(new_step);
    const std::string label = new_step ? describe(resolved) : "";
    try {
        parts.timeline.perform(std::move(resolved));
    } catch (const Error&) {
        // The engine has refused something part of the way through.
        parts.timeline.go_back_to(before);
        throw;
    }
    if (new_step)
        parts.undo.push(before, label, gesture);
    return names;
}

void Simulation::tick(const DeviceInput& devices) {
    Parts& parts = *parts_;
    parts.settle_edits();
    if (!parts.timeline.at_end() && presses_a_binding(setup(), parts.live_devices, devices))
        parts.timeline.cut();
    parts.live_devices = devices;
    const bool listens = !setup().bindings.empty() || parts.machine.has_script();
    if (parts.timeline.at_end())
        parts.timeline.set_devices(listens ? devices : DeviceInput{});
    parts.timeline.advance();
    if (!parts.recorded_body.empty())
        parts.note_pose();
    parts.throw_any_fault();
}

void Simulation::finish(double duration) {
    parts_->settle_edits();
    parts_->machine.tick(duration);
    parts_->throw_any_fault();
}

std::int64_t Simulation::ticks() const {
    return parts_->live().state.clock.tick;
}

std::int64_t Simulation::ticks_ahead() const {
    return parts_->timeline.view().last_tick - ticks();
}

double Simulation::time() const {
    return parts_->live().state.clock.time;
}

const SceneSetup& Simulation::setup() const {
    return parts_->live().setup();
}

const BodyTable& Simulation::bodies() const {
    return parts_->live().state.bodies;
}

const World& Simulation::world() const {
    return parts_->live().world;
}

const std::vector<SceneEvent>& Simulation::events() const {
    return parts_->machine.events();
}

std::shared_ptr<const Frame> Simulation::frame(const FrameOptions& options) const {
    auto frame = std::make_shared<Frame>(make_frame(parts_->live(), options));
    frame->recorded_body = parts_->recorded_body;
    frame->history = parts_->timeline.view();
    frame->history.undo = parts_->undo.undo_label();
    frame->history.redo = parts_->undo.redo_label();
    return frame;
}

std::vector<double> Simulation::read(std::span<const std::string> formulas) const {
    Gauge gauge{parts_->live()};
    std::vector<double> values;
    for (const std::string& formula : formulas)
        values.push_back(gauge.read(formula));
    return values;
}

std::shared_ptr<const Frame> Simulation::peek(double duration, const FrameOptions& options) {
    const MachineState present = parts_->machine.save();
    parts_->machine.glide(duration);
    std::shared_ptr<const Frame> ahead = frame(options);
    parts_->machine.restore(present);
    return ahead;
}

Scene Simulation::scene() const {
    return parts_->timeline.document();
}

Scene Simulation::present_scene() const {
    const LiveScene& live = parts_->live();
    Scene scene{live.setup()};
    const Roster& roster = *live.state.bodies.roster();
    for (std::size_t index = 0; index < roster.size(); ++index)
        scene.bodies.push_back(live.present(roster[index]));
    std::erase_if(scene.joints,
                  [&](const SceneJoint& joint) { return live.world.joint(live.state.joints->at(joint.name)).broken; });
    for (SceneJoint& joint : scene.joints) {
        const JointId id = live.state.joints->at(joint.name);
        if (has_length(joint.kind))
            joint.length = live.world.joint(id).length;
        // A hinge's angle will be counted from here.
        const double turned = joint.kind == JointKind::hinge ? live.world.joint_position(id) * 180 / pi : 0;
        joint.lower -= turned;
        joint.upper -= turned;
        joint.axis_rest -= joint.axis_stiffness > 0 ? turned : 0;
        if (joint.motor_target)
            *joint.motor_target -= turned;
    }
    for (Track& track : scene.tracks) {
        const Playhead& playhead = live.state.playheads.at(track.name);
        track.playing = playhead.playing;
        track.loop = playhead.loop;
        track.speed = playhead.speed;
        track.start = playhead.time;
    }
    return edited(std::move(scene), {});
}

void Simulation::reset() {
    parts_->undo.end_gesture();
    parts_->restart();
    parts_->throw_any_fault();
}

bool Simulation::undo() {
    return parts_->undo.undo();
}

bool Simulation::redo() {
    return parts_->undo.redo();
}

void Simulation::seek(std::int64_t tick) {
    parts_->undo.end_gesture();
    parts_->timeline.seek(tick);
}

std::shared_ptr<const RunImage> Simulation::snapshot() const {
    return std::make_shared<const RunImage>(parts_->timeline.image());
}

void Simulation::restore(const RunImage& image) {
    parts_->undo.end_gesture();
    parts_->timeline.restore(image);
}

void Simulation::take_over() {
    parts_->timeline.cut();
}

Recording Simulation::recording() const {
    Recording recording = parts_->timeline.recording();
    // A file that is no Lua did nothing in the run, and its text is not ours to pass on.
    if (SceneScript& script = recording.scene.script; !script.file.empty() && !is_lua(script.source))
        script = {};
    return recording;
}

void Simulation::begin_track_recording(const std::string& body) {
    parts_->recorded_body = parts_->live().state.bodies.at(body).description.name;
    parts_->recorded_keys.clear();
    parts_->note_pose();
}

std::string Simulation::end_track_recording() {
    Track track{.body = std::exchange(parts_->recorded_body, {}), .playing = false};
    std::vector<TrackKey> keys = std::exchange(parts_->recorded_keys, {});
    if (keys.empty())
        throw Error{"no motion is being recorded"};
    const double start = keys.front().time;
    for (TrackKey& key : keys)
        key.time -= start;
    const double size = std::min(parts_->live().state.bodies.at(track.body).shape->reach(), 1e3);
    track.keys = simplified(keys, recorded_track_tolerance * size, recorded_track_tolerance);
    return apply(SetTrack{std::move(track)}).front();
}

} // namespace carom::inline scenes
