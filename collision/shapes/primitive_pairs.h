#pragma once

#include <carom/shape_table.h>

namespace carom {

/// Enters the exact tests among spheres, boxes and planes.
void add_primitive_pairs(ShapeTable& table);

/// The one contact of two spheres. Concentric ones get the normal +y.
inline Contact sphere_contact(const Vec3& centre_a, double radius_a, const Vec3& centre_b, double radius_b) {
    const Vec3 offset = centre_b - centre_a;
    const double distance = length(offset), separation = distance - radius_a - radius_b;
    const Vec3 normal = distance > 0 ? offset * (1 / distance) : Vec3{0, 1, 0};
    return {centre_a + normal * (radius_a + 0.5 * separation), normal, separation};
}

} // namespace carom
