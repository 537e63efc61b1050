#include "scenes/document/track.h"

#include "scenes/document/scene_body.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// The keys of one channel about a time: two before it and two after, null where there are no more.
struct Neighbours {
    const TrackKey* earlier = nullptr;
    const TrackKey* from = nullptr;
    const TrackKey* to = nullptr;
    const TrackKey* later = nullptr;
};

Neighbours neighbours(const Track& track, double time, const std::vector<std::uint32_t>& channel) {
    // A playhead is a sum of steps, and must not miss a stepped key by a rounding error.
    const double reached = track.interpolation == Interpolation::stepped ? time + 1e-9 : time;
    const auto split = std::partition_point(channel.begin(), channel.end(),
                                            [&](std::uint32_t key) { return track.keys[key].time <= reached; });
    const auto key = [&](std::ptrdiff_t offset) {
        const std::ptrdiff_t index = split - channel.begin() + offset;
        return index >= 0 && index < std::ssize(channel) ? &track.keys[split[offset]] : nullptr;
    };
    Neighbours near{key(-2), key(-1), key(0), key(1)};
    if (!near.from)
        near.from = std::exchange(near.to, nullptr);
    if (track.interpolation == Interpolation::stepped)
        near.to = nullptr;
    return near;
}

/// The slope of a smooth curve at a key, from the chords on either side. Their harmonic mean is zero at a turning
/// point or a pause, so the curve never overshoots its keys (Fritsch and Butland).
Vec3 slope_between(const Vec3& before, const Vec3& after) {
    Vec3 slope{0};
    for (int k = 0; k < 3; ++k)
        if (before[k] * after[k] > 0)
            slope[k] = 2 * before[k] * after[k] / (before[k] + after[k]);
    return slope;
}

/// `value` gives a key's value, or nothing if it cannot be blended with this channel's others.
template <class Value>
Vec3 blend(const Neighbours& near, double time, Interpolation interpolation, Value value) {
    const Vec3 start = *value(*near.from);
    if (!near.to)
        return start;
    const auto chord = [&](const TrackKey* a, const TrackKey* b) {
        return a && b && value(*a) && value(*b) ? (*value(*b) - *value(*a)) / (b->time - a->time) : Vec3{0};
    };
    const Vec3 middle = chord(near.from, near.to);
    const double elapsed = time - near.from->time, u = elapsed / (near.to->time - near.from->time);
    if (interpolation == Interpolation::linear)
        return start + middle * elapsed;
    const Vec3 leaving = slope_between(chord(near.earlier, near.from), middle);
    const Vec3 arriving = slope_between(middle, chord(near.to, near.later));
    return start + elapsed * (middle * u * (3 - 2 * u) + leaving * (1 - u) * (1 - u) + arriving * u * (u - 1));
}

Quat orientation_of(const TrackKey& key) {
    return key.rotation ? from_degrees(*key.rotation) : *key.orientation;
}

Quat blend_turn(const Neighbours& near, double time, Interpolation interpolation) {
    if (!near.to)
        return orientation_of(*near.from);
    if (near.from->rotation && near.to->rotation)
        return from_degrees(blend(near, time, interpolation, [](const TrackKey& key) { return key.rotation; }));
    // Blended as rotation vectors from the key behind.
    const Quat start = orientation_of(*near.from);
    const auto turn = [&](const TrackKey& key) {
        return std::optional{to_rotation_vector(orientation_of(key) * conjugate(start))};
    };
    return normalize(from_rotation_vector(blend(near, time, interpolation, turn)) * start);
}

/// How far `key` is from the straight way between two others, as a multiple of what is allowed.
double deviation(const TrackKey& a, const TrackKey& key, const TrackKey& b, double distance, double angle) {
    const double u = (key.time - a.time) / (b.time - a.time);
    const Quat turn = slerp(*a.orientation, *b.orientation, u) * conjugate(*key.orientation);
    return std::max(length(mix(*a.position, *b.position, u) - *key.position) / distance,
                    length(to_rotation_vector(turn)) / angle);
}

} // namespace

TrackChannels::TrackChannels(const Track& track) {
    for (std::uint32_t index = 0; index < track.keys.size(); ++index) {
        const TrackKey& key = track.keys[index];
        if (key.position)
            position.push_back(index);
        if (key.rotation || key.orientation)
            turn.push_back(index);
        if (key.scale)
            scale.push_back(index);
    }
}

TrackSample sample(const Track& track, double time) {
    return sample(track, TrackChannels{track}, time);
}

TrackSample sample(const Track& track, const TrackChannels& channels, double time) {
    TrackSample result;
    const Interpolation how = track.interpolation;
    if (const auto near = neighbours(track, time, channels.position); near.from)
        result.position = blend(near, time, how, [](const TrackKey& key) { return key.position; });
    if (const auto near = neighbours(track, time, channels.turn); near.from)
        result.orientation = blend_turn(near, time, how);
    if (const auto near = neighbours(track, time, channels.scale); near.from)
        result.scale = blend(near, time, how, [](const TrackKey& key) { return std::optional{Vec3{*key.scale}}; }).x;
    return result;
}

Playhead first_playhead(const Track& track) {
    const double end = track.keys.back().time;
    const bool from_the_end = track.speed < 0 && track.start == 0;
    return {.time = from_the_end ? end : std::min(track.start, end),
            .to = end,
            .speed = track.speed,
            .playing = track.playing,
            .loop = track.loop};
}

std::vector<TrackKey> simplified(const std::vector<TrackKey>& keys, double distance, double angle) {
    // Looking back no further than this keeps the work linear.
    constexpr std::size_t longest_gap = 120;
    std::vector<TrackKey> kept;
    for (std::size_t last = 0, next = 0; next < keys.size(); ++next) {
        bool needed = next == 0 || next + 1 == keys.size() || next - last >= longest_gap;
        for (std::size_t k = last + 1; k <= next && !needed; ++k)
            needed = deviation(keys[last], keys[k], keys[next + 1], distance, angle) > 1;
        if (needed)
            kept.push_back(keys[last = next]);
    }
    return kept;
}

} // namespace carom::inline scenes
