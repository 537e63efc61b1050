#pragma once

#include "collision/kinematics/part_form.h"

namespace carom::kinematics {

/// Whether it is a wire wound round an axis, with air between its turns.
bool is_coil_spring(const PartForm& form);

} // namespace carom::kinematics
