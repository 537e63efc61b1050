#pragma once

#include "physics/solvers/wide/batches.h"

#include <algorithm>
#include <bit>

namespace carom::physics {

/// How a body answers to impulses in the wide solver. The default does not answer.
struct Response {
    float inverse_mass = 0;
    float scale = 0; ///< The root of the inverse inertia, if that is the same about all axes.
    float reach = 0;
    bool round = false;
    bool dynamic = false;
    bool isotropic = true;
    bool jolted = false;
    bool jointed = false;
    float dwarfed = 0; ///< How many manifolds it has with bodies that it dwarfs, in the regions packed so far.

    /// Whether it is so much larger than the other that it may bear hundreds like it.
    bool dwarfs(const Response& other) const { return dynamic && other.dynamic && reach > 4 * other.reach; }
};

/// The manifolds or the joints of one batch.
template <class Item>
struct LanesOf {
    std::array<Item*, batch_lanes> items;
    int count;
    std::uint8_t struck;  ///< A bit for each lane that took an impact.
    std::uint8_t pressed; ///< Likewise where an obstacle pushed.
};

/// Deals constraints, in their order, each into the first unfinished batch that has neither of its dynamic bodies.
/// This is graph colouring over a moving window, so a batch's bodies are close together in memory.
template <class Item>
void deal(std::span<const std::vector<Item*>> lists, const std::vector<Response>& responses, bool on_hubs,
          std::vector<LanesOf<Item>>& out) {
    if (std::ranges::all_of(lists, &std::vector<Item*>::empty))
        return;
    std::array<LanesOf<Item>, 32> open{};
    // For each body, a bit for each unfinished batch that has it. The last is for those that lanes may have in common.
    thread_local std::vector<std::uint32_t> scratch;
    scratch.resize(std::max(scratch.size(), responses.size() + 1));
    const std::span batches_of{scratch};
    std::uint32_t& shared = batches_of.back();
    std::array<std::array<std::uint32_t*, 2 * batch_lanes>, 32> taken{};
    const auto close = [&](unsigned slot) {
        for (int k = 0; k < 2 * open[slot].count; ++k)
            *taken[slot][k] &= ~(1U << slot);
        if (open[slot].count > 0)
            out.push_back(open[slot]);
        open[slot].count = 0;
    };
    unsigned evicted = 0;
    const auto place = [&](Item* item) {
        const Response &first = responses[item->pair.a], &second = responses[item->pair.b];
        std::uint32_t* a = first.dynamic && !(on_hubs && first.dwarfs(second)) ? &batches_of[item->pair.a] : &shared;
        std::uint32_t* b = second.dynamic && !(on_hubs && second.dwarfs(first)) ? &batches_of[item->pair.b] : &shared;
        shared = 0;
        unsigned slot = std::countr_one(*a | *b);
        if (slot == open.size())
            close(slot = evicted++ % open.size());
        const int lane = open[slot].count++;
        open[slot].items[lane] = item;
        taken[slot][lane + lane] = a;
        taken[slot][lane + lane + 1] = b;
        *a |= 1U << slot;
        *b |= 1U << slot;
        if (lane + 1 == batch_lanes)
            close(slot);
    };
    for (const std::vector<Item*>& items : lists)
        std::ranges::for_each(items, place);
    for (unsigned slot = 0; slot < open.size(); ++slot)
        close(slot);
}

} // namespace carom::physics
