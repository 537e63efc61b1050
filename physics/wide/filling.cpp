#include "physics/wide/filling.h"

#include "collision/base/parallel.h"
#include "physics/contact/contact_law.h"

#include <atomic>
#include <cstring>
#include <utility>

namespace carom {
namespace {

using LaneSet = Region::LaneSet;

/// The share of an overlap that one step removes.
constexpr float easing = 0.4F;
/// A contact that bears a force counts as shut within this many slops. Closing every tiny gap that easing or ringing
/// opens would feed the ringing.
constexpr float play = 4;

bool any_rolls(const LaneSet& set) {
    return std::any_of(set.patches.begin(), set.patches.begin() + set.count,
                       [](const Patch* patch) { return patch->rolling > 0; });
}

/// How many batches a thread fills at a time, about five microseconds' worth.
constexpr std::size_t ball_grain = 32, patch_grain = 4;

/// Keeps close to the size that is needed, and never copies: these are most of a pile's memory.
template <class Batch>
void make_room(std::vector<Batch>& batches, std::size_t count) {
    if (batches.size() < count || batches.size() > count + count / 6 + 16) {
        batches = std::vector<Batch>();
        batches.resize(count + count / 16);
    }
}

class Filler {
public:
    explicit Filler(const Region::Context& context)
        : stage_(context.stage), state_(context.stage.state), bodies_(context.bodies), stand_in_(context.stand_in),
          stride_(context.stride), least_impact_(least_impact(context.stage)) {}

    void fill(BallBatch& batch, const LaneSet& set, BallRolling* rolling) const {
        if (set.count < batch_lanes)
            clear(batch.head, &batch + 1);
        batch.bouncy = false;
        batch.rolling = rolling;
        if (rolling)
            *rolling = {};
        for (int lane = 0; lane < set.count; ++lane) {
            const Patch& patch = *set.patches[lane];
            const Response &a = bodies_.responses[patch.pair.a], &b = bodies_.responses[patch.pair.b];
            const float arm_a = a.scale * a.reach, arm_b = b.scale * b.reach,
                        mobility = a.inverse_mass + b.inverse_mass;
            fill_head(batch.head, lane, patch);
            batch.arm_a[lane] = arm_a;
            batch.arm_b[lane] = arm_b;
            batch.tangent_mass[lane] = 1 / (mobility + arm_a * arm_a + arm_b * arm_b);
            batch.friction.set(lane, (patch.friction - patch.normal * dot(patch.friction, patch.normal)) * stride_);
            fill_normal(batch.contact, lane, patch, *points_of(stage_, patch), mobility, 0);
            batch.restitution[lane] = patch.restitution;
            batch.approach[lane] = bounces(patch) ? patch.approach : 0;
            if (rolling) {
                rolling->scale_a[lane] = a.scale;
                rolling->scale_b[lane] = b.scale;
                rolling->mass[lane] = 1 / (a.scale * a.scale + b.scale * b.scale);
                rolling->arm[lane] =
                    patch.rolling * (a.dynamic && (!b.dynamic || a.reach < b.reach) ? a.reach : b.reach);
                rolling->torque.set(lane, patch.torque * stride_);
            }
            batch.bouncy = batch.bouncy || bounces(patch);
        }
    }

    void fill(PatchBatch& batch, const LaneSet& set) const {
        int count = 0;
        for (int lane = 0; lane < set.count; ++lane)
            count = std::max<int>(count, set.patches[lane]->count);
        const bool rolls = any_rolls(set);
        clear(batch.head, batch.points.data() + count);
        batch.count = count;
        batch.rolls = rolls;
        batch.twists = rolls || count > 1;
        if (batch.twists)
            batch.twist = {};
        if (rolls)
            batch.rolling = {};
        batch.hubs.fill(stand_in_);
        for (int lane = 0; lane < set.count; ++lane) {
            fill_lane(batch, lane, *set.patches[lane]);
            const Response &a = bodies_.responses[set.patches[lane]->pair.a],
                           &b = bodies_.responses[set.patches[lane]->pair.b];
            if (a.dwarfs(b) || b.dwarfs(a)) {
                batch.copies = stand_in_ + 1;
                batch.hubs[lane] =
                    std::exchange((a.dwarfs(b) ? batch.head.a : batch.head.b)[lane], batch.copies + lane);
            }
        }
    }

private:
    /// Zeroes a batch from its head up to `end`, and gives every lane to the stand-in.
    void clear(BatchHead& head, void* end) const {
        std::memset(&head, 0, static_cast<char*>(end) - reinterpret_cast<char*>(&head));
        head.a.fill(stand_in_);
        head.b.fill(stand_in_);
    }

