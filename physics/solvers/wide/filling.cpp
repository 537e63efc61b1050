#include "physics/solvers/wide/filling.h"

#include "collision/base/parallel.h"
#include "physics/constraints/contact_law.h"
#include "physics/solvers/wide/rows.h"

#include <atomic>
#include <cstring>
#include <utility>

namespace carom::physics {
namespace {

using LaneSet = Region::LaneSet;

constexpr glm::mat3 identity{1};

bool any_rolls(const LaneSet& set) {
    return std::any_of(set.items.begin(), set.items.begin() + set.count,
                       [](const Manifold* manifold) { return manifold->rolling > 0; });
}

/// How many batches a thread fills at a time, about five microseconds' worth.
constexpr std::size_t ball_grain = 32, manifold_grain = 12;

/// Never copies: these are most of a pile's memory.
template <class Batch>
void make_room(std::vector<Batch>& batches, std::size_t count) {
    if (batches.size() < count) {
        batches = std::vector<Batch>();
        batches.resize(count + count / 8);
    }
}

/// Lays manifolds out side by side, for make_rows() to work on.
class Filler {
public:
    explicit Filler(const Region::Workspace& workspace)
        : context_(workspace.context), state_(workspace.context.state), bodies_(workspace.bodies),
          stand_in_(workspace.stand_in),
          border_(workspace.border), times_{workspace.substep, workspace.duration, workspace.slop},
          least_impact_(state_) {}

    void fill(BallBatch& batch, const LaneSet& set, BallRolling* rolling) const {
        BallSources sources;
        if (set.count < batch_lanes) {
            clear(batch.head, &batch + 1);
            sources = {};
        }
        batch.bouncy = false;
        batch.rolling = rolling;
        if (rolling)
            *rolling = {};
        for (int lane = 0; lane < set.count; ++lane) {
            const Manifold& manifold = *set.items[lane];
            const Response &a = bodies_.responses[manifold.pair.a], &b = bodies_.responses[manifold.pair.b];
            const CachedPoint& point = *points_of(context_, manifold);
            lay_out(batch, lane, manifold);
            batch.head.normal.set(lane, manifold.normal);
            batch.head.sliding[lane] = manifold.sliding;
            batch.restitution[lane] = manifold.restitution;
            sources.count[lane] = 1;
            sources.size[lane] = manifold.size;
            sources.separation[lane] = point.separation;
            sources.force[lane] = point.force;
            sources.friction.set(lane, manifold.friction);
            batch.arm_a[lane] = a.scale * a.reach;
            batch.arm_b[lane] = b.scale * b.reach;
            batch.approach[lane] = bounces(manifold) ? manifold.approach : 0;
            if (rolling) {
                rolling->scale_a[lane] = a.scale;
                rolling->scale_b[lane] = b.scale;
                rolling->mass[lane] = 1 / (a.scale * a.scale + b.scale * b.scale);
                rolling->arm[lane] =
                    manifold.rolling * (a.dynamic && (!b.dynamic || a.reach < b.reach) ? a.reach : b.reach);
                rolling->torque.set(lane, manifold.torque * times_.substep);
            }
        }
        make_rows(sources, times_, batch);
        for (int lane = 0; lane < set.count && !bodies_.deflections.empty(); ++lane)
            batch.contact.separation[lane] += head_start(*set.items[lane], 0);
    }

