#include "app/report/storyboard.h"

#include "collision/interference/explosion.h"

#include <algorithm>
#include <set>

namespace carom::inline report {
namespace {

constexpr double seconds_per_pull = 1.2, longest_repetition = 3, keys_per_pull = 30;

/// `first` is the explosion's number for the stage's first step. The poses are moved on.
Clip clip_of(std::span<const DisassemblyStep> steps, const Explosion& explosion, std::size_t first,
             std::span<const Aabb> boxes, std::vector<Pose>& poses) {
    const double pace = std::min(seconds_per_pull, longest_repetition / static_cast<double>(steps.size()));
    Clip clip;
    for (std::size_t k = 0; k < steps.size(); ++k) {
        std::set<int> moving{steps[k].move.begin(), steps[k].move.end()};
        for (const PathLeg& leg : steps[k].path)
            moving.insert(leg.parts.begin(), leg.parts.end());
        std::vector<Pose> start;
        for (const int part : moving) {
            clip.tracks.push_back({part});
            start.push_back(poses[part]);
        }
        const std::span<PartTrack> tracks = std::span{clip.tracks}.last(moving.size());
        const double duration = explosion.duration(first + k);
        const int intervals = steps[k].path.empty() ? 1 : static_cast<int>(keys_per_pull * duration);
        for (int key = 0; key <= intervals; ++key) {
            const double share = key / static_cast<double>(intervals);
            for (std::size_t index = 0; index < tracks.size(); ++index)
                poses[tracks[index].part] = start[index];
            explosion.advance(poses, first + k, share);
            for (PartTrack& track : tracks)
                track.keys.push_back({clip.duration + share * pace * duration,
                                      poses[track.part].to_world(boxes[track.part].centre()),
                                      poses[track.part].orientation});
        }
        clip.duration += pace * duration;
    }
    return clip;
}

} // namespace

Storyboard::Storyboard(const Instructions& instructions, Layout layout) {
    std::vector<Part> corners; // All that an explosion asks of the parts.
    for (const Part& part : instructions.report().loaded.parts) {
        const Aabb& box = boxes.emplace_back(part.mesh.bounds());
        corners.push_back({.mesh = {{box.min, box.max}}});
    }
    std::vector<Pose> poses(boxes.size());
    if (layout == Layout::spread) {
        const Explosion whole{corners, instructions.report().analysis.sequence};
        for (const Stage& stage : instructions.stages())
            clips.push_back(clip_of(instructions.steps(stage), whole, stage.first, boxes, poses));
        return;
    }
    for (const Stage& stage : instructions.stages()) {
        const std::span<const DisassemblyStep> steps = instructions.steps(stage);
        std::vector<Pose> pulled = poses;
        Clip& clip = clips.emplace_back(clip_of(steps, Explosion{corners, steps}, 0, boxes, pulled));
        follow(steps[0].path, poses);
        for (const PartTrack& track : clip.tracks)
            if (!steps[0].path.empty())
                clip.shifted.emplace_back(track.part, poses[track.part]);
    }
}

Pose Storyboard::pose_at(const PartTrack& track, double time) const {
    const auto after =
        std::ranges::upper_bound(track.keys.begin() + 1, track.keys.end() - 1, time, {}, &PartTrack::Key::time);
    const PartTrack::Key &from = after[-1], &to = *after;
    const double share = std::clamp((time - from.time) / (to.time - from.time), 0.0, 1.0);
    const Quat orientation = slerp(from.orientation, to.orientation, share);
    return {mix(from.centre, to.centre, share) - orientation * boxes[track.part].centre(), orientation};
}

} // namespace carom::inline report
