#include "collision/solid/contact/sounding.h"

#include <algorithm>

namespace carom::solids {
namespace {

constexpr int strides = 7; ///< Of one descent.
/// Of the crossings that known overlaps do not explain, so many are looked behind, and so many followed to the bottom.
constexpr int most_probes = 5, most_soundings = 2;

/// Projected gradient descent on the distance from `host`, over the points of `guest`.
ContactPoint deepest_point(const PlacedModel& guest, const PlacedModel& host, Vec3 point, double stride) {
    ContactPoint best{.separation = infinity};
    Vec3 inward{0};
    for (int count = 0; count < strides; ++count) {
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

ContactPoint sound_overlap(const PlacedModel& a, const PlacedModel& b, const Vec3& start, double stride) {
    const ContactPoint first = deepest_point(a, b, start, stride), second = deepest_point(b, a, start, stride);
    return first.separation <= second.separation ? first : second.reversed();
}

/// Adds a sounding if it tells of more than the known contacts, for all its roughness.
bool add_if_new(const ContactPoint& sounding, double tolerance, std::vector<ContactPoint>& contacts) {
    const double doubt = 0.25 * (tolerance - sounding.separation);
    const bool known = std::ranges::any_of(contacts, [&](const ContactPoint& contact) {
        return dot(contact.normal, sounding.normal) > 0.5 && contact.separation < sounding.separation + doubt;
    });
    if (!known)
        contacts.push_back(sounding);
    return !known;
}

std::optional<Vec3> point_behind(const PlacedModel& a, const PlacedModel& b, const Crossing& crossing, double depth) {
    const auto& [first, second] = crossing.normals;
    for (const double share : {0.6, 0.2})
        if (const Vec3 point = crossing.point - share * depth / (1.001 + dot(first, second)) * (first + second);
            a.contains(point) && b.contains(point))
            return point;
    return std::nullopt;
}

/// Whether a point lies about level with some known overlap.
bool is_in_layer(const Vec3& point, std::span<const ContactPoint> contacts, double depth) {
    return std::ranges::any_of(contacts, [&](const ContactPoint& contact) {
        return contact.separation <= 1e-4 * depth &&
               std::abs(dot(point - contact.point, contact.normal)) < 0.2 * depth - contact.separation;
    });
}

} // namespace

const Crossing* add_deep_overlaps(const PlacedModel& a, const PlacedModel& b, std::span<const Crossing> crossings,
                                  double depth, std::vector<ContactPoint>& contacts) {
    if (crossings.empty())
        return nullptr;
    const Crossing* unsounded = nullptr;
    // The square of each one's distance from what has been seen to, less that of an overlap's likely radius.
    std::vector<double> room(crossings.size(), infinity);
    const auto cover = [&](const Vec3& point, double square) {
        for (std::size_t k = 0; k < crossings.size(); ++k)
            room[k] = std::min(room[k], length_squared(crossings[k].point - point) - square);
    };
    const double size = std::min(a.half_thickness(), b.half_thickness());
    for (const ContactPoint& contact : contacts)
        if (contact.separation <= 1e-4 * depth)
            cover(contact.point, -contact.separation * size);
    const auto priority = [&](std::size_t k) { return std::pair{room[k] > 0 && !crossings[k].slight, room[k]}; };
    for (int probes = 0, soundings = 0; probes < most_probes && soundings < most_soundings; ++probes) {
        std::size_t next = 0;
        for (std::size_t k = 1; k < crossings.size(); ++k)
            next = priority(k) > priority(next) ? k : next;
        if (room[next] <= 0)
            break;
        const Crossing& crossing = crossings[next];
        cover(crossing.point, depth * depth);
        const auto start = point_behind(a, b, crossing, depth);
        if (!start) {
            const bool steep = !crossing.slight && dot(crossing.normals[0], crossing.normals[1]) > -0.8;
            if (!unsounded && steep && !is_in_layer(crossing.point, contacts, depth))
                unsounded = &crossing;
            continue;
        }
        ++soundings;
        const ContactPoint deep = sound_overlap(a, b, *start, depth);
        if (deep.separation < -0.5 * depth && add_if_new(deep, a.tolerance() + b.tolerance(), contacts))
            cover(deep.point, -deep.separation * size);
    }
    return unsounded;
}

bool add_dent(const PlacedModel& a, const PlacedModel& b, const Crossing& crossing, double depth,
              std::vector<ContactPoint>& contacts) {
    ContactPoint dent = sound_overlap(a, b, crossing.point, depth);
    dent.separation = std::min(dent.separation, 0.0);
    // What pierces a wall goes as deep as the wall's middle.
    if (-dent.separation >= std::min(3 * depth, 0.5 * std::max(a.half_thickness(), b.half_thickness())))
        return false;
    add_if_new(dent, a.tolerance() + b.tolerance(), contacts);
    return true;
}

} // namespace carom::solids
