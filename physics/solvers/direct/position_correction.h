#pragma once

#include "physics/solvers/direct/island_contacts.h"
#include "physics/solvers/direct/island_joints.h"

namespace carom::physics {

/// Removes overlap and joint error by moving the bodies, which leaves their velocities as they are. `size` is the
/// island's, and `steps` is how many steps' worth of a large error is to go.
/// Returns false if joints keep an overlap from parting.
bool correct_positions(const Members& members, const IslandContacts& contacts, IslandJoints& joints, RowSolver& solver,
                       std::span<Kinetics> poses, double size, double steps);

} // namespace carom::physics
