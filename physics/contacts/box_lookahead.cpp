#include "physics/contacts/box_lookahead.h"

namespace carom::physics {
namespace {

constexpr std::ptrdiff_t farthest_look = 16; ///< Pairs.

} // namespace

BoxLookahead::BoxLookahead(const StepContext& context, std::span<const IndexPair> pairs)
    : context_(context), pairs_(pairs),
      standard_(context.state.settings.flat == Flat::no &&
                context.shapes.tests(ShapeKind::box, ShapeKind::box).contacts == box_box_contacts) {}

/// Ties go to the first box, so that is chosen by slot.
bool BoxLookahead::swapped(const IndexPair& pair) const {
    return context_.state.traits[pair.a].slot > context_.state.traits[pair.b].slot;
}

void BoxLookahead::take_from(const IndexPair& first) {
    const WorldState& state = context_.state;
    const IndexPair* end = &first + std::min(farthest_look, pairs_.data() + pairs_.size() - &first);
    taken_ = {};
    tests_.clear();
    for (const IndexPair* pair = &first; pair != end && tests_.count() < boxes::lanes; ++pair) {
        if (!serves(*pair))
            continue;
        const std::array ends{pair->a, pair->b, pair->a};
        const Index a = ends[swapped(*pair)], b = ends[1 + swapped(*pair)];
        taken_[tests_.count()] = pair;
        tests_.add(state.traits[a].placed(state.kinetics[a]), state.traits[b].placed(state.kinetics[b]));
    }
}

void BoxLookahead::find_contacts(const IndexPair& pair, double margin, std::vector<Contact>& out) {
    int lane = 0;
    for (int k = 1; k < boxes::lanes; ++k)
        lane += k * static_cast<int>(taken_[k] == &pair);
    if (lane == 0)
        take_from(pair);
    const std::size_t first = out.size();
    tests_.contacts(lane, margin, out);
    const double sign = 1 - 2 * static_cast<int>(swapped(pair));
    for (Contact& contact : std::span{out}.subspan(first))
        contact.normal *= sign;
}

} // namespace carom::physics
