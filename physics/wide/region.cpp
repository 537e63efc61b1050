#include "physics/wide/region.h"

#include "physics/wide/filling.h"

#include <bit>

namespace carom {
namespace {

using LaneSet = Region::LaneSet;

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
    const glm::mat3 rows = transpose(scale_of(body));
    return Vec3f{spin} * rows / Vec3f{dot(rows[0], rows[0]), dot(rows[1], rows[1]), dot(rows[2], rows[2])};
}

void Region::clear() {
    for (std::vector<Patch*>& list : lists_)
        list.clear();
    rolls_ = false;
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
    bouncy_ = fill_batches(context, ball_lanes_, balls_, rolls_ ? &rolling_ : nullptr);
    bouncy_ = fill_batches(context, patch_lanes_, patches_) || bouncy_;
    run(warm, context.bodies.velocities.data());
}

void Region::unpack(const Context& context, std::vector<Impact>& impacts) const {
    Stage& stage = context.stage;
    // What a short stage adds to the forces is mostly corrections. Kept up for a whole piece, they would wreck the next
    // warm start, so only their impulse is carried over.
    const auto share = static_cast<float>(stage.duration / stage.piece);
    const float rate = share / context.stride, least = least_impact(stage);
    const auto keep = [&](auto& force, const auto& impulse) { force = force * (1 - share) + impulse * rate; };
    for (std::size_t k = 0; k < ball_lanes_.size(); ++k) {
        prefetch_ahead(stage, ball_lanes_, balls_, k);
        for (int lane = 0; lane < ball_lanes_[k].count; ++lane) {
            Patch& patch = *ball_lanes_[k].patches[lane];
            const BallBatch& batch = balls_[k];
            keep(points_of(stage, patch)->force, batch.contact.impulse[lane]);
            keep(patch.friction, batch.friction.get(lane));
            keep(patch.torque, batch.rolling ? batch.rolling->torque.get(lane) : Vec3f{0});
            if (patch.approach > least && batch.contact.total[lane] > 0)
                list_impact(stage, patch, batch.contact.total[lane], impacts);
        }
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
                keep(points[n].force, batch.points[n].contact.impulse[lane]);
                total += batch.points[n].contact.total[lane];
            }
            keep(patch.friction, in_plane(batch.friction));
            keep(patch.torque, (batch.twists ? patch.normal * batch.twist.impulse[lane] : Vec3f{0}) +
                                   (batch.rolls ? in_plane(batch.rolling) : Vec3f{0}));
            if (patch.approach > least && total > 0)
                list_impact(stage, patch, total, impacts);
        }
}

} // namespace carom
