#pragma once

#include "collision/kinematics/part_form.h"

namespace carom::kinematics {

/// The outline of a part's section across an axis, as seen from outside or from the axis.
struct Rim {
    double least = 0, most = 0; ///< Radii.
    double offset = 0;          ///< Of its middle from the axis.
    int teeth = 0;              ///< Zero if it has none.

    bool is_round() const { return most - least < 0.04 * most; }
};

enum class Side { outer, inner };

/// Nothing unless the section at that height goes all round the axis.
std::optional<Rim> rim_of(const PartForm& form, const Ray& axis, double height, Side side);

/// Whether it is a gear about the axis, with teeth on its outside or its inside.
bool is_gear_on(const PartForm& form, const Ray& axis);
/// Whether it has a row of teeth along the direction.
bool is_rack_along(const PartForm& form, const Vec3& direction);

} // namespace carom::kinematics
