#include "collision/solid/contact/hulls.h"

#include <algorithm>

namespace carom::solids {
namespace {

constexpr int most_gjk_iterations = 12;

/// Going through larger outlines costs more than it saves.
bool are_small(const PlacedModel& a, const PlacedModel& b) {
    const bool flat = a.tolerance() + b.tolerance() == 0; // The trees then fit closely, and need no descents.
    return a.model.outline.points().size() + b.model.outline.points().size() <= (flat ? 200 : 3000);
}

} // namespace

Vec3 support(const PlacedModel& body, const Vec3& direction) {
    return body.frame.point(body.model.outline.farthest(body.frame.own_direction(direction)));
}

bool parts_hulls(const PlacedModel& a, const PlacedModel& b, const ContactPoint& contact) {
    return contact.is_minimum() && !contact.extended && are_small(a, b) &&
           dot(support(b, -contact.normal) - support(a, contact.normal), contact.normal) >
               contact.separation - 1e-3 * (a.tolerance() + b.tolerance()) - 1e-9 * b.reach();
}

// Gilbert, Johnson and Keerthi's method on the differences of the hulls' points. Every direction that it tries gives a
// true bound, so it needs no care for degenerate cases.
double hull_gap(const PlacedModel& a, const PlacedModel& b, double enough) {
    if (!are_small(a, b))
        return 0;
    const double pad = 2 * (a.tolerance() + b.tolerance());
    Vec3 nearest = b.centre() - a.centre();
    Triangle simplex{};
    double gap = 0;
    for (int iteration = 0; iteration < most_gjk_iterations && length(nearest) > pad && gap <= enough; ++iteration) {
        const Vec3 corner = support(b, -nearest) - support(a, nearest);
        gap = std::max(gap, dot(corner, normalize(nearest)) - pad);
        if (iteration == 0) {
            simplex.fill(nearest = corner);
            continue;
        }
        const Triangle old = simplex;
        const double before = length_squared(nearest);
        for (std::size_t k = 0; k < 3; ++k) {
            Triangle face = old;
            face[k] = corner;
            const Vec3 point = iteration == 1 ? glm::mix(old[0], corner, closest_on_segment(old[0], corner, Vec3{0}))
                                              : closest_on_triangle(face, Vec3{0}).point;
            if (length_squared(point) < length_squared(nearest)) {
                nearest = point;
                simplex = face;
            }
        }
        if (!(length_squared(nearest) < 0.999 * before))
            break;
    }
    return gap;
}

} // namespace carom::solids