    void fill(ManifoldBatch& batch, const LaneSet& set) const {
        ManifoldSources sources;
        sources.plane = along_plane(Vec3f{1}, state_.settings.flat);
        sources.a.parts.at.fill(1);
        sources.b.parts.at.fill(1);
        batch.rolling_arm = {};
        batch.hubs.fill(stand_in_);
        batch.copies = batch.count = 0;
        batch.bouncy = batch.rolls = batch.driven = false;
        for (int lane = 0; lane < set.count; ++lane) {
            const Manifold& manifold = *set.items[lane];
            const Response &a = bodies_.responses[manifold.pair.a], &b = bodies_.responses[manifold.pair.b];
            lay_out(batch, lane, manifold);
            sources.manifolds[lane] = &manifold;
            sources.points[lane] = points_of(context_, manifold);
            sources.count[lane] = manifold.count;
            batch.count = std::max<int>(batch.count, manifold.count);
            lay_out_scale(sources.a, lane, manifold.pair.a);
            lay_out_scale(sources.b, lane, manifold.pair.b);
            sources.isotropic = sources.isotropic && a.isotropic && b.isotropic;
            if (manifold.rolling > 0) {
                batch.rolls = true;
                batch.rolling_arm[lane] = rolling_arm(manifold);
            }
            if (manifold.driven || a.dwarfs(b) || b.dwarfs(a))
                lay_out_carrier(batch, sources, lane, manifold);
        }
        for (int lane = set.count; lane < batch_lanes; ++lane)
            leave_empty(batch.head, sources, lane);
        batch.twists = batch.rolls || batch.count > 1;
        make_rows(sources, times_, batch);
        for (int lane = 0; lane < set.count && batch.bouncy; ++lane)
            if (bounces(*set.items[lane]))
                find_approaches(batch, lane, *set.items[lane]);
        for (int lane = 0; lane < set.count && !bodies_.deflections.empty(); ++lane)
            for (int k = 0; k < set.items[lane]->count; ++k)
                batch.points[k].contact.separation[lane] += head_start(*set.items[lane], k);
    }

private:
    /// Zeroes a batch from its head up to `end`, and gives every lane to the stand-in.
    void clear(BatchHead& head, void* end) const {
        std::memset(&head, 0, static_cast<char*>(end) - reinterpret_cast<char*>(&head));
        head.a.fill(stand_in_);
        head.b.fill(stand_in_);
    }

    bool bounces(const Manifold& manifold) const {
        return manifold.restitution * manifold.approach > 0.5F * least_impact_(manifold);
    }

    /// m, by which the bodies' deflections open a point.
    float head_start(const Manifold& manifold, int k) const {
        const CachedPoint& point = points_of(context_, manifold)[k];
        return static_cast<float>(dot(bodies_.deflections[manifold.pair.b].shift_at(Vec3{point.arm_b}) -
                                          bodies_.deflections[manifold.pair.a].shift_at(Vec3{point.arm_a}),
                                      Vec3{manifold.normal}));
    }

    /// The greatest torque against rolling, for a unit of normal force.
    float rolling_arm(const Manifold& manifold) const {
        const CachedPoint& point = *points_of(context_, manifold);
        return manifold.rolling *
               static_cast<float>(rolling_radius(state_.traits[manifold.pair.a], point.arm_a,
                                                 state_.traits[manifold.pair.b], point.arm_b, manifold.normal));
    }

    /// What both kinds of batch have.
    template <class Batch>
    void lay_out(Batch& batch, int lane, const Manifold& manifold) const {
        const Response &a = bodies_.responses[manifold.pair.a], &b = bodies_.responses[manifold.pair.b];
        BatchHead& head = batch.head;
        head.a[lane] = a.dynamic ? (border_ ? border_->place_of(manifold.pair.a) : manifold.pair.a) : stand_in_;
        head.b[lane] = b.dynamic ? manifold.pair.b : stand_in_;
        head.inverse_mass_a[lane] = a.inverse_mass;
        head.inverse_mass_b[lane] = b.inverse_mass;
        batch.bouncy = (static_cast<int>(batch.bouncy) | static_cast<int>(bounces(manifold))) != 0;
    }

    void lay_out_scale(ManifoldSources::End& end, int lane, Index body) const {
        const Response& response = bodies_.responses[body];
        end.matrices[lane] = response.isotropic ? &identity : &bodies_.scale_of(body);
        end.scale[lane] = response.isotropic ? response.scale : 1;
    }

    void leave_empty(BatchHead& head, ManifoldSources& sources, int lane) const {
        static constexpr Manifold no_manifold{};
        static constexpr CachedPoint no_point{};
        head.a[lane] = head.b[lane] = stand_in_;
        head.inverse_mass_a[lane] = head.inverse_mass_b[lane] = 0;
        sources.manifolds[lane] = &no_manifold;
        sources.points[lane] = &no_point;
        sources.a.matrices[lane] = sources.b.matrices[lane] = &identity;
        sources.count[lane] = sources.a.scale[lane] = sources.b.scale[lane] = 0;
    }

