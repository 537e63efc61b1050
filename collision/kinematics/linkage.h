#pragma once

#include "collision/kinematics/mechanism.h"

#include <algorithm>

namespace carom::kinematics {

/// One way in which a joint moves. Its position is in radians or in the parts' unit, and is zero as modelled.
struct Freedom {
    int joint = 0;
    bool turns = true;
    double scale = 1;  ///< How far the link's outermost point goes for each unit.
    bool idle = false; ///< That of a round link. Only its facets could be pushed.
};

inline Pose combined(const Pose& outer, const Pose& inner) {
    return {outer.to_world(inner.position), outer.orientation * inner.orientation};
}

/// Where a mechanism's joints put its links. A link's pose takes it from where it was modelled.
class Linkage {
public:
    explicit Linkage(const Mechanism& mechanism);

    const std::vector<Freedom>& freedoms() const { return freedoms_; }
    /// A cylindrical joint's slide comes first, and its turn next.
    int first_freedom(int joint) const { return first_[joint]; }
    /// The freedoms between the frame and a link.
    const std::vector<int>& path(int link) const { return paths_[link]; }
    /// Calls visit(freedom, sign) for those that move one link against another: 1 for the first's, -1 for the other's.
    template <class Visit>
    void for_each_between(int link, int other, Visit visit) const {
        const std::vector<int>&one = paths_[link], &two = paths_[other];
        const auto forks = std::ranges::mismatch(one, two);
        std::for_each(forks.in1, one.end(), [&](int freedom) { visit(freedom, 1); });
        std::for_each(forks.in2, two.end(), [&](int freedom) { visit(freedom, -1); });
    }
    /// Turns the z axis to that of the link's joint, along which boxes fit its triangles best.
    const Quat& upright(int link) const { return uprights_[link]; }

    /// Belts are taken to be slack at these positions.
    void seat_belts(std::span<const double> positions) { seated_.assign(positions.begin(), positions.end()); }
    double stretch(const Coupling& coupling, std::span<const double> positions) const;

    std::vector<Pose> poses(std::span<const double> positions) const;
    /// Where a joint would put its link.
    Pose carried(int joint, const Pose& carrier, std::span<const double> positions) const;
    /// How fast a freedom moves a point.
    Vec3 velocity(int freedom, std::span<const Pose> poses, const Vec3& point) const;
    /// About how far any point of any link goes between two sets of poses.
    double greatest_move(std::span<const Pose> from, std::span<const Pose> to) const;

private:
    std::vector<LinkJoint> joints_;
    std::vector<Freedom> freedoms_;
    std::vector<int> first_;
    std::vector<double> seated_;
    std::vector<std::vector<int>> paths_;
    std::vector<Quat> uprights_;
    std::vector<std::array<Vec3, 8>> corners_;
};

} // namespace carom::kinematics
