#pragma once

#include "collision/kinematics/part_form.h"

#include <span>

namespace carom::kinematics {

/// A shaft in a bore; or, as a `line-up`, two empty holes end to end, which a screw that was not drawn goes through.
struct RoundFit {
    int inner = 0, outer = 0;
    Ray axis; ///< From the middle of where they meet.
    double radius = 0, length = 0;
    double gap = 0;       ///< Radial. Zero if it is within the surfaces' error, and negative for a press fit.
    bool roomy = false;   ///< The shaft goes on well beyond the bore, as a guide rod does.
    bool rolling = false; ///< A bearing turns here, however tight it is.
    bool line_up = false;

    bool on(const Ray& other) const { return coaxial(axis, other, 0.03 * radius); }
};

/// Two flat faces that lie on each other, or nearly.
struct FlatFit {
    int first = 0, second = 0;
    Vec3 normal{0};   ///< Out of the first.
    Vec3 point{0};    ///< The middle of where they meet.
    double share = 0; ///< Of the smaller part's surface.
    bool touching = false;
};

struct Pairings {
    std::vector<RoundFit> round;
    std::vector<FlatFit> flat;
    std::vector<std::pair<int, int>> near; ///< By their boxes.
};

/// Parts with no area have none.
Pairings find_pairings(std::span<const PartForm> forms);

} // namespace carom::kinematics
