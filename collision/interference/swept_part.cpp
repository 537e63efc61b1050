#include "collision/interference/swept_part.h"

#include "collision/interference/crossing_walls.h"
#include "collision/interference/deep_point.h"
#include "collision/interference/margins.h"
#include "collision/interference/rubbing.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

double find_core_depth(const SweptPart& part, double tolerance) {
    const Mirror far_ahead{{0, 0, part.box.size().z + 2 * tolerance}};
    const auto reaches = [&](double depth) {
        return find_deep_point(part.leading, far_ahead, Shadow{part.trailing}, depth).has_value();
    };
    if (reaches(tolerance))
        return tolerance;
    for (double depth = tolerance / 2; depth > margin::crack * tolerance; depth /= 2)
        if (reaches(depth))
            return depth / 2;
    return margin::crack * tolerance;
}

} // namespace

Mat3 mirrored(const Mat3& frame) {
    return Mat3{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}} * frame;
}

SweptPart::SweptPart(const PreparedPart& part, const Mat3& frame, double tolerance)
    : trailing(part, frame, tolerance), leading(part, mirrored(frame), tolerance), box(trailing.bounds()) {
    if (trailing.nodes.empty())
        return;
    box.include(Mirror{}(leading.bounds()));
    core_depth = find_core_depth(*this, tolerance);
}

bool may_interfere(const Aabb& moving, const Aabb& fixed, double tolerance) {
    Aabb path = moving.grown(margin::rounding * tolerance);
    path.min.z = moving.min.z;
    path.max.z = infinity;
    return path.overlaps(fixed);
}

double collision_depth(const SweptPart& a, const SweptPart& b) {
    return std::max(a.core_depth, b.core_depth);
}

bool collides(const SweptPart& moving, const SweptPart& fixed, double depth, const Vec3& shift) {
    const auto fixed_is_hit = [&] {
        return find_deep_point(fixed.leading, Mirror{-shift}, Shadow{moving.trailing}, depth).has_value();
    };
    const auto moving_is_hit = [&] {
        return find_deep_point(moving.trailing, Mirror{Mirror{}(shift)}, Shadow{fixed.leading}, depth).has_value();
    };
    // A point of the smaller part is the likelier to lie deep in the shadow of the other.
    const Vec3 moving_size = moving.box.size(), fixed_size = fixed.box.size();
    const bool hit = moving_size.x * moving_size.y < fixed_size.x * fixed_size.y ? moving_is_hit() || fixed_is_hit()
                                                                                 : fixed_is_hit() || moving_is_hit();
    return hit || walls_will_cross(moving, fixed, depth, shift);
}

Interference interference_of(const SweptPart& moving, const SweptPart& fixed, double tolerance) {
    if (collides(moving, fixed, collision_depth(moving, fixed)))
        return Interference::collision;
    const Mirror under_way{{0, 0, -margin::free_travel * tolerance}};
    const bool rubs = near_shadow(fixed.leading, under_way, moving.trailing, margin::rounding * tolerance);
    return rubs ? Interference::contact : Interference::free;
}

} // namespace carom::inline interference
