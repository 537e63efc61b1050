#include "physics/contacts/bedding.h"

#include "collision/mesh/triangle.h"
#include "physics/constraints/contact_law.h"

namespace carom::physics {

bool bed_face(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b, const Kinetics& at_b,
              double margin, std::vector<Contact>& contacts) {
    const bool on_a = a.reach > b.reach;
    const Traits &large = on_a ? a : b, &small = on_a ? b : a;
    if (contacts.empty() || contacts.size() > 2 || small.round() || small.flat != Flat::no ||
        small.shape->kind() >= ShapeKind::first_custom || !(large.round() || large.tests == TestClass::convex) ||
        is_flat_under(large, small))
        return false;
    const Contact nearest = *std::ranges::min_element(contacts, {}, &Contact::separation);
    const Vec3 up = on_a ? nearest.normal : -nearest.normal, foot = nearest.point - 0.5 * nearest.separation * up;
    const Placed ground = large.placed(on_a ? at_a : at_b);
    thread_local std::vector<Contact> corners;
    corners.clear();
    shapes.contacts({Plane(up), {foot}}, small.placed(on_a ? at_b : at_a), margin, corners);
    // The tangent plane may cut another lobe of a concave body that hangs over the side.
    const double give = tolerance::bedding * small.size;
    if (corners.size() <= contacts.size() ||
        std::ranges::min(corners, {}, &Contact::separation).separation < nearest.separation - give)
        return false;

    const Sphere speck(give);
    const auto fall_under = [&](const Vec3& point) {
        const Vec3 on_plane = point - dot(point - foot, up) * up;
        return shapes.nearest(ground, {speck, {on_plane + give * up}})->separation;
    };
    thread_local std::vector<double> falls;
    falls.clear();
    for (const Contact& corner : corners)
        falls.push_back(fall_under(corner.point));
    if (std::ranges::max(falls) <= tolerance::shut * small.size)
        return false;
    // On a cylinder the two touch along a line.
    const Contact from = contacts.front(), to = contacts.back();
    contacts.clear();
    for (std::size_t k = 0; k < corners.size(); ++k) {
        const Contact& corner = corners[k];
        const double share = falls[k] > give ? std::sqrt(give / falls[k]) : 1;
        const double along = from.point == to.point ? 0 : closest_on_segment(from.point, to.point, corner.point);
        const Vec3 point = mix(mix(from.point, to.point, along), corner.point, share);
        const double separation = glm::mix(glm::mix(from.separation, to.separation, along), corner.separation, share);
        // Past an edge the surface falls away faster than on a curve.
        const double excess = share < 1 ? std::max(fall_under(point) - 1.1 * give, 0.0) : 0;
        contacts.push_back({point, nearest.normal, separation + excess});
    }
    // A face that tips off that part is caught by its corners, and lies nearer to its balance the next time.
    for (std::size_t k = 0; k < corners.size(); ++k)
        if (const double excess = falls[k] - give; excess > 0 && corners[k].separation + excess <= margin)
            contacts.push_back({corners[k].point, nearest.normal, corners[k].separation + excess});
    if (std::ranges::min(contacts, {}, &Contact::separation).separation > nearest.separation + 0.1 * give)
        contacts.push_back(nearest);
    return true;
}

} // namespace carom::physics