    bool bounces(const Patch& patch) const { return patch.restitution * patch.approach > 0.5F * least_impact_; }

    void fill_head(BatchHead& head, int lane, const Patch& patch) const {
        const Response &a = bodies_.responses[patch.pair.a], &b = bodies_.responses[patch.pair.b];
        head.a[lane] = a.dynamic ? patch.pair.a : stand_in_;
        head.b[lane] = b.dynamic ? patch.pair.b : stand_in_;
        head.inverse_mass_a[lane] = a.inverse_mass;
        head.inverse_mass_b[lane] = b.inverse_mass;
        head.normal.set(lane, patch.normal);
        head.sliding[lane] = patch.sliding;
    }

    void fill_normal(NormalState& contact, int lane, const Patch& patch, const CachedPoint& point, float compliance,
                     float bias) const {
        const float slop = static_cast<float>(tolerance::slop) * patch.size;
        const float clearance = point.separation + slop;
        contact.mass[lane] = 1 / compliance;
        contact.impulse[lane] = point.force * stride_;
        contact.separation[lane] = point.separation - (point.force > 0 ? play * slop : 0);
        contact.total[lane] = 0;
        contact.allowance[lane] = std::max(clearance, easing * clearance) + bias * static_cast<float>(stage_.duration);
    }

    struct Ends {
        Index a, b;
        bool driven; ///< One of them is kinematic.
        /// Each row sees its share of a hub's mass, so that together they cannot overshoot and set the hub swinging.
        float parts_a, parts_b;
    };

    /// Fills a row from its unscaled parts, and returns its angular compliance.
    float fill_row(WideRow& row, int lane, const Ends& ends, const Vec3f& linear, const Vec3f& angular_a,
                   const Vec3f& angular_b) const {
        const Vec3f a = bodies_.scaled(ends.a, angular_a), b = bodies_.scaled(ends.b, angular_b);
        row.angular_a.set(lane, a);
        row.angular_b.set(lane, b);
        if (ends.driven) {
            const bool first = !bodies_.responses[ends.a].dynamic;
            const Kinetics& driver = state_.kinetics[first ? ends.a : ends.b];
            const float speed =
                dot(Vec3f{driver.velocity}, linear) + dot(Vec3f{driver.spin}, first ? angular_a : angular_b);
            row.bias[lane] = first ? -speed : speed;
        }
        return ends.parts_a * dot(a, a) + ends.parts_b * dot(b, b);
    }

    /// One mass serves both rows of a block, so that friction is the same in every heading.
    static float block_mass(const std::array<FrictionRow, 2>& rows, int lane, float stiffest) {
        const float coupling = dot(rows[0].row.angular_a.get(lane), rows[1].row.angular_a.get(lane)) +
                               dot(rows[0].row.angular_b.get(lane), rows[1].row.angular_b.get(lane));
        return 1 / (stiffest + std::abs(coupling));
    }

