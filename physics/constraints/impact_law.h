#pragma once

#include "physics/constraints/row_solver.h"

#include <carom/shape_table.h>

namespace carom::physics {

struct Blow {
    double impulse = 0; ///< N s, along the normal.
    double loss = 0;    ///< J, as seen from the bodies themselves; a kinematic one may have done work besides.
};

/// Changes two bodies' velocities by an impact at the given points.
///
/// The normal impulse is (1 + e) times the one that stops the approach. Friction opposes the slip, with mu times that
/// impulse or with what stops the slip, whichever is less. The kinetic energy never rises. The speeds are solved for
/// to within the share `precision` of the fastest, or as closely as rounding allows.
Blow apply_impact(const Traits& a, Kinetics& at_a, const Traits& b, Kinetics& at_b, std::span<const Contact> points,
                  double restitution, double friction, double precision = 0);

/// The same law for the first two bodies of a solver that may have other bodies, and rows of joints with these
/// `restitutions`. `kinetics` has an entry for each body that can move, and gets the result.
Blow solve_impact(RowSolver& solver, std::span<const double> restitutions, std::span<Kinetics> kinetics,
                  std::span<const Contact> points, double restitution, double friction, double precision = 0);

} // namespace carom::physics
