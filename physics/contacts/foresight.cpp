#include "physics/contacts/foresight.h"

#include "physics/constraints/contact_law.h"

namespace carom::physics {

void foresee_contact(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b,
                     const Kinetics& at_b, double duration, std::vector<Contact>& contacts) {
    constexpr double least_depth = 0.05; // Of the pair's size.
    double held = 0, gap = infinity;
    for (const Contact& contact : contacts) {
        held = std::max(held, -contact.separation - duration * opening_speed(at_a, at_b, contact));
        gap = std::min(gap, contact.separation);
    }
    const Vec3 push = held * contacts[0].normal;
    const Quat turn_a = from_rotation_vector(duration * at_a.spin), turn_b = from_rotation_vector(duration * at_b.spin);
    const Kinetics end_a{.centre = at_a.centre + duration * at_a.velocity, .orientation = turn_a * at_a.orientation},
        end_b{.centre = at_b.centre + duration * at_b.velocity + push, .orientation = turn_b * at_b.orientation};
    const auto sunk = shapes.nearest(a.placed(end_a), b.placed(end_b), -least_depth * pair_size(a, b));
    if (!sunk)
        return;
    Contact contact{0.5 * (at_a.centre + conjugate(turn_a) * (sunk->point - end_a.centre) + at_b.centre +
                           conjugate(turn_b) * (sunk->point - end_b.centre)),
                    sunk->normal};
    // Its gap is the one that their present speeds would turn into that depth.
    const double closing = -duration * opening_speed(at_a, at_b, contact) - dot(push, contact.normal);
    contact.separation = std::max({sunk->separation + closing, gap, 0.0});
    contacts.push_back(contact);
}

} // namespace carom::physics
