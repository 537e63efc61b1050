#include "physics/wide/region.h"

#include "physics/contact/contact_law.h"

#include <bit>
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

/// Deals patches, in their order, each into the first unfinished batch that has neither of its dynamic bodies.
/// This is graph colouring over a moving window, so a batch's bodies are close together in memory.
void deal(std::span<Patch* const> patches, std::vector<Response>& responses, bool on_hubs, std::vector<LaneSet>& out) {
    std::array<LaneSet, 32> open{};
    std::array<std::array<Response*, 2 * batch_lanes>, 32> taken{};
    Response shared; // Stands for the bodies that lanes may have in common.
    const auto close = [&](unsigned slot) {
        for (int k = 0; k < 2 * open[slot].count; ++k)
            taken[slot][k]->open_batches &= ~(1U << slot);
        if (open[slot].count > 0)
            out.push_back(open[slot]);
        open[slot].count = 0;
    };
    unsigned evicted = 0;
    for (Patch* patch : patches) {
        Response &first = responses[patch->pair.a], &second = responses[patch->pair.b];
        Response* a = first.dynamic && !(on_hubs && first.dwarfs(second)) ? &first : &shared;
        Response* b = second.dynamic && !(on_hubs && second.dwarfs(first)) ? &second : &shared;
        shared.open_batches = 0;
        unsigned slot = std::countr_one(a->open_batches | b->open_batches);
        if (slot == open.size())
            close(slot = evicted++ % open.size());
        const int lane = open[slot].count++;
        open[slot].patches[lane] = patch;
        taken[slot][lane + lane] = a;
        taken[slot][lane + lane + 1] = b;
        a->open_batches |= 1U << slot;
        b->open_batches |= 1U << slot;
        if (lane + 1 == batch_lanes)
            close(slot);
    }
    for (unsigned slot = 0; slot < open.size(); ++slot)
        close(slot);
}

CachedPoint* points_of(Stage& stage, const Patch& patch) {
    return stage.state.contacts[patch.pair.a / chunk_size].points.data() + patch.first;
}

/// Impacts slower than this get no rebound and are not listed: they are what a pile's own settling looks like.
float least_impact(const Stage& stage) {
    return static_cast<float>(length(stage.state.settings.gravity) * stage.state.settings.step);
}

class Filler {
public:
    explicit Filler(const Region::Context& context)
        : stage_(context.stage), state_(context.stage.state), bodies_(context.bodies), stand_in_(context.stand_in),
          stride_(context.stride), least_impact_(least_impact(context.stage)) {}

    void fill(BallBatch& batch, const LaneSet& set) const {
        if (set.count < batch_lanes)
            clear(batch.head, &batch + 1);
        batch.bouncy = false;
        batch.rolls = std::any_of(set.patches.begin(), set.patches.begin() + set.count,
                                  [](const Patch* patch) { return patch->rolling > 0; });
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
            if (batch.rolls) {
                batch.scale_a[lane] = a.scale;
                batch.scale_b[lane] = b.scale;
                batch.rolling_mass[lane] = 1 / (a.scale * a.scale + b.scale * b.scale);
                batch.rolling_arm[lane] =
                    patch.rolling * (a.dynamic && (!b.dynamic || a.reach < b.reach) ? a.reach : b.reach);
                batch.torque.set(lane, patch.torque * stride_);
            }
            batch.bouncy = batch.bouncy || bounces(patch);
        }
    }

    void fill(PatchBatch& batch, const LaneSet& set) const {
        int count = 0;
        bool rolls = false;
        for (int lane = 0; lane < set.count; ++lane) {
            count = std::max<int>(count, set.patches[lane]->count);
            rolls = rolls || set.patches[lane]->rolling > 0;
        }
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

void list_impact(Stage& stage, const Patch& patch, float total, std::vector<Impact>& impacts) {
    const std::span<const CachedPoint> points{points_of(stage, patch), patch.count};
    const CachedPoint& first = *std::ranges::min_element(points, {}, &CachedPoint::separation);
    const double time = std::clamp<double>(first.separation / patch.approach, 0, stage.duration);
    impacts.push_back(
        {stage.clock + time, stage.state.id_of(patch.pair.a), stage.state.id_of(patch.pair.b),
         stage.starts[patch.pair.a].centre + stage.starts[patch.pair.a].velocity * time + Vec3{first.arm_a},
         Vec3{patch.normal}, patch.approach, (1 + patch.restitution) * total});
}

} // namespace

