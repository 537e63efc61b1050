#include "physics/contact/contact_law.h"

#include "collision/base/random.h"
#include "collision/shapes/primitive_tests.h"

namespace carom {

std::optional<Material> ruled_material(const WorldState& state, const Traits& a, const Traits& b, Material material) {
    const auto found = state.pair_rules.find(ordered(a.slot, b.slot));
    if (found == state.pair_rules.end())
        return material;
    const PairRule& rule = found->second;
    if (rule.parting_joints > 0)
        return std::nullopt;
    return overridden(material, rule.material);
}

double pressing(const WorldState& state, Index a, Index b, const Vec3& normal) {
    const auto anchored = [&](Index i) { return !state.traits[i].dynamic() || state.status[i].supported; };
    const auto pull = [&](Index i) { return state.traits[i].dynamic() ? dot(state.free_acceleration(i), normal) : 0; };
    const double observed = dot(Vec3{state.status[a].acceleration - state.status[b].acceleration}, normal);
    return std::max({0.0, observed, pull(a) - pull(b), anchored(b) ? pull(a) : 0, anchored(a) ? -pull(b) : 0});
}

double rest_speed(const WorldState& state, Index a, Index b, const Vec3& normal, double restitution) {
    // A rebound at w lasts 2 w / p under the pressing p, and its whole series 2 w / (p (1 - e)). It rises w^2 / 2 p.
    const double press = pressing(state, a, b, normal), step = state.settings.step;
    const double size = pair_size(state.traits[a], state.traits[b]);
    const double brief = press * step * std::max(0.5 * (1 - restitution), 0.0025);
    return std::min(brief, std::sqrt(2 * press * tolerance::rebound * size)) + tolerance::noise * size / step;
}

bool solver_holds(const WorldState& state, Index a, Index b, const Contact& contact, double opening, double restitution,
                  bool loaded) {
    const double touch = tolerance::touch * pair_size(state.traits[a], state.traits[b]);
    if (contact.separation > touch && !loaded)
        return false;
    if (deeply_overlapped(state.traits[a], state.traits[b], contact.separation))
        return !parting_unaided(state.traits[a], state.traits[b], contact.separation, opening);
    const double rest = rest_speed(state, a, b, contact.normal, loaded ? 0 : restitution);
    return opening >= -rest && (opening <= rest || loaded ||
                                (contact.separation < -touch &&
                                 !parting_unaided(state.traits[a], state.traits[b], contact.separation, opening)));
}

void find_contacts(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b,
                   const Kinetics& at_b, double margin, std::vector<Contact>& out) {
    if (!a.round() || !b.round())
        return shapes.contacts(a.placed(at_a), b.placed(at_b), margin, out);
    Contact contact = sphere_contact(at_a.centre, a.radius, at_b.centre, b.radius);
    if (contact.separation > margin)
        return;
    if (at_a.centre == at_b.centre) {
        const auto own = [](const Traits& body) { return Random{body.slot}.direction(); };
        const Vec3 parting = at_b.velocity - at_a.velocity;
        contact.normal = normalize(length_squared(parting) > 0 ? parting : own(b) - own(a));
        contact.point = at_a.centre;
    }
    out.push_back(contact);
}

} // namespace carom
