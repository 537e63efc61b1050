#include "app/sandbox/core/sandbox.h"

#include "app/sandbox/core/runner.h"
#include "app/ui/fields.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_traced_by_name = 16;
constexpr std::size_t most_earlier_traces = 3;
constexpr std::size_t shortest_kept_run = 20; ///< Ticks. A slider that is dragged makes many shorter ones.
/// Real seconds by which the simulation may fall behind and still catch up.
constexpr double longest_arrears = 0.12;
constexpr double speed_interval = 0.5; ///< s, over which the real-time factor is measured.
/// Keys under which a later task makes a waiting one needless. Those of gestures come after.
enum TaskKey : std::uint64_t { no_key, seek_key, grab_key, parameters_key, first_gesture_key };

std::uint64_t key_of(const Command& command, std::uint64_t gesture) {
    if (std::holds_alternative<MoveGrab>(command))
        return grab_key;
    if (gesture != 0 && std::holds_alternative<SetParameters>(command))
        return parameters_key;
    const bool moves = std::holds_alternative<SetStates>(command);
    if (gesture != 0 && (moves || std::holds_alternative<EditBodies>(command)))
        return first_gesture_key + 2 * gesture + (moves ? 1 : 0);
    return no_key;
}

template <class Feature>
const Feature* named(const std::vector<Feature>& features, const std::string& name) {
    const auto found = std::find_if(features.begin(), features.end(), [&](const auto& f) { return f.name == name; });
    return found == features.end() ? nullptr : &*found;
}

} // namespace

Scene blank_scene() {
    Scene scene;
    scene.bodies.push_back({.name = "floor", .shape = plane_shape({0, 1, 0}), .motion = Motion::fixed});
    scene.presentation.camera = SceneCamera{.position = {2.2, 2.6, 6.5}};
    return scene;
}

Sandbox::Sandbox(Shell& window_shell)
    : shell(window_shell), view(window_shell),
      runner_(std::make_unique<Runner>(Simulation(blank_scene(), {.accounts_up_to = most_bodies_accounted}))) {
    while (!frame_)
        frame_ = runner_->take(1).frame;
}

Sandbox::~Sandbox() = default;

std::vector<std::size_t> Sandbox::selected() const {
    std::vector<std::size_t> indices;
    for (const std::string& name : selection.names())
        if (const auto index = frame_->bodies->find(name))
            indices.push_back(*index);
    return indices;
}

std::optional<std::size_t> Sandbox::active_body() const {
    for (auto name = selection.names().rbegin(); name != selection.names().rend(); ++name)
        if (const auto index = frame_->bodies->find(*name))
            return index;
    return std::nullopt;
}

void Sandbox::apply(Command command, std::function<void(const std::vector<std::string>&)> then) {
    // The press that ends some typing belongs to what is done next.
    const std::uint64_t gesture = ImGui::GetIO().WantTextInput ? 0 : press_gesture_;
    const std::uint64_t key = then ? no_key : key_of(command, gesture);
    send(std::move(command), gesture, key, std::move(then));
}

void Sandbox::apply_in_gesture(Command command, std::uint64_t gesture,
                               std::function<void(const std::vector<std::string>&)> then) {
    send(std::move(command), gesture, no_key, std::move(then));
}

void Sandbox::send(Command command, std::uint64_t gesture, std::uint64_t key,
                   std::function<void(const std::vector<std::string>&)> then) {
    const auto* world = std::get_if<SetWorld>(&command);
    const bool sets_pace = world && world->was &&
                           SceneWorld{world->was->physics, world->world.time_scale, world->was->bounds,
                                      world->was->exit, world->was->seed} == world->world;
    if (hands_off() && is_edit(command) && !sets_pace && !std::holds_alternative<SetParameters>(command))
        return shell.messages.info(presenting ? "Nothing can be edited during a presentation" : "This scene is locked");
    if (hands_off() && is_edit(command))
        return post(
            [this, command = std::move(command), gesture](Simulation& simulation) -> Jobs::Finish {
                const std::uint64_t before = simulation.frame()->history.revision;
                simulation.apply(command, gesture);
                return [this, before, after = simulation.frame()->history.revision, restarted = restarts(command)] {
                    unedited_[after] = edited_revision(before);
                    if (restarted)
                        retire_trace();
                };
            },
            key);
    post(
        [this, command = std::move(command), gesture, then = std::move(then)](Simulation& simulation) -> Jobs::Finish {
            std::vector<std::string> names = simulation.apply(command, gesture);
            applied_gesture_ = is_edit(command) ? gesture : applied_gesture_;
            if (restarts(command))
                return [this, then] {
                    retire_trace();
                    if (then)
                        then({});
                };
            if (then)
                return [then, names = std::move(names)] { then(names); };
            if (const auto* moves = std::get_if<SetStates>(&command); moves != nullptr && simulation.ticks() > 0)
                return [this, told = *moves] { tell_start(told); };
            return {};
        },
        key);
}

std::uint64_t Sandbox::edited_revision(std::uint64_t revision) const {
    const auto found = unedited_.find(revision);
    return found == unedited_.end() ? revision : found->second;
}

