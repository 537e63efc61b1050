#pragma once

#include <carom/views.h>
#include <carom/world.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {
namespace library {
struct Access;
struct SceneReading;
struct RunState;
} // namespace library
inline namespace scenes {
struct Frame;
struct RunImage;
} // namespace scenes

/// Where a scene comes from.
struct SceneDef {
    /// A scene file, a recording or a preset's name. Other files are found from its folder.
    std::string source;
    /// Read in place of `source`, which may then be empty or name a file that does not exist.
    std::optional<std::string> text;
    /// Each replaces or adds a value: "world.gravity=[0,-1.62,0]", or "body.+={shape='sphere',radius=1}".
    std::vector<std::string> settings;
    /// Scripts that it may read although they are hidden, or outside its folder.
    std::vector<std::string> allowed_scripts;
};

/// A scene as it starts, read and checked. It never changes, so copies are cheap and any thread may use it.
class CAROM_API SceneDocument {
public:
    /// Throws Error, as "file:line:column: cause".
    explicit SceneDocument(SceneDef definition);

    /// With further settings. No file is read again but a script's, and no solid is baked again.
    SceneDocument with(std::span<const std::string> settings) const;
    /// With the text that was read, and all the settings.
    const SceneDef& definition() const;
    std::span<const std::string> warnings() const;
    std::vector<std::pair<std::string, double>> parameters() const;

    /// What a file at `path` would hold: the text that was read, changed no more than the settings and the path need.
    std::string text(const std::string& path = "") const;
    /// Replaces the file in one move, or throws Error and leaves it as it was.
    void save(const std::string& path) const;

private:
    friend struct library::Access;
    explicit SceneDocument(std::shared_ptr<library::SceneReading> reading);
    std::shared_ptr<library::SceneReading> reading_;
};

/// The names of the scenes and lessons that are built in.
CAROM_API std::vector<std::string> scene_presets();

/// One instant of a run. It never changes, so any thread may keep and read it.
class CAROM_API SceneFrame {
public:
    double time() const; ///< s.

    /// One for each body.
    std::span<const BodyState> states() const;
    const std::string& body_name(std::size_t index) const;
    std::span<const JointView> joints() const;
    const std::string& joint_name(std::size_t index) const;
    std::span<const MeasureView> measures() const;
    const std::string& measure_name(std::size_t index) const;
    /// In the order of their bodies. Empty unless they were asked for.
    std::span<const ForceView> forces() const;
    const Totals& totals() const;
    /// If they are kept.
    const std::optional<Accounts>& accounts() const;

private:
    friend class SceneRun;
    friend struct library::Access;
    SceneFrame(std::shared_ptr<const Frame> frame, double time);
    std::shared_ptr<const Frame> frame_;
    double time_;
};

struct RunOptions {
    int threads = 0;       ///< Zero is one for each core. The results are the same.
    bool events = true;    ///< Whether events are listed.
    bool accounts = false; ///< Whether energy accounts are kept even if no measure reads them.
    std::function<void(const std::string&)> on_print; ///< Each line that the script prints.
    std::function<void(const std::string&)> on_warning;
};

/// What to tell of a stretch of a run. Watching never changes it. Whatever these functions throw stops the run between
/// two steps, and is passed on.
struct RunWatch {
    /// Gets the first frame, one at each multiple of `every` seconds from then, and the last.
    std::function<void(const SceneFrame&)> on_frame;
    std::optional<double> every;
    bool forces = false; ///< Whether those frames have them, which costs about a step for each.
    /// After each step, with its events in time order and the share of the stretch that is done. The events last until
    /// the run next steps or is restored.
    std::function<void(std::span<const SceneEvent>, double)> on_step;
};

/// Sums over a stretch of a run. See StepStatistics.
struct RunStatistics {
    std::int64_t steps = 0;
    double seconds = 0; ///< Wall time of the steps.
    std::int64_t impacts = 0;
    std::int64_t event_budget_hits = 0;
    std::int64_t retries = 0, unresolved = 0, stalls = 0;
    int bulk_bodies = 0; ///< The most in any step.
    double broad_phase_seconds = 0, narrow_phase_seconds = 0, solver_seconds = 0, impact_seconds = 0;
};

/// All that a run needs to go on exactly as it would have, its script included. Copies share one immutable state.
class SceneSnapshot {
    friend class SceneRun;
    std::shared_ptr<const RunImage> image_;
    std::uint64_t run_ = 0;
};

/// A scene in motion, with its script, tracks and measures. A bad value or name throws Error and changes nothing.
/// One thread at a time may use it.
class CAROM_API SceneRun {
public:
    /// Runs the script's on_start. Throws Error if that fails.
    explicit SceneRun(SceneDocument scene, const RunOptions& options = {});
    SceneRun(SceneRun&&) noexcept;
    SceneRun& operator=(SceneRun&&) noexcept;
    ~SceneRun();

    /// Throws Error if the script fails, or the engine breaks down.
    RunStatistics step(std::int64_t count = 1, const RunWatch& watch = {});
    /// Goes on for `duration` seconds. If that is no whole number of steps, the last is shorter.
    RunStatistics run(double duration, const RunWatch& watch = {});
    double time() const; ///< s.
    /// How many steps of a recording are still to come. None, for any other scene.
    std::int64_t recorded_steps() const;

    SceneFrame frame(bool forces = false) const;
    /// The present value of a formula like a measure's, such as "ball.speed".
    double read(const std::string& formula) const;
    /// For states and queries, at no cost of copying.
    const World& world() const;
    /// In the order of a frame.
    std::span<const BodyId> bodies() const;
    BodyId body(const std::string& name) const;

    // Each of these three takes over from a recording.
    void set_state(const std::string& body, const BodyState& state);
    /// A force (N) through the centre of mass and a torque (N m), which act throughout the next step.
    void apply_force(const std::string& body, const Vec3& force, const Vec3& torque = Vec3{0});
    /// An impulse (N s), at once, at a world point or else the centre of mass.
    void apply_impulse(const std::string& body, const Vec3& impulse, const std::optional<Vec3>& point = {});

    SceneSnapshot snapshot() const;
    /// Takes only this run's own snapshots.
    void restore(const SceneSnapshot& snapshot);
    /// Writes a scene that starts with every body as it is now. The script's variables are no part of it.
    void save(const std::string& path) const;

private:
    __attribute__((visibility("hidden"))) RunStatistics advance(std::optional<double> duration, std::int64_t steps,
                                                                const RunWatch& watch);
    std::unique_ptr<library::RunState> state_;
};

} // namespace carom
