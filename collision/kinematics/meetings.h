#pragma once

#include "collision/kinematics/flanks.h"
#include "collision/kinematics/linkage.h"

#include <map>

namespace carom::kinematics {

/// Finds where the parts of different links are near each other. It makes each part's Flanks when they are first
/// needed.
class Meetings {
public:
    struct Pair {
        int first = 0, second = 0; ///< Parts.
        double stride = 0;         ///< How far they may move in one step, and be sure not to pass through each other.
        double allowed = 0;        ///< The overlap that the user lets pass.
        bool ignored = false;
        std::array<const Flanks*, 2> flanks{};
    };

    /// The mechanism and the linkage must outlive it.
    Meetings(const Mechanism& mechanism, const Linkage& linkage, const AssemblyOptions& options);

    /// The pairs whose boxes are near. They stay where they are for as long as this lives.
    std::vector<Pair*> near_pairs(std::span<const Pose> poses);
    /// The least stride of the moving parts.
    double stride() const { return stride_; }

    /// In the assembly's frame.
    std::vector<Approach> approaches(const Pair& pair, std::span<const Pose> poses) const;
    /// A place where they overlap too deeply to push each other apart.
    std::optional<Approach> crossing(const Pair& pair, std::span<const Pose> poses) const;

private:
    Pair make_pair(int first, int second);
    /// Of a joint that keeps two links to one axis, or -1.
    int common_joint(int link, int other) const;
    std::vector<bool> pushing_triangles(int part, int joint) const;
    /// Unmarks the triangles of each that the other can never come near. Returns false if it cannot tell.
    bool drop_unreachable(const Pair& pair, int joint, std::array<std::vector<bool>, 2>& kept) const;
    double window_of(const Pair& pair) const;
    Pose pose_of(int part, std::span<const Pose> poses) const;

    const Mechanism& mechanism_;
    const Linkage& linkage_;
    AssemblyOptions options_;
    std::optional<Vec3> plane_; ///< The normal of the plane in which everything moves, if there is one.
    double stride_ = infinity;
    std::vector<int> parts_;                       ///< Those that can push, the moving ones first.
    std::vector<Aabb> boxes_;                      ///< Of each of those, upright in its link.
    std::map<std::pair<int, int>, Flanks> flanks_; ///< By part, and the only one that they are for, or -1.
    std::map<std::pair<int, int>, Pair> pairs_;
};

} // namespace carom::kinematics
