#pragma once

#include "physics/solver/island.h"
#include "physics/step/stage.h"

namespace carom {

/// Joins bonded bodies into islands, and gives each island to one of the two solvers.
class Islands {
public:
    void resize(const Stage& stage);
    /// Follows the bonds that stay within one chunk. Chunks may run at once.
    void join_within(const Stage& stage, std::size_t chunk);
    /// Follows the other bonds and the joints, and then sets the bodies' roles and the lists below.
    void assign(Stage& stage);

    /// A body that stands for the whole island.
    Index root(Index body) {
        while (parent_[body] != body)
            body = parent_[body] = parent_[parent_[body]];
        return body;
    }

    std::vector<Island> exact;
    std::vector<std::uint8_t> wide; ///< For each body, whether the wide solver moves it.
    std::vector<std::uint32_t> wide_joints;
    bool any_wide = false;

private:
    /// Of one body at first, and then, at a root, of its island.
    struct Tally {
        std::uint32_t bodies = 0, weight = 0, were_bulk = 0;
        bool bonded = false, caught = false, jointed = false, uneven = false;
        bool large = false;
        std::int32_t island = -1; ///< In `exact`.
    };

    void join(const Stage& stage, const Bond& bond);
    void merge_crossing(std::size_t chunk);
    void decide(const Stage& stage);
    void list_exact_links(const Stage& stage);

    std::vector<Index> parent_;
    std::vector<Tally> tallies_;
    std::vector<std::vector<Bond>> crossing_; ///< For each chunk, its bonds to dynamic bodies of other chunks.
    std::vector<Index> roots_;
};

} // namespace carom
