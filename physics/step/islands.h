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
    /// Of one body at first, then of the piece of an island that lies in one chunk, and at a root of the whole island.
    struct Tally {
        std::uint32_t bodies = 1, weight = 0, were_bulk = 0;
        float least = 0, most = 0; ///< Inverse masses.
        bool bonded = false, caught = false, jointed = false;
        bool large = false;
        std::int32_t island = -1; ///< In `exact`.

        void add(const Tally& other);
    };

    void join(const Stage& stage, const Bond& bond);
    void join_pieces(const Stage& stage, Bond bond);
    void merge_crossing(std::size_t chunk);
    void decide(const Stage& stage);
    void list_exact_links(const Stage& stage);

    std::vector<Index> parent_;
    std::vector<Tally> tallies_;
    std::vector<std::vector<Bond>> crossing_; ///< For each chunk, its bonds to dynamic bodies of other chunks.
    std::vector<std::vector<Index>> pieces_;  ///< For each chunk, the first body of each piece.
    std::vector<Index> roots_;
};

} // namespace carom
