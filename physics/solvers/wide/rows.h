#pragma once

#include "physics/solvers/wide/batches.h"

#include <glm/ext/matrix_float3x3.hpp>

// The arithmetic of filling a batch, for all its lanes at once.
namespace carom::physics {

struct RowTimes {
    float substep, duration; ///< s.
    float slop;              ///< The share of the size; see tolerance::slop.
};

/// Side by side, with zeros for the lanes that are not there.
struct BallSources {
    Lanes count, size; ///< As in Manifold.
    Lanes separation, force;
    Lanes3 friction;
};

/// A manifold's numbers are read where they lie, four at a time. A lane that is not there has a manifold of no points.
struct ManifoldSources {
    struct End {
        /// S is such a matrix times `scale`.
        std::array<const glm::mat3*, batch_lanes> matrices;
        Lanes scale;
        /// Each row sees its share of a hub's mass, so that together they cannot overshoot and set the hub swinging.
        Lanes parts;
        Lanes3 drive, spin_drive; ///< A kinematic body's velocity and spin, negated for body a. Only if `driven`.
    };

    std::array<const Manifold*, batch_lanes> manifolds;
    std::array<const CachedPoint*, batch_lanes> points;
    Lanes count;
    End a, b;
    Vec3f plane{1};        ///< Zero along the normal of a flat world.
    bool isotropic = true; ///< Every matrix is the identity.
    bool driven = false;
};

/// Completes a batch that has its head and its arms.
void make_rows(const BallSources& sources, const RowTimes& times, BallBatch& batch);
/// Completes a batch that has its bodies, its count and its flags. It leaves each point's approach at zero.
void make_rows(const ManifoldSources& sources, const RowTimes& times, ManifoldBatch& batch);

} // namespace carom::physics
