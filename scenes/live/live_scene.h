#pragma once

#include "scenes/document/command.h"
#include "scenes/document/device_input.h"
#include "scenes/document/readings.h"
#include "scenes/live/body_table.h"
#include "scenes/live/event.h"
#include "scenes/live/name_lookup.h"

#include <map>

namespace carom::inline scenes {

/// Counts ticks instead of summing steps, so that no error builds up.
struct Clock {
    std::int64_t tick = 0;
    double time = 0;
    std::int64_t epoch_tick = 0; ///< When the step was last changed.
    double epoch_time = 0;

    void advance(double step);
    void begin_epoch() {
        epoch_tick = tick;
        epoch_time = time;
    }
};

struct Hand {
    BodyId body;
    Vec3 point{0};  ///< In the body's frame.
    Vec3 target{0}; ///< In the world.
    JointId joint;  ///< Null for a body that is not dynamic.
};

/// Which of a body's rates were set, in the last tick, to reach a place. They must not linger once that ends.
struct Steered {
    bool velocity = false, spin = false;
};

/// What a measure remembers. NaN until it has been taken.
struct Taking {
    double latest = std::numeric_limits<double>::quiet_NaN();
    double shown = latest;
};

/// All that a running scene holds outside the engine and the script. Copying it is cheap.
struct LiveState {
    Clock clock;
    BodyTable bodies;
    Shared<SceneSetup> setup;
    Shared<std::map<std::string, JointId>> joints;
    /// The engine lacks those that read a body which is gone.
    Shared<std::map<std::string, ForceId>> forces;
    std::map<std::string, Playhead> playheads;
    Shared<std::map<std::string, TrackChannels>> channels; ///< Of each track.
    std::map<std::string, std::uint64_t> name_numbers;     ///< The last number given to each stem of a name.
    /// Of the document's joints, forces and tracks, which a reset would bring back even if the running scene has lost
    /// them.
    Shared<std::set<std::string>> document_names;

    DeviceInput devices;
    std::vector<double> responses; ///< Of each binding in the last tick.
    std::optional<Hand> hand;
    std::map<BodyId, Steered> steered;
    std::map<BodyId, double> scale_rates; ///< 1/s.
    double rumble = 0;

    bool script_handles_exits = false;
    std::vector<BodyId> walls;   ///< Unseen planes round the valid area, when bodies bounce off it.
    std::vector<BodyId> outside; ///< The bodies that have left the valid area, in order.
    std::vector<std::pair<std::string, std::string>> alarms; ///< The watched pairs whose alarm is on, in order.

    std::map<std::string, Taking> takings;
    Shared<std::vector<ConsoleLine>> console;
};

/// The engine's world together with the scene's names for what is in it. Commands, devices and scripts act on this.
class LiveScene {
public:
    /// Energy accounts are kept for a scene that starts with at most so many bodies, or whose measures read them.
    explicit LiveScene(int threads, std::size_t accounts_up_to = 0)
        : threads_{threads}, accounts_up_to_{accounts_up_to} {}

    /// Starts afresh. Throws Error if the scene is not valid.
    void load(const Scene& scene);

    /// Checks a command and gives names to what it adds. Throws Error; changes nothing.
    Command resolve(Command command, Origin origin) const;
    /// Carries out a command that has been resolved, except Evaluate and those that start the scene again.
    void perform(const Command& command, Origin origin);
    void apply(Command command, Origin origin) { perform(resolve(std::move(command), origin), origin); }

    const SceneSetup& setup() const { return *state.setup; }
    /// The description, with the body's present state.
    SceneBody present(const LiveBody& body) const;
    /// What the formulas of a command can name.
    ReadingScope scope() const;
    /// Null if there is none.
    const SceneJoint* joint(const std::string& name) const;
    const SceneForce* force(const std::string& name) const;
    /// Throws Error if there is none.
    const Track& track(const std::string& name) const;
    TrackSample sample(const Track& track, double time) const;
    /// Gives a body all of `description` but its state.
    void redescribe(BodyId id, SceneBody description, Origin origin);
    void set_scale(BodyId id, double scale);
    /// Puts the track's body where its playhead says, at once.
    void place_on_track(const Track& track);
    /// Raises or takes down the walls of the valid area, as the exit rule and the script require.
    void update_walls();
    void print(ConsoleLine::Kind kind, std::string text);

    World world;
    LiveState state;
    const ShapeTable shapes = ShapeTable::standard();
    /// By their text, which is all that they depend on.
    mutable std::unordered_map<std::string, std::shared_ptr<const ReadingFormula>> compiled_readings;

private:
    friend struct Performer;

    void add_body(const SceneBody& description, ShapePtr shape, Origin origin);
    void add_bodies(const std::vector<SceneBody>& bodies, Origin origin);
    /// In the engine alone.
    void put_joint(const SceneJoint& joint);
    void put_pair_coefficients(const ScenePair& pair);
    void put_force(const SceneForce& force);
    /// Gives the engine anew the forces whose formulas read any of these bodies.
    void renew_forces(const NameTest& changed);
    void put_settings(WorldSettings settings, bool keep_accounts);
    void release();

    int threads_;
    std::size_t accounts_up_to_;
    mutable NameLookup joint_lookup_, force_lookup_, track_lookup_;
};

} // namespace carom::inline scenes
