#include "physics/wide/unpacking.h"

#include "collision/base/parallel.h"
#include "physics/wide/filling.h"

#include <bit>

namespace carom {
namespace {

using LaneSet = Region::LaneSet;

/// How many batches a thread unpacks at a time, about five microseconds' worth.
constexpr std::size_t ball_grain = 96, patch_grain = 24;

/// Turns the impulses of a kick into the forces that the next step starts from.
///
/// What a short stage adds to the forces is mostly corrections. Kept up for a whole piece, they would wreck the next
/// warm start, so only their impulse is carried over.
class ForceKeeper {
public:
    explicit ForceKeeper(const Region::Context& context)
        : share_(static_cast<float>(context.stage.duration / context.stage.piece)), rate_(share_ / context.stride) {}

    void store(const BallBatch& batch, int lane, Patch& patch, CachedPoint* points) const {
        keep(points->force, batch.contact.impulse[lane]);
        keep(patch.friction, batch.friction.get(lane));
        keep(patch.torque, batch.rolling ? batch.rolling->torque.get(lane) : Vec3f{0});
    }

    void store(const PatchBatch& batch, int lane, Patch& patch, CachedPoint* points) const {
        const auto in_plane = [&](const std::array<FrictionRow, 2>& rows) {
            return batch.tangents[0].get(lane) * rows[0].impulse[lane] +
                   batch.tangents[1].get(lane) * rows[1].impulse[lane];
        };
        for (int n = 0; n < patch.count; ++n)
            keep(points[n].force, batch.points[n].contact.impulse[lane]);
        keep(patch.friction, in_plane(batch.friction));
        keep(patch.torque, (batch.twists ? patch.normal * batch.twist.impulse[lane] : Vec3f{0}) +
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

float total_impulse(const PatchBatch& batch, int lane) {
    float total = 0;
    for (int n = 0; n < batch.count; ++n)
        total += batch.points[n].contact.total[lane];
    return total;
}

void list_impact(Stage& stage, const Patch& patch, float total, std::vector<Impact>& impacts) {
    const std::span<const CachedPoint> points{points_of(stage, patch), patch.count};
    const CachedPoint& first = *std::ranges::min_element(points, {}, &CachedPoint::separation);
    const double time = std::clamp<double>(first.separation / patch.approach, 0, stage.duration);
    impacts.push_back(
        {stage.clock + time, stage.state.id_of(patch.pair.a), stage.state.id_of(patch.pair.b),
         stage.starts[patch.pair.a].centre + stage.starts[patch.pair.a].velocity * time + Vec3{first.arm_a},
         Vec3{patch.normal}, patch.approach, (1 + patch.restitution) * total});
}

template <class Batch>
void unpack_each(const Region::Context& context, std::span<LaneSet> sets, const std::vector<Batch>& batches,
                 std::size_t grain, std::vector<Impact>& impacts) {
    Stage& stage = context.stage;
    // A thread that has run out of regions joins in, so the impacts are only marked here, and listed in order below.
    parallel_ranges(sets.size(), grain, [&](std::size_t begin, std::size_t end) {
        const ForceKeeper keeper(context);
        const float least = least_impact(stage);
        for (std::size_t k = begin; k < end; ++k) {
            prefetch_ahead(stage, sets, batches, k);
            for (int lane = 0; lane < sets[k].count; ++lane) {
                Patch& patch = *sets[k].patches[lane];
                keeper.store(batches[k], lane, patch, points_of(stage, patch));
                if (patch.approach > least && total_impulse(batches[k], lane) > 0)
                    sets[k].struck |= 1U << lane;
            }
        }
    });
    for (std::size_t k = 0; k < sets.size(); ++k)
        for (unsigned lanes = sets[k].struck; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            list_impact(stage, *sets[k].patches[lane], total_impulse(batches[k], lane), impacts);
        }
}

} // namespace

void unpack_batches(const Region::Context& context, std::span<LaneSet> sets, const std::vector<BallBatch>& batches,
                    std::vector<Impact>& impacts) {
    unpack_each(context, sets, batches, ball_grain, impacts);
}

void unpack_batches(const Region::Context& context, std::span<LaneSet> sets, const std::vector<PatchBatch>& batches,
                    std::vector<Impact>& impacts) {
    unpack_each(context, sets, batches, patch_grain, impacts);
}

} // namespace carom
