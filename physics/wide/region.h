#pragma once

#include "physics/step/stage.h"
#include "physics/wide/batches.h"

#include <glm/ext/matrix_float3x3.hpp>

namespace carom {

/// How a body answers to impulses in the wide solver. The default does not answer.
struct Response {
    float inverse_mass = 0;
    float scale = 0; ///< The root of the inverse inertia, if that is the same about all axes.
    float reach = 0;
    bool round = false;
    bool dynamic = false;
    bool isotropic = true;
    bool jolted = false;
    std::uint32_t open_batches = 0; ///< While batches are filled, a bit for each unfinished one that has the body.

    float dwarfed = 0; ///< How many patches it has with bodies that it dwarfs, in the regions packed so far.

    /// Whether it is so much larger than the other that it may bear hundreds like it.
    bool dwarfs(const Response& other) const { return dynamic && other.dynamic && reach > 4 * other.reach; }
};

/// The bodies of the wide solver, by their index in the world, and then each region's spare ones.
struct WideBodies {
    std::vector<WideBody> velocities, before_kick, shifts;
    std::vector<Response> responses;
    std::vector<std::vector<glm::mat3>> scales; ///< By chunk, and empty for a chunk whose bodies are all isotropic.

    /// S, with S^T S the inverse inertia, of a body that is not isotropic.
    const glm::mat3& scale_of(Index body) const { return scales[body / chunk_size][body % chunk_size]; }
    Vec3f scaled(Index body, const Vec3f& angular) const {
        return responses[body].isotropic ? angular * responses[body].scale : scale_of(body) * angular;
    }
    Vec3 spin_of(Index body, const Vec3f& scaled_spin) const {
        return responses[body].isotropic ? scaled_spin * responses[body].scale : scaled_spin * scale_of(body);
    }
    Vec3f scaled_spin(Index body, const Vec3& spin) const;
};

/// The contacts that one thread solves at a time: those within a piece of space, or those across the cut between two.
class Region {
public:
    /// A stand-in, copies of hubs before and after a batch, and a gap that keeps regions off each other's cache lines.
    static constexpr Index spare_bodies = 1 + 2 * batch_lanes + 3;

    struct Context {
        Stage& stage;
        WideBodies& bodies;
        Index stand_in; ///< For obstacles and empty lanes. The region's other spare bodies follow it.
        float stride;
    };

    void clear();
    /// Notes a held patch between bodies with these responses.
    void add(Patch& patch, const Response& a, const Response& b) {
        const bool balls = patch.count == 1 && (a.round || !a.dynamic) && (b.round || !b.dynamic) && !patch.driven;
        lists_[a.dwarfs(b) || b.dwarfs(a) ? on_hub : (balls ? of_balls : (patch.count == 1 ? of_one_point : other))]
            .push_back(&patch);
        rolls_ = rolls_ || patch.rolling > 0;
    }
    /// Packs the patches into batches, with the forces of the last step, and applies those by the pass `warm`.
    void pack(const Context& context, const Pass& warm);
    void run(const Pass& pass, WideBody* bodies) {
        run_pass(pass, {balls_.data(), ball_lanes_.size()}, {patches_.data(), patch_lanes_.size()}, bodies);
    }
    /// Sends for the bodies that a pass will write. Those of a cut were last written by other threads.
    void prefetch_bodies(const WideBody* bodies) const;
    /// Leaves the forces in the cache, and lists the impacts that were taken.
    void unpack(const Context& context, std::vector<Impact>& impacts);

    bool bouncy() const { return bouncy_; }

    struct LaneSet {
        std::array<Patch*, batch_lanes> patches;
        int count;
        std::uint8_t struck; ///< A bit for each lane that took an impact.
    };

private:
    enum List : std::uint8_t { of_balls, of_one_point, other, on_hub };

    std::array<std::vector<Patch*>, 4> lists_;
    std::vector<LaneSet> ball_lanes_, patch_lanes_;
    std::vector<BallBatch> balls_; ///< These three have spares; the lane sets tell how many are in use.
    std::vector<BallRolling> rolling_;
    std::vector<PatchBatch> patches_;
    bool bouncy_ = false, rolls_ = false;
};

} // namespace carom
