// The points of a rim that lies flat, beyond the four that a test gives.
//
// Those span only 71% of its radius. A load outside them starts to tip the body, which shows the point that must bear
// it. Once that point has levelled the rim again, it is found by testing the pair with a slight tilt towards it.

#include "physics/solvers/direct/island_contacts.h"

#include "physics/constraints/contact_law.h"

namespace carom::physics {
namespace {

constexpr double same_point = 0.01; ///< Of a face's radius.

} // namespace

/// A pair's points among `points`, if they are those of a face that may have a rim and touches all over. Otherwise
/// none.
std::span<const IslandContacts::Point> IslandContacts::level_face(std::span<const Point> points,
                                                                  std::uint32_t k) const {
    const ContactPair& link = pairs_[k];
    const TestClass tests = std::max(traits(link.pair.a).tests, traits(link.pair.b).tests);
    if (tests != TestClass::convex && tests != TestClass::compound)
        return {};
    const std::span<const Point> face = run_of(points, k, &Point::link);
    const auto is_level = [&](const Point& point) {
        return std::abs(point.contact.separation) <= tolerance::touch * size_of(link) &&
               dot(point.contact.normal, face[0].contact.normal) > one_face;
    };
    return face.size() >= 3 && std::ranges::all_of(face, is_level) ? face : std::span<const Point>{};
}

/// Whether a level face tips onto another point of its rim than the one that `end` seems to continue.
bool IslandContacts::tips_elsewhere(const RowSolver& solver, const Point& end, double substep) const {
    const std::span<const Point> face = level_face(std::span{points_}.first(settled_), end.link);
    if (face.empty())
        return false;
    const Point& start = points_[end.match];
    const RowBody &a = solver.bodies[ends_[end.link].a], &b = solver.bodies[ends_[end.link].b];
    const double pace = (length(a.spin) + length(b.spin)) * std::min(length(end.arm_a), length(end.arm_b));
    return std::min(distance(end.arm_a, start.arm_a), distance(end.arm_b, start.arm_b)) >
           2 * substep * pace + same_point * distance(face[0].contact.point, face[1].contact.point);
}

/// If no point that was found continues a loaded one of a level face, adds the face's outermost point in its direction.
void IslandContacts::find_on_rim(std::size_t loaded, Poses poses) {
    constexpr double tilt = 2e-3; // rad
    const Point& point = points_[loaded];
    const ContactPair& link = pairs_[point.link];
    const Traits &a = traits(link.pair.a), &b = traits(link.pair.b);
    const std::span<const Point> face = level_face(found_, point.link);
    if (face.empty() || std::ranges::count(face, static_cast<int>(loaded), &Point::match) > 0)
        return;

    const Kinetics &at_a = poses[ends_[point.link].a], &at_b = poses[ends_[point.link].b];
    const Vec3 normal = face[0].contact.normal;
    Vec3 middle{0};
    for (const Point& other : face)
        middle += other.contact.point / static_cast<double>(face.size());
    const Vec3 last = a.reach <= b.reach ? at_a.centre + point.arm_a : at_b.centre + point.arm_b;
    const Vec3 axis = cross(normal, last - middle);
    const double radius = length(axis), lift = 2 * tilt * radius;
    const double touch = tolerance::touch * size_of(link);
    if (radius < touch)
        return;
    const Quat turn = from_rotation_vector(axis * (tilt / radius));
    Kinetics tilted = at_b;
    tilted.centre = middle + turn * (at_b.centre - middle) + lift * normal;
    tilted.orientation = turn * at_b.orientation;
    const auto lowest = context_->shapes.nearest(a.placed(at_a), b.placed(tilted), lift);
    if (!lowest || distance(lowest->normal, normal) > 2 * tilt)
        return;
    const Vec3 offset = lowest->point - middle, place = lowest->point - normal * dot(offset, normal);
    const double separation = lowest->separation - lift + tilt * dot(cross(normal, offset), axis) / radius;
    if (std::abs(separation) <= touch && std::ranges::none_of(face, [&](const Point& other) {
            return distance(other.contact.point, place) < same_point * radius;
        }))
        found_.insert(std::ranges::upper_bound(found_, point.link, {}, &Point::link),
                      {.link = point.link,
                       .contact = {place, normal, separation},
                       .arm_a = place - at_a.centre,
                       .arm_b = place - at_b.centre,
                       .match = static_cast<int>(loaded)});
}

} // namespace carom::physics
