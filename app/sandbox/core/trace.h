#pragma once

#include "scenes/document/quantities.h"
#include "scenes/live/roster.h"

#include <deque>

namespace carom::inline sandbox {

/// What the plots, the trails, the impact marks and the timing panel keep of one tick.
struct Sample {
    struct Body {
        BodyId id;
        Vec3 centre{0}; ///< Of mass.
        Vec3 velocity{0};
        double kinetic_energy = 0, potential_energy = 0;
        Pose pose;
    };

    std::int64_t tick = 0;
    double time = 0;
    Totals totals;
    std::vector<Body> bodies; ///< In order of their ids.
    std::vector<Impact> impacts;
    StepStatistics statistics;
    std::shared_ptr<const std::vector<std::string>> formulas; ///< Those that the plots asked for. May be null.
    std::vector<double> values;                               ///< One for each.

    const Body* find(BodyId id) const;
    /// NaN if it was not asked for.
    double value_of(const std::string& formula) const;
};

/// `bodies` are in order of their ids.
Sample take_sample(const World& world, std::int64_t tick, double time, std::span<const BodyId> bodies);

/// In order of their ids: all that can move or, if they are too many, the named ones.
std::vector<BodyId> bodies_to_sample(const Roster& roster, std::span<const std::string> names);

/// The samples of the present run, in order. The oldest go when it outgrows its budget.
class Trace {
public:
    std::size_t budget = std::size_t{32} << 20U; ///< Bytes.
    /// A scene with more moving bodies than this has only its selected ones sampled.
    static constexpr std::size_t max_bodies = 100;
    static constexpr std::size_t max_impacts = 32; ///< For each tick, the hardest.

    const std::deque<Sample>& samples() const { return samples_; }
    /// The indices [first, last) of the samples between two times.
    std::pair<std::size_t, std::size_t> between(double from, double to) const;

    /// Replaces the sample of the same tick, if there is one, but keeps what only the step itself could tell.
    void add(Sample sample);
    void drop_after(std::int64_t tick);

private:
    std::deque<Sample> samples_;
    std::size_t bytes_ = 0;
};

} // namespace carom::inline sandbox