void Sandbox::tell_start(const SetStates& command) {
    const auto index = command.changes.empty() ? std::nullopt : frame_->bodies->find(command.changes.back().name);
    if (!index || !(*frame_->bodies)[*index].in_document)
        return;
    const StateChange& change = command.changes.back();
    const BodyState& start = (*frame_->bodies)[*index].description.state;
    const std::string how = change.position   ? "at " + ui::triple(start.position, "m")
                            : change.velocity ? "moving at " + ui::triple(start.velocity, "m/s")
                            : change.spin     ? "spinning at " + ui::triple(start.spin, "rad/s")
                                              : "turned by " + ui::triple(to_degrees(start.orientation), "degrees");
    const std::size_t others = command.changes.size() - 1;
    shell.messages.info("The scene now starts with " + cited(change.name) + " " + how +
                        (others > 0 ? ", and with " + counted(others, "other body", "other bodies") + " changed" : ""));
}

void Sandbox::take_back_press() {
    run([this, gesture = press_gesture_](Simulation& simulation) -> Jobs::Finish {
        if (gesture == 0 || std::exchange(applied_gesture_, 0) != gesture)
            return {};
        simulation.undo();
        return [this] { shell.messages.info("Cancelled"); };
    });
}

void Sandbox::add_bodies(AddBodies addition) {
    apply(std::move(addition), [this](const std::vector<std::string>& names) { selection.set(names); });
}

void Sandbox::run(std::function<Jobs::Finish(Simulation&)> work) {
    post(std::move(work), no_key);
}

void Sandbox::post(std::function<Jobs::Finish(Simulation&)> work, std::uint64_t key) {
    commands_pending_ = true;
    shell.animate();
    runner_->post(std::move(work), key);
}

void Sandbox::set_running(bool running) {
    if (std::exchange(running_, running) == running)
        return;
    runner_->halt();
    commands_pending_ = true;
    measured_from_wall_ = -1;
    real_time_factor_ = frame_->setup->world.time_scale;
}

void Sandbox::step() {
    set_running(false);
    run([input = devices](Simulation& simulation) {
        simulation.tick(input);
        return Jobs::Finish{};
    });
}

void Sandbox::step_back() {
    set_running(false);
    run([](Simulation& simulation) {
        simulation.seek(simulation.ticks() - 1);
        return Jobs::Finish{};
    });
}

void Sandbox::seek(std::int64_t tick) {
    set_running(false);
    post(
        [tick](Simulation& simulation) {
            simulation.seek(tick);
            return Jobs::Finish{};
        },
        seek_key);
}

void Sandbox::undo() {
    travel(&Simulation::undo);
}

void Sandbox::redo() {
    travel(&Simulation::redo);
}

void Sandbox::travel(bool (Simulation::*move)()) {
    set_running(false);
    run([this, move](Simulation& simulation) {
        (simulation.*move)();
        return [this, tick = simulation.ticks(), totals = simulation.world().totals()] {
            forget_other_runs(tick, totals);
        };
    });
}

/// Undo can go back past a reset, to a run of which the trace knows nothing.
void Sandbox::forget_other_runs(std::int64_t tick, const Totals& totals) {
    const auto& samples = trace_.samples();
    const bool stayed = !samples.empty() && sampled_tick_ == tick;
    const bool fits = std::any_of(samples.begin(), samples.end(), [&](const Sample& sample) {
        return sample.tick == tick && sample.totals.kinetic_energy == totals.kinetic_energy;
    });
    if (!stayed && !fits) {
        retire_trace();
        ++traces_lost_;
    }
}

void Sandbox::retire_trace() {
    if (trace_.samples().size() >= shortest_kept_run)
        earlier_traces_.push_back(std::move(trace_));
    if (earlier_traces_.size() > most_earlier_traces)
        earlier_traces_.pop_front();
    trace_ = {};
    measured_from_wall_ = -1;
}

void Sandbox::reset() {
    runner_->halt();
    measured_from_wall_ = -1;
    run([this](Simulation& simulation) {
        simulation.reset();
        return [this] { retire_trace(); };
    });
}

void Sandbox::replace_simulation(std::shared_ptr<Simulation> simulation, std::function<void()> then) {
    set_running(false);
    run([this, simulation = std::move(simulation), then = std::move(then)](Simulation& present) {
        present = std::move(*simulation);
        return [this, then] {
            trace_ = {};
            earlier_traces_.clear();
            overlays_turned_off_.clear();
            unedited_.clear();
            locked = frame_->setup->presentation.handout.locked;
            selection.clear();
            followed.clear();
            script_draft.reset();
            ++scene_count_;
            then();
        };
    });
}

void Sandbox::choose_tool(const std::string& name) {
    const ToolFeature* last = named(features.tools, tool_);
    if (name == tool_ || named(features.tools, name) == nullptr)
        return;
    tool_ = name;
    if (last != nullptr && last->leave)
        last->leave(*this);
}

