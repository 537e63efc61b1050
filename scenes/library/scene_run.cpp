#include "scenes/document/readings.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/text.h"
#include "scenes/library/access.h"
#include "scenes/live/body_table.h"
#include "scenes/simulation/simulation.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>

namespace carom {

struct library::RunState {
    Simulation simulation;
    std::uint64_t number = 0; ///< No other run has it.
    std::shared_ptr<const Roster> roster;
    std::vector<BodyId> ids; ///< Of that roster.
};

namespace {

constexpr double most_frames = 1e8;
constexpr int most_threads = 1024;
/// As a share of the step: a time this near to a tick's is that tick's.
constexpr double time_tolerance = 1e-7;

std::atomic<std::uint64_t> runs_made{0};

/// Fifteen digits make 3 x 0.1 the 0.3 that was meant.
double as_meant(double time) {
    return *parse_number(fmt::format("{:.15g}", time));
}

void add_step(RunStatistics& run, const StepStatistics& step) {
    ++run.steps;
    run.impacts += step.impacts;
    run.event_budget_hits += step.event_budget_hit ? 1 : 0;
    run.retries += step.retries;
    run.unresolved += step.unresolved;
    run.stalls += step.stalls;
    run.bulk_bodies = std::max(run.bulk_bodies, step.bulk_bodies);
    run.broad_phase_seconds += step.broad_phase_time;
    run.narrow_phase_seconds += step.narrow_phase_time;
    run.solver_seconds += step.solver_time;
    run.impact_seconds += step.impact_time;
}

/// Takes a simulation through one stretch, and reports on it.
class Stretch {
public:
    /// Receives a frame with the time that was asked for, which the frame's own may miss by a rounding error.
    using Show = std::function<void(std::shared_ptr<const Frame>, double)>;

    Stretch(Simulation& simulation, const RunWatch& watch, Show show)
        : simulation_{simulation}, watch_{watch}, show_{std::move(show)}, start_{simulation.time()} {}

    /// For `duration`, or else for `steps`.
    RunStatistics run(std::optional<double> duration, std::int64_t steps) {
        if (!(watch_.every.value_or(1) > 0) || std::isinf(watch_.every.value_or(1)))
            throw Error{"--every must be greater than zero"};
        if (watch_.every && duration.value_or(1) / *watch_.every > most_frames)
            throw Error{"--every is too small: it asks for more than 100,000,000 frames"};
        show(start_);
        const double end = start_ + duration.value_or(0);
        const auto left = [&] { return duration ? end - simulation_.time() : statistics_.steps < steps ? step() : 0; };
        while (left() > time_tolerance * step()) {
            const bool whole = left() >= (1 - time_tolerance) * step();
            const double length = whole ? step() : left();
            if (watch_.every && watch_.on_frame)
                sample(*watch_.every, length);
            advance(whole ? std::nullopt : std::optional{length});
            if (watch_.on_step)
                watch_.on_step(simulation_.events(),
                               duration ? (simulation_.time() - start_) / *duration : 1.0 * statistics_.steps / steps);
        }
        if (statistics_.steps > 0)
            show(!duration ? simulation_.time() : start_ > 0 ? as_meant(end) : end);
        return statistics_;
    }

private:
    double step() const { return simulation_.setup().world.physics.step; }

    void show(double time, double ahead = 0) {
        const FrameOptions options{.forces = watch_.forces};
        if (watch_.on_frame)
            show_(ahead > time_tolerance * step() ? simulation_.peek(ahead, options) : simulation_.frame(options),
                  time);
    }

    /// Shows the frames from now until just before `length` seconds on. Those between two ticks are looked at without
    /// being stopped at, so that asking for frames never changes a run.
    void sample(double every, double length) {
        for (;; ++samples_) {
            const double time = as_meant(start_ + static_cast<double>(samples_) * every);
            const double ahead = time - simulation_.time();
            if (ahead >= length - time_tolerance * step())
                return;
            show(time, ahead);
        }
    }

    void advance(std::optional<double> part) {
        const auto start = std::chrono::steady_clock::now();
        if (part)
            simulation_.finish(*part);
        else
            simulation_.tick();
        statistics_.seconds += std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
        add_step(statistics_, simulation_.world().statistics());
    }

