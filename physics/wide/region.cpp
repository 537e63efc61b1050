#include "physics/wide/region.h"

#include "physics/wide/filling.h"
#include "physics/wide/unpacking.h"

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

void Region::prefetch_bodies(const WideBody* bodies) const {
    const auto prefetch_ends = [&](const BatchHead& head) {
        for (int lane = 0; lane < batch_lanes; ++lane) {
            prefetch_to_write(bodies[head.a[lane]]);
            prefetch_to_write(bodies[head.b[lane]]);
        }
    };
    for (std::size_t k = 0; k < ball_lanes_.size(); ++k)
        prefetch_ends(balls_[k].head);
    for (std::size_t k = 0; k < patch_lanes_.size(); ++k)
        prefetch_ends(patches_[k].head);
}

void Region::unpack(const Context& context, std::vector<Impact>& impacts) {
    unpack_batches(context, ball_lanes_, balls_, impacts);
    unpack_batches(context, patch_lanes_, patches_, impacts);
}

} // namespace carom
