#include "scenes/live/playhead.h"

#include "scenes/document/references.h"

namespace carom::inline scenes {
namespace {

/// s. A sum of steps may miss the end by a rounding error.
constexpr double end_tolerance = 1e-9;

double beginning(const Playhead& playhead) {
    return playhead.speed < 0 ? playhead.to : playhead.from;
}

double ending(const Playhead& playhead) {
    return playhead.speed < 0 ? playhead.from : playhead.to;
}

} // namespace

bool advance(Playhead& playhead, double duration) {
    const double span = playhead.to - playhead.from, direction = playhead.speed < 0 ? -1 : 1;
    playhead.time += playhead.speed * duration;
    const double beyond = (playhead.time - ending(playhead)) * direction;
    if (beyond < -end_tolerance || playhead.speed == 0)
        return false;
    if (playhead.loop == Loop::none || span <= 0) {
        playhead.time = ending(playhead);
        playhead.playing = false;
        return false;
    }
    if (beyond <= end_tolerance) {
        playhead.time = ending(playhead);
        return false;
    }
    if (playhead.loop == Loop::bounce && std::fmod(beyond, 2 * span) < span)
        playhead.speed = -playhead.speed;
    playhead.time = beginning(playhead) + std::copysign(std::fmod(beyond, span), playhead.speed);
    return playhead.loop == Loop::repeat;
}

bool control(Playhead& playhead, const Track& track, const ControlTrack& command) {
    const double before = playhead.time, end = track.keys.back().time;
    playhead.speed = command.speed.value_or(playhead.speed);
    playhead.loop = command.loop.value_or(playhead.loop);
    if (command.range) {
        const TrackRange* range = find_named(track.ranges, *command.range);
        playhead.from = range ? range->from : 0;
        playhead.to = range ? range->to : end;
        playhead.time = beginning(playhead);
    }
    if (command.time) {
        if (*command.time < playhead.from || *command.time > playhead.to) {
            playhead.from = 0;
            playhead.to = end;
        }
        playhead.time = std::clamp(*command.time, playhead.from, playhead.to);
    }
    playhead.playing = command.playing.value_or(playhead.playing);
    if (command.playing.value_or(false) && !command.time && playhead.time == ending(playhead))
        playhead.time = beginning(playhead);
    return playhead.time != before || command.time || command.range;
}

Playhead revised(Playhead playhead, const Track& before, const Track& after) {
    const double end = after.keys.back().time;
    if (playhead.to >= before.keys.back().time || playhead.to > end) {
        playhead.from = 0;
        playhead.to = end;
    }
    playhead.time = std::clamp(playhead.time, playhead.from, playhead.to);
    if (after.speed != before.speed)
        playhead.speed = after.speed;
    if (after.loop != before.loop)
        playhead.loop = after.loop;
    if (after.playing != before.playing)
        playhead.playing = after.playing;
    return playhead;
}

} // namespace carom::inline scenes
