#include "physics/solvers/wide/unpacking.h"

#include "collision/base/parallel.h"
#include "physics/solvers/wide/filling.h"

#include <bit>

namespace carom::physics {
namespace {

using LaneSet = Region::LaneSet;

/// How many batches a thread unpacks at a time, about five microseconds' worth.
constexpr std::size_t balls_at_a_time = 96, manifolds_at_a_time = 24;

/// Turns the impulses of a kick into the forces that the next step starts from.
///
/// What a short round adds to the forces is mostly corrections. Kept up for a whole interval, they would wreck the next
/// warm start, so only their impulse is carried over.
class ForceKeeper {
public:
    explicit ForceKeeper(const Region::Workspace& workspace)
        : share_(workspace.share), rate_(share_ / workspace.substep) {}

    void store(const BallBatch& batch, int lane, Manifold& manifold, CachedPoint* points) const {
        keep(points->force, batch.contact.impulse[lane]);
        keep(manifold.friction, batch.friction.get(lane));
        keep(manifold.torque, batch.rolling ? batch.rolling->torque.get(lane) : Vec3f{0});
    }

    void store(const ManifoldBatch& batch, int lane, Manifold& manifold, CachedPoint* points) const {
        const auto in_plane = [&](const std::array<FrictionRow, 2>& rows) {
            return batch.tangents[0].get(lane) * rows[0].impulse[lane] +
                   batch.tangents[1].get(lane) * rows[1].impulse[lane];
        };
        for (int n = 0; n < manifold.count; ++n)
            keep(points[n].force, batch.points[n].contact.impulse[lane]);
        keep(manifold.friction, in_plane(batch.friction));
        keep(manifold.torque, (batch.twists ? manifold.normal * batch.twist.impulse[lane] : Vec3f{0}) +
                                  (batch.rolls ? in_plane(batch.rolling) : Vec3f{0}));
    }

private:
    template <class Force>
    void keep(Force& force, const Force& impulse) const {
        force = force * (1 - share_) + impulse * rate_;
    }

    float share_, rate_;
};

float total_impulse(const BallBatch& batch, int lane) {
    return batch.contact.total[lane];
}

float total_impulse(const ManifoldBatch& batch, int lane) {
    float total = 0;
    for (int n = 0; n < batch.count; ++n)
        total += batch.points[n].contact.total[lane];
    return total;
}

void list_impact(const Region::Workspace& workspace, const Manifold& manifold, float total,
                 std::vector<Impact>& impacts) {
    StepContext& context = workspace.context;
    const Kinetics& start = context.state.kinetics[manifold.pair.a];
    const std::span<const CachedPoint> points{points_of(context, manifold), manifold.count};
    const CachedPoint& first = *std::ranges::min_element(points, {}, &CachedPoint::separation);
    const double time = std::clamp<double>(first.separation / manifold.approach, 0, workspace.duration);
    impacts.push_back({context.clock + context.round_start + time, context.state.id_of(manifold.pair.a),
                       context.state.id_of(manifold.pair.b), start.centre + start.velocity * time + Vec3{first.arm_a},
                       Vec3{manifold.normal}, manifold.approach, (1 + manifold.restitution) * total});
}

template <class Batch>
void unpack_each(const Region::Workspace& workspace, std::span<LaneSet> sets, const std::vector<Batch>& batches,
                 std::size_t grain, Region::Outcome& outcome) {
    StepContext& context = workspace.context;
    // A thread that has run out of regions joins in, so the impacts are only marked here, and listed in order below.
    parallel_ranges(sets.size(), grain, [&](std::size_t begin, std::size_t end) {
        const ForceKeeper keeper(workspace);
        const LeastImpact least(context.state);
        for (std::size_t k = begin; k < end; ++k) {
            prefetch_ahead(context, sets, batches, k);
            for (int lane = 0; lane < sets[k].count; ++lane) {
                Manifold& manifold = *sets[k].items[lane];
                keeper.store(batches[k], lane, manifold, points_of(context, manifold));
                if (manifold.approach > least(manifold) && total_impulse(batches[k], lane) > 0)
                    sets[k].struck |= 1U << lane;
                const BatchHead& head = batches[k].head;
                if (std::min(head.inverse_mass_a[lane], head.inverse_mass_b[lane]) == 0 &&
                    total_impulse(batches[k], lane) > 0)
                    sets[k].pressed |= 1U << lane;
            }
        }
    });
    for (std::size_t k = 0; k < sets.size(); ++k) {
        for (unsigned lanes = sets[k].struck; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            list_impact(workspace, *sets[k].items[lane], total_impulse(batches[k], lane), outcome.impacts);
        }
        for (unsigned lanes = sets[k].pressed; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const IndexPair& pair = sets[k].items[lane]->pair;
            outcome.pressed.push_back(batches[k].head.inverse_mass_a[lane] > 0 ? pair.a : pair.b);
        }
    }
}

} // namespace

void unpack_batches(const Region::Workspace& workspace, std::span<LaneSet> sets, const std::vector<BallBatch>& batches,
                    Region::Outcome& outcome) {
    unpack_each(workspace, sets, batches, balls_at_a_time, outcome);
}

void unpack_batches(const Region::Workspace& workspace, std::span<LaneSet> sets,
                    const std::vector<ManifoldBatch>& batches, Region::Outcome& outcome) {
    unpack_each(workspace, sets, batches, manifolds_at_a_time, outcome);
}

} // namespace carom::physics
