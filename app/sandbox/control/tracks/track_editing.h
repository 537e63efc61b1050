#pragma once

#include "scenes/document/scene_body.h"
#include "scenes/document/track.h"

namespace carom::inline sandbox {

/// What the user is working on in the track editor.
struct TrackFocus {
    std::string track;
    std::optional<std::size_t> key, range; ///< At most one of them.
    double cursor = 0;                     ///< s; where a new key goes. Unlike the playhead, it may lie past the end.
};

/// A key with the body's pose and scale, giving whatever the track's other keys give, and all if it has none.
/// Its angles are the ones nearest to those of the key before it, so that the body takes the short way round.
TrackKey key_from(const SceneBody& body, const Track& track, double time);

/// Adds the key in its place, or replaces the one that has its time. Returns its index.
std::size_t put_key(Track& track, const TrackKey& key);

/// Gives a key another time, and returns its new index. It stays where it was if another key has that time.
std::size_t move_key(Track& track, std::size_t index, double time);

/// Adds a range with a free name, from `time` to the next key. Returns its index.
std::size_t add_range(Track& track, double time);

} // namespace carom::inline sandbox
