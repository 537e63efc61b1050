#include "collision/solid/contact/sounding.h"

namespace carom::solids {
namespace {

constexpr int soundings = 7;

/// Projected gradient descent on the distance from `host`, over the points of `guest`.
ContactPoint deepest_point(const PlacedModel& guest, const PlacedModel& host, Vec3 point, double stride) {
    ContactPoint best{.separation = infinity};
    Vec3 inward{0};
    for (int sounding = 0; sounding < soundings; ++sounding) {
        const Model::Depth own = guest.rough_depth(point);
        point -= std::max(own.distance, 0.0) * own.outward;
        const Model::Depth depth = host.rough_depth(point);
        const bool deeper = depth.distance < best.separation;
        if (deeper) {
            inward = -depth.outward;
            // Where an edge passes under another, the host's normal is that of one face, and only its own is square to
            // it.
            best = {point, own.distance > 0 && dot(own.outward, inward) > 0.5 ? own.outward : inward, depth.distance};
        }
        stride *= deeper ? 1.6 : 0.3;
        point = best.point + stride * inward;
    }
    return best;
}

} // namespace

ContactPoint sound_overlap(const PlacedModel& a, const PlacedModel& b, const Vec3& start, double stride) {
    const ContactPoint first = deepest_point(a, b, start, stride), second = deepest_point(b, a, start, stride);
    return first.separation <= second.separation ? first : second.reversed();
}

} // namespace carom::solids
