#pragma once

#include "physics/constraints/row.h"

#include <span>

namespace carom::physics {

/// The greatest multiple of its own speed at which a kinematic body may squeeze others out.
inline constexpr double most_leverage = 10;

/// A kinematic body that moves.
struct Driver {
    std::uint32_t body; ///< In the system.
    double reach;       ///< m.
};

/// The driver, if any, whose motion the rows do not allow, or allow only by more than that leverage. Contacts and stops
/// count if their gap is at most `touch`.
std::optional<std::uint32_t> find_jam(const RowSystem& system, std::span<const Driver> drivers, double touch);

} // namespace carom::physics
