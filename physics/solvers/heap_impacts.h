#pragma once

#include "physics/solvers/islands.h"
#include "physics/solvers/wide/deflection.h"

namespace carom::physics {

/// Takes the impacts within bouncy heaps of concave solids singly, in time order and by the impact law, ahead of the
/// wide solver. They are timed on the manifolds that it is given, and so need no exact tests. What is too slow to
/// rebound is left to it.
class HeapImpacts {
public:
    /// For one interval of the `chosen` bodies, which lasts `duration` seconds. Heaps that have `joints` are left
    /// out. It may be called again, until a result is kept.
    void take(StepContext& context, const Islands& islands, std::span<const std::uint8_t> chosen,
              std::span<const JointEdge> joints, double duration);

    /// For each body, or empty if there were no impacts.
    std::span<const Deflection> deflections() const;
    /// Lists the impacts, and appends the bodies that have struck an obstacle to `pressed`.
    void keep(std::vector<Index>& pressed) const;

private:
    struct Watched {
        const Manifold* manifold;
        std::span<const CachedPoint> points;
        double least_approach; ///< m/s.
        std::uint32_t version = 0;
    };
    struct Event {
        double time;
        std::uint32_t watched, version;

        auto operator<=>(const Event&) const = default;
    };
    /// Of a point at some time, in m, m/s and m/s^2.
    struct Gap {
        double width, rate, acceleration;
    };

    void find_bouncy(const Islands& islands, std::span<const std::uint8_t> chosen, std::span<const JointEdge> joints);
    void watch(const Islands& islands, std::span<const std::uint8_t> chosen);
    Kinetics kinetics_at(Index body, double time) const;
    Gap gap_at(const Manifold& manifold, const CachedPoint& point, double time) const;
    void predict(std::uint32_t watched, double now);
    void strike(const Watched& watched, double due);

    StepContext* context_ = nullptr;
    double duration_ = 0;
    std::vector<bool> bouncy_; ///< By heap.
    std::vector<int> counts_;  ///< Of impacts, by body.
    std::vector<Watched> watched_;
    std::vector<IndexPair> ends_; ///< (dynamic body, place in `watched_`), sorted.
    std::vector<Event> events_;   ///< A binary heap, with the soonest on top.
    std::vector<Deflection> deflections_;
    std::vector<Impact> impacts_;
    std::vector<Index> pressed_;
    double driven_work_ = 0; ///< J, by kinematic bodies.
};

} // namespace carom::physics
