#include "physics/constraints/contact_law.h"

#include "collision/base/random.h"
#include "collision/shapes/primitive_pairs.h"

namespace carom::physics {

namespace {

void find_on_flat_ball(const ShapeTable& shapes, const Traits& ball, const Kinetics& at_ball, const Placed& other,
                       const Vec3& centre, double margin, std::vector<Contact>& out) {
    const double distance = length(centre - at_ball.centre);
    const Plane tangent(distance > 0 ? centre - at_ball.centre : Vec3{0, 1, 0});
    shapes.contacts({tangent, {centre - tangent.normal() * (distance - ball.reach)}}, other, margin, out);
}

void find_in_space(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b,
                   const Kinetics& at_b, double margin, std::vector<Contact>& out, const Vec3& hint) {
    if (!a.round() || !b.round()) {
        if (is_flat_under(a, b))
            return find_on_flat_ball(shapes, a, at_a, b.placed(at_b), at_b.centre, margin, out);
        const std::size_t first = out.size();
        if (is_flat_under(b, a))
            find_on_flat_ball(shapes, b, at_b, a.placed(at_a), at_a.centre, margin, out);
        // Ties go to the first shape, so that is chosen by slot: indices depend on where all the other bodies are.
        else if (a.slot < b.slot)
            return shapes.contacts(a.placed(at_a), b.placed(at_b), margin, hint, out);
        else
            shapes.contacts(b.placed(at_b), a.placed(at_a), margin, -hint, out);
        for (Contact& contact : std::span{out}.subspan(first))
            contact.normal = -contact.normal;
        return;
    }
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

} // namespace

bool apply_rule(const WorldState& state, const Traits& a, const Traits& b, Material& material) {
    const auto found = state.pair_rules.find(pair_key(a.slot, b.slot));
    if (found == state.pair_rules.end())
        return true;
    material = overridden(material, found->second.material);
    return found->second.parting_joints == 0;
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
    // What cannot rebound loses nothing by resting, so there the solver's own error must not pass for an impact.
    const double error = restitution == 0 ? tolerance::shut : tolerance::noise;
    return std::min(brief, std::sqrt(2 * press * tolerance::rebound * size)) + error * size / step;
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

bool idle_contact(const WorldState& state, const IndexPair& pair, const Kinetics& at_a, const Kinetics& at_b,
                  const Contact& contact, double restitution) {
    const auto [a, b] = pair;
    const Traits &first = state.traits[a], &second = state.traits[b];
    const double size = pair_size(first, second);
    if (restitution == 0 || !first.dynamic() || !second.dynamic() || may_interlock(first, second) ||
        contact.separation < -tolerance::touch * size || is_jointed(first) || is_jointed(second) ||
        (length(at_a.velocity) + length(at_b.velocity)) * state.settings.step > tolerance::shut * size)
        return false;
    const Vec3 pull_a = state.free_acceleration(a), pull_b = state.free_acceleration(b);
    const Vec3 observed{state.status[a].acceleration - state.status[b].acceleration};
    const double along = std::max(
        {std::abs(dot(pull_a, contact.normal)), std::abs(dot(pull_b, contact.normal)), dot(observed, contact.normal)});
    return along <= tolerance::shut * (length(pull_a) + length(pull_b));
}

void find_contacts(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b,
                   const Kinetics& at_b, double margin, std::vector<Contact>& out, const Vec3& hint) {
    const std::size_t first = out.size();
    find_in_space(shapes, a, at_a, b, at_b, margin, out, hint);
    if (a.flat == Flat::no)
        return;
    // Faces that lie against each other in depth can never be pressed together.
    constexpr double least_slant = 1e-3;
    std::size_t kept = first;
    for (const Contact& contact : std::span{out}.subspan(first)) {
        const Vec3 normal = along_plane(contact.normal, a.flat);
        if (const double slant = length(normal); slant > least_slant)
            out[kept++] = {contact.point, normal / slant, contact.separation / slant};
    }
    out.resize(kept);
}

} // namespace carom::physics
