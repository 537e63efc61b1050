#include "collision/kinematics/rephasing.h"

#include <algorithm>

namespace carom::kinematics {
namespace {

/// Half the pitch of any teeth is less than this many strides.
constexpr int most_strides = 40;

struct Mesher {
    const Mechanism& mechanism;
    const Linkage& linkage;
    Meetings& meetings;
    std::vector<double>& positions;
    std::vector<bool> placed;

    /// Whether `test` holds for any pair of a part of the link and one of a link that is placed.
    template <class Test>
    bool any_pair(int link, Test test) const {
        const std::vector<Pose> poses = linkage.poses(positions);
        return std::ranges::any_of(meetings.near_pairs(poses), [&](const Meetings::Pair* pair) {
            const int one = mechanism.link_of[pair->first], other = mechanism.link_of[pair->second];
            return (one == link || other == link) && placed[one + other - link] && test(*pair, poses);
        });
    }
    bool crosses(int link) const {
        return any_pair(link, [&](const auto& pair, const auto& poses) { return meetings.crossing(pair, poses); });
    }
    bool meets(int link) const {
        return crosses(link) || any_pair(link, [&](const auto& pair, const auto& poses) {
                   return mechanism.link_of[pair.first] * mechanism.link_of[pair.second] > 0 &&
                          !meetings.approaches(pair, poses).empty();
               });
    }

    bool mesh(int link) const {
        const int freedom = linkage.first_freedom(link - 1);
        const double step = 0.5 * meetings.stride() / linkage.freedoms()[freedom].scale;
        for (int k = 1; k <= 2 * most_strides; ++k)
            for (const double way : {1, -1}) {
                positions[freedom] = way * k * step;
                if (!crosses(link))
                    return true;
            }
        positions[freedom] = 0;
        return false;
    }
};

} // namespace

std::vector<Rephasing> bring_into_mesh(const Mechanism& mechanism, const Linkage& linkage, Meetings& meetings,
                                       std::vector<double>& positions) {
    Mesher mesher{mechanism, linkage, meetings, positions, std::vector<bool>(mechanism.links.size())};
    mesher.placed[0] = mesher.placed[mechanism.joints[mechanism.input].link] = true;
    // What carries other links, or lies in a loop, stays.
    for (std::size_t k = 0; k < mechanism.joints.size(); ++k) {
        mesher.placed[mechanism.joints[k].carrier] = true;
        if (k + 1 >= mechanism.links.size())
            mesher.placed[mechanism.joints[k].link] = true;
    }
    std::vector<int> waiting;
    for (int link = 0; link < std::ssize(mechanism.links); ++link)
        if (!mesher.placed[link])
            waiting.push_back(link);
    std::vector<Rephasing> moved;
    while (!waiting.empty()) {
        auto next = std::ranges::find_if(waiting, [&](int link) { return mesher.meets(link); });
        next = next == waiting.end() ? waiting.begin() : next;
        if (const int freedom = linkage.first_freedom(*next - 1); mesher.crosses(*next) && mesher.mesh(*next))
            moved.push_back({freedom, positions[freedom]});
        mesher.placed[*next] = true;
        waiting.erase(next);
    }
    return moved;
}

} // namespace carom::kinematics
