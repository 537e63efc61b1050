#pragma once

#include "physics/impacts/impact_queue.h"
#include "physics/step/islands.h"
#include "physics/wide/wide_solver.h"

namespace carom {

/// Runs the phases of a step in order. docs/accuracy.md tells how they fit together.
class Stepper {
public:
    Stepper(WorldState& state, const ShapeTable& shapes) : stage_{state, shapes} {}

    void step(double duration);
    /// Forgets everything about the last step, after the state has been replaced.
    void forget();

    std::span<const Impact> impacts() const { return stage_.impacts; }
    const StepStatistics& statistics() const { return statistics_; }

private:
    void clear();

    double advance(double duration, bool takeover);
    void size_stage();
    void launch(std::size_t chunk);
    bool find_pairs();
    void land(std::size_t chunk, double time);

    Stage stage_;
    std::string broad_phase_name_;
    bool reusable_ = false; ///< The stage still describes the same bodies, in the same order.
    Islands islands_;
    WideSolver wide_solver_;
    ImpactQueue queue_;
    StepStatistics statistics_;
};

} // namespace carom
