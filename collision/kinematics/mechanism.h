#pragma once

#include "collision/interference/options.h"
#include "collision/mesh/part.h"

#include <carom/progress.h>

#include <array>
#include <map>
#include <memory>
#include <span>

namespace carom::kinematics {

struct PartForm;

/// Parts that move as one.
struct Link {
    std::vector<int> parts;
    int namesake = -1;  ///< The part that it goes by; negative if it has none.
    bool round = false; ///< It is the same however it is turned on its hinge, so no push can turn it.
};

/// Why two parts move as one.
struct Bond {
    int first = 0;
    int second = -1; ///< Negative for the frame.
    const char* reason = "";
    bool by_user = false;
};

struct LinkJoint {
    MateKind kind = MateKind::hinge; ///< Or a slider, or cylindrical.
    int link = 0;
    int carrier = 0; ///< The link that it moves on, which is no farther from the frame.
    Ray axis;
    std::array<int, 2> parts{}; ///< Where it was found, on the link and on the carrier. Negative for the frame.
    const char* reason = "";
};

/// What a belt makes of some joints: the sum of their positions, each times its rate, does not change.
struct Coupling {
    std::array<int, 2> parts{}; ///< The belt, and a part that it moves.
    Vec3 point{0};
    std::map<int, double> rates; ///< Lengths of belt, by joint. A cylindrical one goes by its slide.
};

/// A link that is held against a cam, as by a spring or its weight.
struct Follower {
    int joint = 0;
    int way = 1;             ///< In which it is held.
    int cam = 0;             ///< The part that lifts it.
    double reach = 0;        ///< How far it falls if there is nothing to stop it.
    bool cam_is_firm = true; ///< Otherwise that goes to and fro itself, and may be pushed back.
};

/// An assembly as links and joints, in the place where it was modelled.
struct Mechanism {
    std::vector<Link> links;  ///< The first is the frame, which may have no parts.
    std::vector<int> link_of; ///< For each part; negative if it is left out.
    std::vector<Bond> bonds;
    /// Joint k carries link k + 1, on an earlier link. Any after those close loops.
    std::vector<LinkJoint> joints;
    int input = -1; ///< A joint; negative if there are none.
    std::shared_ptr<const std::vector<PartForm>> forms;
    /// Springs, and the parts of belts and chains. They push nothing, and are not among their links' parts.
    std::vector<int> bending;
    std::vector<Coupling> couplings;
    /// Each motor that was drawn as one solid, with a part that it drives. Its shaft turns with that, and is not in its
    /// way.
    std::vector<std::array<int, 2>> motors;
    std::vector<Follower> followers;      ///< None until it has been run: see followers.h.
    std::vector<std::string> assumptions; ///< Sentences on what was taken to be a belt, a spring or a motor.
    std::string obstacle;                 ///< Why it cannot be run, if it cannot.

    bool can_run() const { return !joints.empty() && obstacle.empty(); }
};

/// Finds what is fastened, what turns and what slides. Throws Error for declared joints that cannot hold, or an input
/// that cannot move.
Mechanism find_mechanism(std::span<const Part> parts, const AssemblyOptions& options, Progress& progress);

/// The names that files and the command line use, in the order of MateKind.
inline constexpr std::array<std::string_view, 5> mate_names{"fixed", "hinge", "slider", "cylindrical", "contact"};

} // namespace carom::kinematics