    void fill_lane(PatchBatch& batch, int lane, const Patch& patch) const {
        const auto [a, b] = patch.pair;
        const Response &first = bodies_.responses[a], &second = bodies_.responses[b];
        const Ends ends{a, b, patch.driven, first.dwarfs(second) ? first.dwarfed : 1,
                        second.dwarfs(first) ? second.dwarfed : 1};
        const float mobility = ends.parts_a * first.inverse_mass + ends.parts_b * second.inverse_mass;
        const std::span<const CachedPoint> points{points_of(stage_, patch), patch.count};
        const Vec3f& normal = patch.normal;
        fill_head(batch.head, lane, patch);
        batch.restitution[lane] = patch.restitution;
        batch.bouncy = batch.bouncy || bounces(patch);

        const auto [centre_a, centre_b] = centre_of_pressure(points, patch.size);
        const float rolling_arm =
            patch.rolling == 0 ? 0
                               : patch.rolling * static_cast<float>(rolling_radius(state_.traits[a], length(centre_a),
                                                                                   state_.traits[b], length(centre_b)));
        for (int k = 0; k < patch.count; ++k) {
            PatchPoint& point = batch.points[k];
            const CachedPoint& source = points[k];
            const float turning =
                fill_row(point.row, lane, ends, normal, cross(source.arm_a, normal), cross(source.arm_b, normal));
            fill_normal(point.contact, lane, patch, source, mobility + turning, point.row.bias[lane]);
            point.twist_arm[lane] = patch.sliding * length(source.arm_a - centre_a) + rolling_arm;
            if (bounces(patch))
                point.approach[lane] = static_cast<float>(
                    dot(state_.kinetics[a].velocity + cross(state_.kinetics[a].spin, Vec3{source.arm_a}) -
                            state_.kinetics[b].velocity - cross(state_.kinetics[b].spin, Vec3{source.arm_b}),
                        Vec3{normal}));
        }

        const Vec3f across =
            normalize(std::abs(normal.x) > 0.6F ? Vec3f{normal.y, -normal.x, 0} : Vec3f{0, normal.z, -normal.y});
        const std::array<Vec3f, 2> tangents{across, cross(normal, across)};
        float sliding = 0, rolling = 0;
        for (int k = 0; k < 2; ++k) {
            const Vec3f& tangent = tangents[k];
            batch.tangents[k].set(lane, tangent);
            sliding = std::max(sliding, fill_row(batch.friction[k].row, lane, ends, tangent, cross(centre_a, tangent),
                                                 cross(centre_b, tangent)));
            batch.friction[k].impulse[lane] = dot(patch.friction, tangent) * stride_;
            if (batch.rolls) {
                rolling = std::max(rolling, fill_row(batch.rolling[k].row, lane, ends, Vec3f{0}, tangent, tangent));
                batch.rolling[k].impulse[lane] = dot(patch.torque, tangent) * stride_;
            }
        }
        batch.tangent_mass[lane] = block_mass(batch.friction, lane, mobility + sliding);
        if (batch.rolls) {
            batch.rolling_mass[lane] = block_mass(batch.rolling, lane, rolling);
            batch.rolling_arm[lane] = rolling_arm;
        }
        if (batch.twists) {
            batch.twist_mass[lane] = 1 / fill_row(batch.twist.row, lane, ends, Vec3f{0}, normal, normal);
            batch.twist.impulse[lane] = dot(patch.torque, normal) * stride_;
        }
    }

    /// Where the last step's forces acted or, without any, the middle of the nearest points.
    static std::array<Vec3f, 2> centre_of_pressure(std::span<const CachedPoint> points, float size) {
        if (points.size() == 1)
            return {points[0].arm_a, points[0].arm_b};
        const bool loaded = std::ranges::any_of(points, [](const CachedPoint& point) { return point.force > 0; });
        Vec3f a{0}, b{0};
        float sum = 0;
        for (const CachedPoint& point : points) {
            const float weight =
                loaded ? point.force
                       : 1 / (static_cast<float>(tolerance::slack) * size + std::max(point.separation, 0.0F));
            a += point.arm_a * weight;
            b += point.arm_b * weight;
            sum += weight;
        }
        return {a * (1 / sum), b * (1 / sum)};
    }

    Stage& stage_;
    const WorldState& state_;
    const WideBodies& bodies_;
    Index stand_in_;
    float stride_, least_impact_;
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

bool fill_batches(const Region::Context& context, std::span<const LaneSet> sets, std::vector<BallBatch>& batches,
                  std::vector<BallRolling>* rolling) {
    const Filler filler(context);
    if (rolling)
        make_room(*rolling, sets.size());
    return fill_each(batches, sets.size(), ball_grain, [&](std::size_t k) {
        prefetch_ahead(context.stage, sets, batches, k);
        filler.fill(batches[k], sets[k], rolling && any_rolls(sets[k]) ? &(*rolling)[k] : nullptr);
    });
}

bool fill_batches(const Region::Context& context, std::span<const LaneSet> sets, std::vector<PatchBatch>& batches) {
    const Filler filler(context);
    return fill_each(batches, sets.size(), patch_grain, [&](std::size_t k) { filler.fill(batches[k], sets[k]); });
}

} // namespace carom
