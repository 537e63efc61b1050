#pragma once

#include "physics/impacts/impact_queue.h"
#include "physics/solvers/heaps.h"

namespace carom::physics {

/// Runs the phases of a step in order. docs/accuracy.md tells how they fit together.
class Stepper {
public:
    Stepper(WorldState& state, const ShapeTable& shapes) : context_{state, shapes} {}

    /// Throws Error if a force is not finite, or it leaves a body's state so.
    void step(double duration);
    /// Forgets everything about the last step, after the state has been replaced.
    void forget();

    /// The forces of the present instant. It spoils the state, which is therefore to be a copy.
    Readings read();

    std::span<const JointBreak> joint_breaks() const { return context_.breaks; }
    std::span<const Impact> impacts() const { return context_.impacts; }
    std::span<const SensorEvent> sensor_events() const { return sensor_events_; }
    const StepStatistics& statistics() const { return context_.statistics; }

private:
    class Stopwatch;

    void clear();
    void list_joints();
    void size_context();
    bool find_pairs();
    void find_islands();
    void solve_round(Stopwatch& watch);
    void begin_later_round(std::span<const Index> bodies, double time);
    std::vector<Index> due_at(double time);
    void take_impacts(Stopwatch& watch);
    void finish();
    void check_outcome();
    void advance(double duration);

    StepContext context_;
    std::string broad_phase_name_;
    MaterialOverride material_; ///< The world's, as the context has it.
    bool reusable_ = false;     ///< The context still describes the same bodies, in the same order.
    bool joints_listed_ = false, broken_ = false;
    Islands islands_;
    HeapSolver heap_solver_;
    ImpactQueue queue_;
    std::vector<Proxy> relaunched_;
    std::vector<double> renewals_; ///< The times at which some heap's interval ends, sorted.
    std::vector<SensorEvent> sensor_events_;
};

} // namespace carom::physics
