#pragma once

#include "physics/state/bodies.h"

namespace carom::physics {

/// A face rocks on a much larger round body faster than the wide solver finds its contacts, and would never settle on
/// one point. This spreads the one or two `contacts` of such a pair over as much of the face as that body all but
/// touches. It leaves those of any other pair alone, and then returns false.
bool bed_face(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b, const Kinetics& at_b,
              double margin, std::vector<Contact>& contacts);

/// Of their reaches. On anything smaller a face rocks slowly, and soon slides off.
inline constexpr float least_bedding_ratio = 8;

} // namespace carom::physics
