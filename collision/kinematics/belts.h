#pragma once

#include "collision/kinematics/part_form.h"

namespace carom::kinematics {

/// A wheel that a belt or a chain lies on.
struct Pulley {
    int part = 0;
    Ray axis;          ///< From the middle of the belt's width. Those of one belt point the same way.
    double radius = 0; ///< Of the pitch circle. Negative if it turns against the first one.
    int teeth = 0;
    double wrap = 0;
    bool idler = false; ///< It seems only to guide the belt.
};

/// A thin loop round two or more wheels: one part, or the many parts of a chain.
struct Belt {
    std::vector<int> parts;
    std::vector<Pulley> pulleys; ///< The first is inside the loop.
    std::vector<Vec3> marks;     ///< Points all along it.
    bool is_clear = true;        ///< Whether its path shows which way each wheel turns.
};

std::vector<Belt> find_belts(std::span<const PartForm> forms);

} // namespace carom::kinematics
