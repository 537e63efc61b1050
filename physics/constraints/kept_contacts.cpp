#include "physics/constraints/kept_contacts.h"

#include <utility>

namespace carom::physics {
namespace {

/// How two bodies have moved since their contacts were found.
class Since {
public:
    Since(const KeptContacts& kept, const Kinetics& first, const Kinetics& second)
        : kept_(kept), first_(first), second_(second),
          turn_first_(first.orientation * conjugate(kept.first.orientation)),
          turn_second_(second.orientation * conjugate(kept.second.orientation)) {}

    /// The most that any point of the smaller has moved against the larger.
    double drift(double reach_first, double reach_second) const {
        const Quat turn = conjugate(turn_first_) * turn_second_;
        const Vec3 carried =
            (reach_first < reach_second ? turn_second_ : turn_first_) * (kept_.second.position - kept_.first.position);
        return length(second_.centre - first_.centre - carried) +
               2 * length(Vec3{turn.x, turn.y, turn.z}) * std::min(reach_first, reach_second);
    }

    Contact carried(const Contact& contact) const {
        const Vec3 half = 0.5 * contact.separation * contact.normal;
        const Vec3 on_first = first_.centre + turn_first_ * (contact.point - half - kept_.first.position),
                   on_second = second_.centre + turn_second_ * (contact.point + half - kept_.second.position);
        const Vec3 normal = normalize(turn_first_ * contact.normal + turn_second_ * contact.normal);
        return {0.5 * (on_first + on_second), normal, dot(on_second - on_first, normal)};
    }

private:
    const KeptContacts& kept_;
    const Kinetics &first_, &second_;
    Quat turn_first_, turn_second_;
};

} // namespace

bool recall_contacts(const StepContext& context, const IndexPair& pair, const Kinetics& at_a, const Kinetics& at_b,
                     const ContactRequest& request, std::vector<Contact>& out) {
    WorldState& state = context.state;
    const Traits &a = state.traits[pair.a], &b = state.traits[pair.b];
    if (!keeps_contacts(a, b)) {
        find_contacts(context.shapes, a, at_a, b, at_b, request.margin, out);
        return true;
    }
    const bool in_order = a.slot < b.slot;
    const Traits &first = in_order ? a : b, &second = in_order ? b : a;
    const Kinetics &at_first = in_order ? at_a : at_b, &at_second = in_order ? at_b : at_a;
    KeptContacts& kept = state.memory[pair_key(a.slot, b.slot)];
    if (std::exchange(kept.step, state.steps) != state.steps &&
        (state.status[pair.a].edited || state.status[pair.b].edited))
        kept.margin = -1;

    const Since since(kept, at_first, at_second);
    const double drift = since.drift(first.reach, second.reach);
    // However they have moved, nothing has come nearer by more than that.
    const bool apart =
        request.margin + drift <= kept.margin && std::ranges::all_of(kept.contacts, [&](const Contact& contact) {
            return contact.separation > request.margin + drift;
        });
    if (apart)
        return false;
    // Surfaces that fit all over have more contacts than a test gives. Another choice of them each time would never let
    // the two come to rest.
    const double settling = kept.contacts.size() >= solids::most_points ? 3 * tolerance::slop * pair_size(a, b) : 0;
    const double nested = is_close_fit(kept.contacts.size()) ? request.nested_drift : 0;
    const double allowed = std::max({request.drift, nested, settling}), wanted = request.margin + request.spare;
    const bool stale = drift > allowed || request.margin > kept.margin;
    if (stale) {
        kept.first = {at_first.centre, at_first.orientation};
        kept.second = {at_second.centre, at_second.orientation};
        kept.margin = std::max(request.travel > allowed ? request.margin : wanted, tolerance::slack * pair_size(a, b));
        kept.contacts.clear();
        find_contacts(context.shapes, first, at_first, second, at_second, kept.margin, kept.contacts);
    }
    for (const Contact& known : kept.contacts)
        if (const Contact contact = stale ? known : since.carried(known); contact.separation <= wanted)
            out.push_back({contact.point, in_order ? contact.normal : -contact.normal, contact.separation});
    return stale;
}

} // namespace carom::physics
