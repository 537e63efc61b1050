#pragma once

#include "physics/motion/step_context.h"
#include "physics/solvers/wide/border.h"
#include "physics/solvers/wide/dealing.h"
#include "physics/solvers/wide/deflection.h"

#include <glm/ext/matrix_float3x3.hpp>

namespace carom::physics {

/// The bodies of the wide solver, by their index in the world, and then each region's spare ones.
struct WideBodies {
    std::vector<WideBody> velocities, before_kick, shifts;
    /// For bodies with joints: in `linear` and `fourth` the rotation so far, and in `angular` the shift that it
    /// includes.
    std::vector<WideBody> rotations;
    std::vector<Response> responses;
    std::vector<std::vector<glm::mat3>> scales; ///< By chunk, and empty for a chunk whose bodies are all isotropic.
    std::span<const Deflection> deflections;    ///< Empty if no body has one.

    /// S, with S^T S the inverse inertia, of a body that is not isotropic.
    const glm::mat3& scale_of(Index body) const { return scales[body / chunk_size][body % chunk_size]; }
    Vec3f scaled(Index body, const Vec3f& angular) const {
        return responses[body].isotropic ? angular * responses[body].scale : scale_of(body) * angular;
    }
    Vec3 spin_of(Index body, const Vec3f& scaled_spin) const {
        return responses[body].isotropic ? scaled_spin * responses[body].scale : scaled_spin * scale_of(body);
    }
    Quat rotation_of(Index body) const {
        const WideBody& rotation = rotations[body];
        return normalize(Quat{rotation.fourth, Vec3{rotation.linear}});
    }
    Vec3f scaled_spin(Index body, const Vec3& spin) const;
    /// The spin of a body that is not isotropic, once its inertia has turned with it. The angular momentum is kept,
    /// unless that would add energy.
    Vec3 turned_spin(Index body, const Quat& turn) const;
};

/// The contacts that one thread solves at a time: those within a piece of space, or those across the cut between two.
class Region {
public:
    /// A stand-in, copies of hubs before and after a batch, and a gap that keeps regions off each other's cache lines.
    static constexpr Index spare_bodies = 1 + 2 * batch_lanes + 3;

    struct Workspace {
        StepContext& context;
        WideBodies& bodies;
        Index stand_in; ///< For obstacles and empty lanes. The region's other spare bodies follow it.
        float substep, duration;
        float share;          ///< Of a whole interval, that the duration is.
        float slop;           ///< The share of the size.
        const Border* border; ///< Null unless the region works on its copies.
    };

    void clear();
    /// Notes a held manifold between bodies with these responses.
    void add(Manifold& manifold, const Response& a, const Response& b) {
        const bool balls =
            manifold.count == 1 && (a.round || !a.dynamic) && (b.round || !b.dynamic) && !manifold.driven;
        lists_[a.dwarfs(b) || b.dwarfs(a) ? on_hub
                                          : (balls ? of_balls : of_one_point + 1 - std::min<int>(manifold.count, 4))]
            .push_back(&manifold);
        rolls_ = rolls_ || manifold.rolling > 0;
    }
    /// Packs the manifolds into batches, with the forces of the last step.
    void pack(const Workspace& workspace);
    void run(const Pass& pass, WideBody* bodies) {
        run_pass(pass, {balls_.data(), ball_lanes_.size()}, {manifolds_.data(), manifold_lanes_.size()}, bodies);
    }
    /// Sends for the bodies that a pass will write. Those of a cut were last written by other threads.
    void prefetch_bodies(const WideBody* bodies) const;
    /// Lists the manifolds that `shifts` take deeper by more than `threshold`, and all driven ones that go deeper.
    void measure(float threshold, WideBody* shifts, std::vector<std::pair<const Manifold*, float>>& out);
    struct Outcome {
        std::vector<Impact> impacts;
        std::vector<Index> pressed; ///< Bodies that an obstacle has pushed.
    };
    /// Leaves the forces in the cache.
    void unpack(const Workspace& workspace, Outcome& outcome);

    bool bouncy() const { return bouncy_; }

    using LaneSet = LanesOf<Manifold>;

private:
    /// Those of four, three and two points come before `of_one_point`.
    enum List : std::uint8_t { of_balls, of_one_point = 4, on_hub };

    void review_spares();

    std::array<std::vector<Manifold*>, on_hub + 1> lists_;
    std::vector<LaneSet> ball_lanes_, manifold_lanes_;
    std::vector<BallBatch> balls_; ///< These three have spares; the lane sets tell how many are in use.
    std::vector<BallRolling> rolling_;
    std::vector<ManifoldBatch> manifolds_;
    std::size_t most_balls_ = 0, most_manifolds_ = 0; ///< Batches in use, since the last review of the spares.
    unsigned packings_ = 0;
    bool bouncy_ = false, rolls_ = false;
};

} // namespace carom::physics
