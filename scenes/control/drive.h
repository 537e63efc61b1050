#pragma once

#include "scenes/live/live_scene.h"

namespace carom::inline scenes {

/// What tracks, bindings and the hand ask of one body in one tick.
struct Demand {
    std::optional<Vec3> position; ///< To be reached by the end of the tick.
    std::optional<Quat> orientation;
    std::optional<Vec3> velocity; ///< For want of a position.
    std::optional<Vec3> spin;     ///< For want of an orientation.
};

using Demands = std::map<BodyId, Demand>;

/// What a playing track does in one tick.
struct TrackStep {
    std::string track;
    Playhead before;
    BodyId body;
    Pose due; ///< Where its body is driven to.
};

/// Sets the forces and velocities that carry the driven bodies through the next `duration` seconds. They are never
/// simply put in place, so the free bodies that they meet feel their true speed.
std::vector<TrackStep> drive_bodies(LiveScene& live, double duration);

/// After the engine's step. A track waits with a body that has stopped short of crushing another. Were it to run on,
/// the body would dash after it once it was free.
void hold_stalled_tracks(LiveScene& live, const std::vector<TrackStep>& steps);

/// The state of a kinematic body after `duration` seconds.
Pose pose_after(const BodyState& state, const Vec3& centre_of_mass, double duration);

/// Cuts a kinematic body's velocity and spin down to what static bodies and the valid area leave it. It slides along
/// what it meets at a slant.
void keep_valid(const LiveScene& live, const LiveBody& body, BodyState& state, double duration);

} // namespace carom::inline scenes
