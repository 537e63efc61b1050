#pragma once

#include "collision/interference/blocking_graph.h"
#include "collision/planning/feelers.h"
#include "collision/planning/pivots.h"

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace carom::planning {

/// Mixes a number into a key, rounded to a whole multiple of `step`.
std::uint64_t keyed(std::uint64_t key, double value, double step);
/// The same for a pose, whose turn counts by how far it moves a point at `radius`.
std::uint64_t keyed(std::uint64_t key, const Pose& pose, double radius, double step);

/// The pieces of one assembly, and all that the searches have learnt about pairs of them. For one thread.
class PairBook {
public:
    PairBook(std::span<const Part> parts, const AssemblyAnalysis& analysis);

    double tolerance() const { return tolerance_; }
    const Piece& piece(const Unit& unit);

    /// Whether they stand as they were modelled, in a clash or in a fit that looks pressed or screwed but was not
    /// declared. Only a modelled thread lets such pieces move.
    bool held(const Placed& a, const Placed& b) const;
    /// Whether either has a thread where they meet.
    bool threaded(const Piece& a, const Piece& b, Effort& effort);
    const Allowance& allowance(const Piece& a, const Piece& b, Effort& effort);
    const std::vector<Pivot>& pivots(const Piece& owner, const Piece& mate, Effort& effort);

    /// An estimate of how many times over `motion` can be made, as Feelers::travel gives it. Infinite if nothing is in
    /// the way.
    double travel(const Placed& moving, const Placed& fixed, const PathLeg& motion, double least, Effort& effort);
    /// Proves that it can be made so many times over; without end, if that is infinite. If it cannot, `travel` will no
    /// longer say so.
    bool prove(const Placed& moving, const Placed& fixed, const PathLeg& motion, double times, Effort& effort);

private:
    using PieceKey = std::pair<const Piece*, const Piece*>;
    struct Travel {
        double times;
        bool exact; ///< Otherwise it may be less.
    };

    std::uint64_t key_of(const Placed& moving, const Placed& fixed, const PathLeg& motion) const;
    double listed_depth(const Piece& a, const Piece& b, bool excused_too) const;
    bool held_as_modelled(const Piece& a, const Piece& b) const;
    Allowance allowance_along(const Piece& a, const Piece& b, const PathLeg& motion, Effort& effort);
    Feelers& feelers(const Piece& piece, const Allowance& allowance, Effort& effort);
    double estimate(const Placed& moving, const Placed& fixed, const PathLeg& motion, double least, Effort& effort);

    std::span<const Part> parts_;
    double tolerance_;
    std::vector<std::vector<Overlap>> overlaps_; ///< Of each part.
    std::vector<Fastening> suggested_;
    std::map<Unit, Piece> pieces_;
    std::map<PieceKey, Allowance> allowances_;
    std::map<PieceKey, std::vector<Pivot>> pivots_;
    std::map<std::pair<const Piece*, double>, Feelers> feelers_;
    std::unordered_map<std::uint64_t, Travel> travels_;
    std::unordered_set<std::uint64_t> proven_;
};

/// The pieces of a stuck group, where they stand.
struct Tangle {
    std::vector<const Piece*> pieces;
    std::vector<Pose> poses;
    int anchor = 0; ///< The one that stays.

    int size() const { return static_cast<int>(pieces.size()); }
    Placed operator[](int index) const { return {*pieces[index], poses[index]}; }
};

/// A proven way to split a tangle. Its legs name pieces by their place in the tangle.
struct WayOut {
    std::vector<PathLeg> legs;
    std::vector<int> leaving;
    Vec3 direction{0};
};

} // namespace carom::planning