const ToolFeature& Sandbox::present_tool() const {
    return *named(features.tools, tool_);
}

void Sandbox::show_panel(const std::string& name) {
    if (const PanelFeature* panel = named(features.panels, name))
        (panel->place == PanelFeature::Place::side ? side_panel : bottom_panel) = name;
}

bool Sandbox::overlay_on(const std::string& name) const {
    const OverlayFeature* overlay = named(features.overlays, name);
    const bool handed_out = std::ranges::count(frame_->setup->presentation.handout.overlays, name) > 0 &&
                            std::ranges::count(overlays_turned_off_, name) == 0;
    return overlay != nullptr && (handed_out || shell.preferences.is_on(name, overlay->on_at_first));
}

void Sandbox::set_overlay(const std::string& name, bool on) {
    shell.preferences.switches[name] = on;
    if (!on)
        overlays_turned_off_.push_back(name);
    redraw();
}

std::vector<std::string> Sandbox::overlays_to_keep() const {
    std::vector<std::string> names = frame_->setup->presentation.handout.overlays;
    for (const OverlayFeature& overlay : features.overlays) {
        if (!overlay_on(overlay.name))
            std::erase(names, overlay.name);
        else if (!overlay.on_at_first && std::ranges::count(names, overlay.name) == 0)
            names.push_back(overlay.name);
    }
    return names;
}

void Sandbox::offer_to_spawn(SceneBody body) {
    spawn_body_ = std::move(body);
    choose_tool(custom_spawn_tool);
}

void Sandbox::refresh(double patience) {
    const auto& names = selection.names();
    const auto traced = static_cast<std::ptrdiff_t>(std::min(names.size(), most_traced_by_name));
    runner_->set_interest({{overlay_on(contacts_overlay), wants_forces_ || wanted_forces_},
                           {names.end() - traced, names.end()},
                           plotted,
                           traces_lost_});
    commands_pending_ = false;
    // Asked first, so that no news can slip in between the last look and the window's going to rest.
    settled_ = !runner_->busy();
    if (!settled_)
        shell.animate();
    Runner::News news = runner_->take(patience);
    if (news.frame) {
        frame_ = news.frame;
        redraw();
    }
    if (news.failed)
        set_running(false);
    for (auto& item : news.items) {
        if (auto* sample = std::get_if<Sample>(&item)) {
            sampled_tick_ = sample->tick;
            trace_.add(std::move(*sample));
        } else {
            shell.guarded(std::get<Jobs::Finish>(item));
        }
    }
    trace_.drop_after(std::max(frame_->history.last_tick, frame_->tick));
}

bool Sandbox::busy() const {
    return runner_->busy();
}

void Sandbox::want_forces() {
    wants_forces_ = true;
    if (!frame_->forces)
        shell.animate();
}

void Sandbox::follow_presses() {
    wanted_forces_ = std::exchange(wants_forces_, false);
    bool involved = false;
    for (int button = 0; button < 3; ++button) {
        involved |= ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button);
        if (ImGui::IsMouseClicked(button))
            press_gesture_ = new_gesture();
    }
    press_gesture_ = involved ? press_gesture_ : 0;
}

void Sandbox::find_hovered() {
    const std::string before = hovered_ ? hovered_->body : "";
    hovered_ = view.pointer().over ? pick(*frame_, view.ray()) : std::nullopt;
    if (before != (hovered_ ? hovered_->body : ""))
        redraw();
}

void Sandbox::follow_body() {
    const auto index = followed.empty() ? std::nullopt : frame_->bodies->find(followed);
    // A camera that followed a body while the mouse dragged it would chase it for ever.
    if (!index || (view.captured() && view.pointer().held != Button::none))
        return;
    constexpr double rate = 12; ///< 1/s.
    const Vec3 gap = centre_of_mass(*frame_, *index) - view.camera.target;
    if (length(gap) < 1e-4 * view.camera.distance)
        return;
    const double lag = std::min(std::exp(-rate * shell.frame_time), 0.15 * view.camera.distance / length(gap));
    view.shift((1 - lag) * gap);
    shell.animate();
}

void Sandbox::advance(double seconds) {
    if (!running_)
        return;
    const SceneWorld& world = frame_->setup->world;
    const double most_owed = world.physics.step + std::max(longest_arrears, seconds) * world.time_scale;
    runner_->grant(seconds * world.time_scale, most_owed, devices);
    shell.animate();
    measure_speed();
}

void Sandbox::measure_speed() {
    const double now = ImGui::GetTime(), interval = now - measured_from_wall_;
    // An interval longer than frames can explain has had a dialog or the other mode in it.
    const bool unbroken = interval <= speed_interval + 2 * ImGui::GetIO().DeltaTime;
    const bool measuring = measured_from_wall_ >= 0 && unbroken && frame_->time >= measured_from_time_;
    if (measuring && interval < speed_interval)
        return;
    if (measuring)
        real_time_factor_ = (frame_->time - measured_from_time_) / interval;
    measured_from_wall_ = now;
    measured_from_time_ = frame_->time;
}

} // namespace carom::inline sandbox