    /// For a manifold on a hub or a kinematic body.
    void lay_out_carrier(ManifoldBatch& batch, ManifoldSources& sources, int lane, const Manifold& manifold) const {
        const Response &a = bodies_.responses[manifold.pair.a], &b = bodies_.responses[manifold.pair.b];
        if (!std::exchange(sources.driven, true))
            sources.a.drive = sources.a.spin_drive = sources.b.drive = sources.b.spin_drive = {};
        if (const bool first = a.dwarfs(b); first || b.dwarfs(a)) {
            (first ? sources.a : sources.b).parts[lane] = (first ? a : b).dwarfed;
            batch.copies = stand_in_ + 1;
            batch.hubs[lane] = std::exchange((first ? batch.head.a : batch.head.b)[lane], batch.copies + lane);
        }
        if (manifold.driven) {
            const Kinetics& driver = state_.kinetics[a.dynamic ? manifold.pair.b : manifold.pair.a];
            ManifoldSources::End& end = a.dynamic ? sources.b : sources.a;
            const float sign = a.dynamic ? 1 : -1;
            end.drive.set(lane, sign * Vec3f{driver.velocity});
            end.spin_drive.set(lane, sign * Vec3f{driver.spin});
            batch.driven = true;
        }
        follow_chord(sources, lane, manifold, manifold.driven ? !a.dynamic : a.dwarfs(b));
    }

    /// What a turning body carries must go along the chord of its arc. On the tangent it would creep outwards.
    void follow_chord(ManifoldSources& sources, int lane, const Manifold& manifold, bool a_carries) const {
        const Vec3f spin{state_.kinetics[a_carries ? manifold.pair.a : manifold.pair.b].spin};
        const CachedPoint& point = *points_of(context_, manifold);
        const Vec3f arm = a_carries ? point.arm_a - point.arm_b : point.arm_b - point.arm_a; // To the other's centre.
        const Vec3f inward = (a_carries ? -0.5F : 0.5F) * times_.duration * cross(spin, cross(spin, arm));
        ManifoldSources::End& end = a_carries ? sources.a : sources.b;
        end.drive.set(lane, end.drive.get(lane) + inward - manifold.normal * dot(inward, manifold.normal));
    }

    void find_approaches(ManifoldBatch& batch, int lane, const Manifold& manifold) const {
        const Kinetics &a = state_.kinetics[manifold.pair.a], &b = state_.kinetics[manifold.pair.b];
        const CachedPoint* points = points_of(context_, manifold);
        for (int k = 0; k < manifold.count; ++k)
            batch.points[k].approach[lane] = static_cast<float>(dot(
                a.velocity + cross(a.spin, Vec3{points[k].arm_a}) - b.velocity - cross(b.spin, Vec3{points[k].arm_b}),
                Vec3{manifold.normal}));
    }

    StepContext& context_;
    const WorldState& state_;
    const WideBodies& bodies_;
    Index stand_in_;
    const Border* border_;
    RowTimes times_;
    LeastImpact least_impact_;
};

/// Calls fill(k) for each batch, and returns whether any is bouncy. A thread that has run out of regions joins in.
template <class Batch, class Fill>
bool fill_each(std::vector<Batch>& batches, std::size_t count, std::size_t grain, const Fill& fill) {
    make_room(batches, count);
    std::atomic<bool> bouncy = false;
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t k = begin; k < end; ++k) {
            fill(k);
            if (batches[k].bouncy)
                bouncy.store(true, std::memory_order_relaxed);
        }
    });
    return bouncy;
}

} // namespace

bool fill_batches(const Region::Workspace& workspace, std::span<const LaneSet> sets, std::vector<BallBatch>& batches,
                  std::vector<BallRolling>* rolling) {
    const Filler filler(workspace);
    if (rolling)
        make_room(*rolling, sets.size());
    return fill_each(batches, sets.size(), ball_grain, [&](std::size_t k) {
        prefetch_ahead(workspace.context, sets, batches, k);
        filler.fill(batches[k], sets[k], rolling && any_rolls(sets[k]) ? &(*rolling)[k] : nullptr);
    });
}

bool fill_batches(const Region::Workspace& workspace, std::span<const LaneSet> sets,
                  std::vector<ManifoldBatch>& batches) {
    const Filler filler(workspace);
    return fill_each(batches, sets.size(), manifold_grain, [&](std::size_t k) { filler.fill(batches[k], sets[k]); });
}

} // namespace carom::physics
