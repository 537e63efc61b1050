#pragma once

#include "physics/constraints/row.h"
#include "physics/solvers/direct/members.h"

namespace carom::physics {

/// J, that a row's impulse has given the bodies of an island, and the obstacles.
struct RowWork {
    double inside = 0, outside = 0;
};

/// An impulse works at the mean of the speeds `before` the kick and after it.
RowWork work_of(const Row& row, const RowSystem& system, Poses before, std::size_t dynamic);

/// Enters the work of all the rows of a kick.
void enter_work(const RowSystem& system, Poses before, std::size_t dynamic, Accounts& accounts);

/// Enters that of one row, which its bodies have been given and kinematic ones have done.
void enter_work(const Row& row, const RowWork& work, Accounts& accounts);

} // namespace carom::physics
