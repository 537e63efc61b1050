#pragma once

#include "physics/state/bodies.h"

namespace carom::physics {

/// A manifold holds two bodies apart only at its own points. If they turn so far within `duration` that some other part
/// would sink in although those hold, this adds a contact for that part. `contacts` must not be empty.
void foresee_contact(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b,
                     const Kinetics& at_b, double duration, std::vector<Contact>& contacts);

} // namespace carom::physics
