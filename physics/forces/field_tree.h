#pragma once

#include "physics/forces/mutual.h"

namespace carom::physics {

/// As sum_field(), for more than eight sources and in about linear time. The forces are right to a few thousandths; see
/// docs/forces.md.
FieldSum sum_by_tree(std::span<const Source> sources, double rate);

} // namespace carom::physics
