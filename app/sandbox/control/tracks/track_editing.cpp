#include "app/sandbox/control/tracks/track_editing.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr double same_time = 1e-6; ///< s.

std::vector<TrackKey>::const_iterator first_key_from(const Track& track, double time) {
    return std::partition_point(track.keys.begin(), track.keys.end(),
                                [&](const TrackKey& key) { return key.time < time - same_time; });
}

bool has_key_at(const Track& track, double time) {
    const auto key = first_key_from(track, time);
    return key != track.keys.end() && key->time <= time + same_time;
}

/// Of the two sets of angles that give an orientation, each up to whole turns, the one nearest to `near`.
Vec3 angles_near(const Quat& orientation, const Vec3& near) {
    const auto unwound = [&](const Vec3& angles) { return angles + 360.0 * round((near - angles) / 360.0); };
    const Vec3 plain = to_degrees(orientation);
    const Vec3 one = unwound(plain), other = unwound({plain.x + 180, 180 - plain.y, plain.z + 180});
    return distance(one, near) <= distance(other, near) ? one : other;
}

} // namespace

TrackKey key_from(const SceneBody& body, const Track& track, double time) {
    TrackKey key{.time = time};
    const auto gives = [&](auto member) {
        return std::any_of(track.keys.begin(), track.keys.end(),
                           [&](const TrackKey& k) { return (k.*member).has_value(); });
    };
    if (track.keys.empty() || gives(&TrackKey::position))
        key.position = body.state.position;
    if (track.keys.empty() || gives(&TrackKey::scale))
        key.scale = body.shape.scale;
    if (gives(&TrackKey::orientation)) {
        key.orientation = body.state.orientation;
    } else if (track.keys.empty() || gives(&TrackKey::rotation)) {
        Vec3 before{0};
        for (const TrackKey& earlier : track.keys)
            before = earlier.time <= time ? earlier.rotation.value_or(before) : before;
        key.rotation = angles_near(body.state.orientation, before);
    }
    return key;
}

std::size_t put_key(Track& track, const TrackKey& key) {
    auto place = first_key_from(track, key.time);
    if (has_key_at(track, key.time))
        place = track.keys.erase(place);
    const auto inserted = track.keys.insert(place, key);
    return inserted - track.keys.begin();
}

std::size_t move_key(Track& track, std::size_t index, double time) {
    if (has_key_at(track, time))
        return index;
    TrackKey key = track.keys.at(index);
    track.keys.erase(track.keys.begin() + static_cast<std::ptrdiff_t>(index));
    key.time = time;
    return put_key(track, key);
}

std::size_t add_range(Track& track, double time) {
    const double first = track.keys.front().time, last = track.keys.back().time;
    TrackRange range{"", first, last};
    if (time >= first && time < last - 2 * same_time)
        range = {"", time, first_key_from(track, time + 2 * same_time)->time};
    const auto has_the_name = [&](const TrackRange& other) { return other.name == range.name; };
    for (int n = 1; range.name.empty() || std::any_of(track.ranges.begin(), track.ranges.end(), has_the_name); ++n)
        range.name = "range" + std::to_string(n);
    track.ranges.push_back(range);
    return track.ranges.size() - 1;
}

} // namespace carom::inline sandbox