    Simulation& simulation_;
    const RunWatch& watch_;
    Show show_;
    double start_;
    RunStatistics statistics_;
    std::int64_t samples_ = 1;
};

} // namespace

SceneRun::SceneRun(SceneDocument scene, const RunOptions& options) {
    if (options.threads < 0 || options.threads > most_threads)
        throw Error{fmt::format("--threads must be from 1 to {}, or 0 for one on each core", most_threads)};
    state_ = std::make_unique<library::RunState>(
        library::RunState{.simulation = Simulation{library::Access::recording(std::move(scene)),
                                                   {.threads = options.threads,
                                                    .history_budget = 0,
                                                    .list_events = options.events,
                                                    .on_print = options.on_print,
                                                    .on_warning = options.on_warning,
                                                    .accounts_up_to = options.accounts ? max_scene_bodies : 0}},
                          .number = ++runs_made});
}

SceneRun::SceneRun(SceneRun&&) noexcept = default;
SceneRun& SceneRun::operator=(SceneRun&&) noexcept = default;
SceneRun::~SceneRun() = default;

RunStatistics SceneRun::step(std::int64_t count, const RunWatch& watch) {
    if (count < 0)
        throw Error{"the count of steps must not be negative"};
    return advance(std::nullopt, count, watch);
}

RunStatistics SceneRun::run(double duration, const RunWatch& watch) {
    if (duration < 0)
        throw Error{"--duration must not be negative"};
    if (!std::isfinite(duration))
        throw Error{"--duration must be a finite number"};
    return advance(duration, 0, watch);
}

RunStatistics SceneRun::advance(std::optional<double> duration, std::int64_t steps, const RunWatch& watch) {
    const auto show = [&](std::shared_ptr<const Frame> frame, double time) {
        watch.on_frame(SceneFrame{std::move(frame), time});
    };
    return Stretch{state_->simulation, watch, show}.run(duration, steps);
}

double SceneRun::time() const {
    return state_->simulation.time();
}

std::int64_t SceneRun::recorded_steps() const {
    return state_->simulation.ticks_ahead();
}

SceneFrame SceneRun::frame(bool forces) const {
    return {state_->simulation.frame({.forces = forces}), time()};
}

double SceneRun::read(const std::string& formula) const {
    const Simulation& simulation = state_->simulation;
    const auto is_body = [&](const std::string& name) { return simulation.bodies().find(name) != nullptr; };
    check_reading("formula", formula, {simulation.setup(), is_body});
    return simulation.read({&formula, 1}).front();
}

const World& SceneRun::world() const {
    return state_->simulation.world();
}

std::span<const BodyId> SceneRun::bodies() const {
    if (const auto& roster = state_->simulation.bodies().roster(); roster != state_->roster) {
        state_->roster = roster;
        state_->ids.resize(roster->size());
        for (std::size_t index = 0; index < roster->size(); ++index)
            state_->ids[index] = (*roster)[index].id;
    }
    return state_->ids;
}

BodyId SceneRun::body(const std::string& name) const {
    const BodyTable& table = state_->simulation.bodies();
    if (const LiveBody* found = table.find(name))
        return found->id;
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < table.size(); ++index)
        names.push_back((*table.roster())[index].description.name);
    throw Error{"there is no body named " + cited(name) +
                (names.empty() ? "" : "; did you mean " + cited(nearest_word(name, names)) + "?")};
}

void SceneRun::set_state(const std::string& body, const BodyState& state) {
    const BodyState now = world().state(this->body(body));
    const auto if_changed = [](const auto& value, const auto& old) {
        return value == old ? std::nullopt : std::optional{value};
    };
    state_->simulation.apply(
        SetStates{{{body, if_changed(state.position, now.position), if_changed(state.orientation, now.orientation),
                    if_changed(state.velocity, now.velocity), if_changed(state.spin, now.spin)}}});
}

void SceneRun::apply_force(const std::string& body, const Vec3& force, const Vec3& torque) {
    state_->simulation.apply(ApplyForce{body, force, torque});
}

void SceneRun::apply_impulse(const std::string& body, const Vec3& impulse, const std::optional<Vec3>& point) {
    state_->simulation.apply(ApplyImpulse{body, impulse, point});
}

SceneSnapshot SceneRun::snapshot() const {
    SceneSnapshot snapshot;
    snapshot.image_ = state_->simulation.snapshot();
    snapshot.run_ = state_->number;
    return snapshot;
}

void SceneRun::restore(const SceneSnapshot& snapshot) {
    if (snapshot.run_ != state_->number)
        throw Error{"this snapshot is of another run"};
    state_->simulation.restore(*snapshot.image_);
}

void SceneRun::save(const std::string& path) const {
    // Formulas for numbers describe the start, and not the present.
    Scene present = state_->simulation.present_scene();
    present.wording = {};
    save_scene(present, path);
}

} // namespace carom
