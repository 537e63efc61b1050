#pragma once

#include "physics/wide/region.h"

namespace carom {

/// Moves large islands: a warm-started leapfrog of several strides with one Gauss-Seidel pass each, in SIMD batches of
/// floats, and then passes on the displacements that ease overlap without adding speed.
///
/// Space is halved again and again. Each piece's own contacts form a region, as do those across each cut; a cut is
/// solved after its two sides. The sides share no body, so threads can take them without changing any result.
class WideSolver {
public:
    /// Gives a course to each body that `chosen` marks, whose joints are those in `joints`.
    void solve(Stage& stage, std::span<const std::uint8_t> chosen, std::span<const std::uint32_t> joints);

private:
    /// Node 1 is the root and node n has the sides 2n and 2n + 1.
    struct Node {
        Index first = 0, last = 0; ///< Its chunks, in `chunks_`.
        Region region;
        std::array<std::vector<Patch*>, 5> handed_up; ///< A leaf's patches for the cuts above it, by their depth.
        std::vector<Impact> impacts;
        alignas(64) unsigned sides_done = 0; ///< Counts on from pass to pass.
    };

    void divide(const Stage& stage);
    template <class Visit>
    void traverse(const Visit& visit);
    template <class Visit>
    void for_each_chunk(std::size_t node, const Visit& visit) const;
    bool is_leaf(std::size_t node) const { return node >> depth_ != 0; }
    Region::Context context(Stage& stage, std::size_t node);
    void load_bodies(const Stage& stage, Index chunk, bool at_rest);
    void begin(Stage& stage, bool at_rest);
    void run(const Stage& stage, const Pass& pass, const std::optional<Stride>& stride = {});
    void find_weights(Stage& stage);
    void collect(Stage& stage, std::size_t node);
    void set_courses(Stage& stage, Index chunk) const;

    std::span<const std::uint8_t> chosen_;
    std::vector<Index> chunks_;        ///< Those with work for this solver.
    std::vector<std::uint8_t> leaves_; ///< The leaf of each chunk.
    std::vector<Node> nodes_;
    unsigned depth_ = 0;
    float stride_ = 0;
    WideBodies bodies_;
};

} // namespace carom
