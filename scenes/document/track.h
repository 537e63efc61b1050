#pragma once

#include <carom/math.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace carom::inline scenes {

/// Position, rotation and scale each follow the keys that give them.
struct TrackKey {
    double time = 0; ///< s, on the track's own clock.
    std::optional<Vec3> position;
    /// Degrees about x, y and z. Between two such keys the angles themselves are blended, so 720 is two full turns.
    std::optional<Vec3> rotation;
    std::optional<Quat> orientation; ///< In place of `rotation`; reached by the shortest turn.
    std::optional<double> scale;

    bool operator==(const TrackKey&) const = default;
};

struct TrackRange {
    std::string name;
    double from = 0, to = 0; ///< s.

    bool operator==(const TrackRange&) const = default;
};

enum class Interpolation : std::uint8_t { linear, smooth, stepped };

/// What a track does at its end: stop, start over, or turn round.
enum class Loop : std::uint8_t { none, repeat, bounce };

/// Keyed motion for a kinematic body.
struct Track {
    std::string name;
    std::string body;
    std::vector<TrackKey> keys; ///< At least one, in rising order of time.
    Interpolation interpolation = Interpolation::linear;
    std::vector<TrackRange> ranges;
    // How it starts:
    bool playing = true;
    Loop loop = Loop::none;
    double speed = 1; ///< Negative plays backwards.
    double start = 0; ///< s, on its own clock.

    bool operator==(const Track&) const = default;
};

/// Where a running track is.
struct Playhead {
    double time = 0;         ///< s.
    double from = 0, to = 0; ///< s, the stretch being played.
    double speed = 1;
    bool playing = false;
    Loop loop = Loop::none;

    bool operator==(const Playhead&) const = default;
};

/// What a track gives at one time. Absent: it has no such keys.
struct TrackSample {
    std::optional<Vec3> position;
    std::optional<Quat> orientation;
    std::optional<double> scale;
};

/// The indices of the keys that give each channel, with which sampling takes logarithmic time.
struct TrackChannels {
    explicit TrackChannels(const Track& track);

    std::vector<std::uint32_t> position, turn, scale;
};

TrackSample sample(const Track& track, const TrackChannels& channels, double time);
/// Takes time in step with the keys.
TrackSample sample(const Track& track, double time);

/// The playhead with which a track starts.
Playhead first_playhead(const Track& track);

/// Drops the keys that a linear track of positions and orientations can do without, staying within `distance` (m)
/// and `angle` (rad) of them.
std::vector<TrackKey> simplified(const std::vector<TrackKey>& keys, double distance, double angle);

} // namespace carom::inline scenes
