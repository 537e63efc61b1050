#pragma once

#include "scenes/live/live_scene.h"

namespace carom::inline scenes {

/// Works out formulas at one instant of a live scene. What has no value, such as a removed body's speed, is NaN.
class Gauge {
public:
    explicit Gauge(const LiveScene& live) : Gauge{live, live.world, live.state.clock.time} {}
    /// With a world of the same bodies at another time.
    Gauge(const LiveScene& live, const World& world, double time) : live_{live}, now_{world}, time_{time} {}

    double read(const std::string& formula);
    /// What the measure with this index shows.
    double measure(std::size_t index);
    const Readings& readings() const { return now_.readings(); }
    bool has_read_forces() const { return now_.has_readings(); }

private:
    double value(const ReadName& name);
    double plain_value(const std::string& name);

    const LiveScene& live_;
    Instant now_;
    double time_;
    std::map<std::size_t, double> measures_;
};

/// Finds the scene's names for the engine's joints and forces.
class SourceNames {
public:
    explicit SourceNames(const LiveState& state);

    /// Empty for the hand's.
    std::string of(JointId joint) const;
    /// That of its joint, its applied force or the other body. May be empty.
    std::string of(const BodyForce& force) const;

private:
    const LiveState& state_;
    std::map<JointId, std::string> joints_;
    std::map<ForceId, std::string> forces_;
};

/// Steps a world, and takes the measures that fall due on the way, each at its true instant.
void step_and_measure(LiveScene& live, double start_time, double duration);

} // namespace carom::inline scenes
