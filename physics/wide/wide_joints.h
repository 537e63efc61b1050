#pragma once

#include "physics/solver/row_solver.h"
#include "physics/wide/region.h"

namespace carom {

/// The joints of islands that the wide solver moves. They are few, and are solved on one thread after each pass.
class WideJoints {
public:
    WideJoints(Stage& stage, WideBodies& bodies, std::span<const std::uint32_t> slots, double stride);

    void run(const Pass& pass);
    void store_forces();

private:
    void exchange(std::vector<WideBody>& values, bool reading);
    void ease();

    Stage& stage_;
    WideBodies& bodies_;
    double stride_;
    double share_ = 1; ///< Of a whole kick, which the rows' impulses, bounds and softness are now made for.
    std::vector<Index> members_;
    std::vector<double*> forces_; ///< Where each row's force is kept.
    RowSolver solver_;
};

} // namespace carom
