#pragma once

#include "collision/shapes/box_box.h"
#include "physics/motion/step_context.h"

namespace carom::physics {

/// Finds what find_contacts() would for pairs of boxes. Each test takes along the next few such pairs of the list,
/// which costs next to nothing, in case they are wanted too.
class BoxLookahead {
public:
    BoxLookahead(const StepContext& context, std::span<const IndexPair> pairs);

    bool serves(const IndexPair& pair) const {
        return standard_ && context_.balls[pair.a].box && context_.balls[pair.b].box;
    }
    /// `pair` must be an element of the list, and none before those that were asked for earlier.
    void find_contacts(const IndexPair& pair, double margin, std::vector<Contact>& out);

private:
    bool swapped(const IndexPair& pair) const;
    void take_from(const IndexPair& first);

    const StepContext& context_;
    std::span<const IndexPair> pairs_;
    bool standard_;
    std::array<const IndexPair*, boxes::lanes> taken_{};
    BoxPairs tests_;
};

} // namespace carom::physics