Vec3f WideBodies::scaled_spin(Index body, const Vec3& spin) const {
    if (responses[body].isotropic)
        return Vec3f{spin} * (1 / responses[body].scale);
    // The rows of S are the principal axes, each times the root of its inverse moment.
    const glm::mat3 rows = transpose(scales[body]);
    return Vec3f{spin} * rows / Vec3f{dot(rows[0], rows[0]), dot(rows[1], rows[1]), dot(rows[2], rows[2])};
}

void Region::clear() {
    for (std::vector<Patch*>& list : lists_)
        list.clear();
}

void Region::pack(const Context& context, const Pass& warm) {
    ball_lanes_.clear();
    patch_lanes_.clear();
    for (const Patch* patch : lists_[on_hub]) {
        Response &a = context.bodies.responses[patch->pair.a], &b = context.bodies.responses[patch->pair.b];
        ++(a.dwarfs(b) ? a : b).dwarfed;
    }
    for (std::size_t k = 0; k < lists_.size(); ++k)
        deal(lists_[k], context.bodies.responses, k == on_hub, k == of_balls ? ball_lanes_ : patch_lanes_);
    const Filler filler(context);
    bouncy_ = false;
    const auto fill = [&](auto& batches, const std::vector<LaneSet>& sets) {
        if (batches.size() < sets.size()) {
            batches.clear();
            batches.shrink_to_fit();
            batches.resize(sets.size() + sets.size() / 8);
        }
        for (std::size_t k = 0; k < sets.size(); ++k) {
            filler.fill(batches[k], sets[k]);
            bouncy_ = bouncy_ || batches[k].bouncy;
        }
    };
    fill(balls_, ball_lanes_);
    fill(patches_, patch_lanes_);
    run(warm, context.bodies.velocities.data());
}

void Region::unpack(const Context& context, std::vector<Impact>& impacts) const {
    Stage& stage = context.stage;
    // The impulses of a very short step are mostly corrections; as forces they would wreck the next warm start.
    const bool keep = stage.duration > 0.04 * stage.state.settings.step;
    const float rate = 1 / context.stride, least = least_impact(stage);
    for (std::size_t k = 0; k < ball_lanes_.size(); ++k)
        for (int lane = 0; lane < ball_lanes_[k].count; ++lane) {
            Patch& patch = *ball_lanes_[k].patches[lane];
            const BallBatch& batch = balls_[k];
            if (keep) {
                points_of(stage, patch)->force = batch.contact.impulse[lane] * rate;
                patch.friction = batch.friction.get(lane) * rate;
                patch.torque = batch.rolls ? batch.torque.get(lane) * rate : Vec3f{0};
            }
            if (patch.approach > least && batch.contact.total[lane] > 0)
                list_impact(stage, patch, batch.contact.total[lane], impacts);
        }
    for (std::size_t k = 0; k < patch_lanes_.size(); ++k)
        for (int lane = 0; lane < patch_lanes_[k].count; ++lane) {
            Patch& patch = *patch_lanes_[k].patches[lane];
            const PatchBatch& batch = patches_[k];
            const auto in_plane = [&](const std::array<FrictionRow, 2>& rows) {
                return batch.tangents[0].get(lane) * rows[0].impulse[lane] +
                       batch.tangents[1].get(lane) * rows[1].impulse[lane];
            };
            CachedPoint* points = points_of(stage, patch);
            float total = 0;
            for (int n = 0; n < patch.count; ++n) {
                points[n].force = keep ? batch.points[n].contact.impulse[lane] * rate : points[n].force;
                total += batch.points[n].contact.total[lane];
            }
            if (keep) {
                patch.friction = in_plane(batch.friction) * rate;
                patch.torque = ((batch.twists ? patch.normal * batch.twist.impulse[lane] : Vec3f{0}) +
                                (batch.rolls ? in_plane(batch.rolling) : Vec3f{0})) *
                               rate;
            }
            if (patch.approach > least && total > 0)
                list_impact(stage, patch, total, impacts);
        }
}

} // namespace carom
