#pragma once

#include "physics/solver/row_solver.h"

namespace carom {

/// Solves together, exactly, the rows that are within their bounds. Rows that this would take past a bound are fixed
/// there, and the rest solved again. Bodies that share rows should be near each other in the solver's list.
/// Returns the multiplications spent, which it tries to keep under `allowance`.
double solve_free_rows(RowSolver& solver, double allowance);

} // namespace carom
