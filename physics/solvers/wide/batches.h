#pragma once

#include "physics/state/contact_cache.h"

// The wide solver's data: eight contacts side by side, no two of which share a dynamic body.
//
// Spins are scaled by the root of the inertia, w' = S^-T w with S^T S = I^-1. A row's angular part S (r x n) then
// serves both to read a speed and to apply an impulse. Impulses are kept as they would be for a whole kick.
namespace carom::physics {

inline constexpr int batch_lanes = 8;
/// A large pile does not fit in the cache, so a loop over batches asks for the memory of the one this far on.
inline constexpr std::size_t batches_ahead = 4;

/// One pass removes this share of a joint's error, but no more than so much of its bodies' size, or of a radian.
inline constexpr float joint_correction = 0.8F, most_joint_correction = 0.25F;

/// A joint pulls no harder than would move its bodies this share of their size in a substep. More would make the
/// substep unstable. A joint that needs more opens, which calls for shorter substeps.
inline constexpr float most_joint_pull = 0.5F;

struct alignas(32) Lanes {
    std::array<float, batch_lanes> at;

    float& operator[](int lane) { return at[lane]; }
    float operator[](int lane) const { return at[lane]; }
};

struct Lanes3 {
    Lanes x, y, z;

    Vec3f get(int lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(int lane, const Vec3f& v) {
        x[lane] = v.x;
        y[lane] = v.y;
        z[lane] = v.z;
    }
};

/// A velocity and a scaled spin, or a displacement and a scaled rotation.
struct alignas(32) WideBody {
    Vec3f linear{0};
    float fourth = 0; ///< Where `linear` is the vector part of a quaternion, its scalar part.
    Vec3f angular{0};
    float unused = 0;
};

struct BatchHead {
    alignas(32) std::array<std::uint32_t, batch_lanes> a, b;
    Lanes inverse_mass_a, inverse_mass_b;
    Lanes3 normal;
    Lanes sliding; ///< The coefficient of friction.
};

struct NormalState {
    Lanes mass, impulse;
    Lanes separation; ///< Kept up from substep to substep.
    Lanes total;      ///< The impulse over the step so far.
    Lanes allowance;  ///< How far the contact may close in the whole step before positions are corrected.
    Lanes gap;        ///< How far it may close without going deeper.
};

/// The rolling friction of a BallBatch. Most have none, and a pass over a large pile is as fast as its memory.
struct BallRolling {
    Lanes scale_a, scale_b, mass, arm;
    Lanes3 torque;
};

/// Balls against balls or against what stands still. Their arms lie along the normal.
struct BallBatch {
    BatchHead head;
    Lanes arm_a, arm_b; ///< The scaled radii.
    Lanes tangent_mass;
    Lanes3 friction;
    NormalState contact;
    Lanes restitution, approach;
    bool bouncy;
    BallRolling* rolling; ///< Null if no lane has any.
};

struct WideRow {
    Lanes3 angular_a, angular_b;
    Lanes bias; ///< The speed that a kinematic body gives the row.
};

struct FrictionRow {
    WideRow row;
    Lanes impulse;
};

/// One number for both rows of a manifold's sliding friction, and one for its twist.
struct FrictionFactors {
    Lanes slide, twist;
};

struct ManifoldPoint {
    WideRow row;
    NormalState contact;
    Lanes approach;
};

/// Any manifolds. Friction acts once for each, at its centre of pressure, with a twist about the normal.
/// The two share one bound, an ellipsoid (Howe and Cutkosky 1996), so that a face that spins slides easily.
struct ManifoldBatch {
    BatchHead head;
    std::array<Lanes3, 2> tangents;
    FrictionFactors sticking, slipping; ///< The changes of impulse for a unit of speed.
    FrictionFactors needs;              ///< The normal impulse that a unit of impulse needs, if it acts alone.
    Lanes rolling_mass, rolling_arm, restitution;
    int count; ///< Of points, in the lane that has most.
    bool bouncy, twists, rolls, driven;
    /// A large body among small ones, a hub, would need a batch for each of its contacts. So each lane works on a copy
    /// of it, and their changes are added up afterwards. These give each lane's hub and the first of the eight copies.
    std::array<std::uint32_t, batch_lanes> hubs;
    std::uint32_t copies; ///< Zero if the batch has no hubs.
    std::array<FrictionRow, 2> friction;
    std::array<ManifoldPoint, 4> points;
    FrictionRow twist;
    std::array<FrictionRow, 2> rolling;
};

/// How much deeper a contact has gone during the solve.
struct Strain {
    const BatchHead* batch;
    int lane;
    float growth; ///< m.
};

/// One pass over batches.
struct Pass {
    enum class Kind : std::uint8_t {
        warm,    ///< Applies the impulses that the batches start with.
        kick,    ///< One Gauss-Seidel iteration on the velocities.
        rebound, ///< Gives back the restitution's share of the impulses of impacts.
        correct, ///< One iteration on the displacements, against overlap.
        measure  ///< Lists the contacts that the displacements take deeper by more than `threshold`.
    };
    Kind kind = Kind::kick;
    float share = 1;    ///< Of a whole kick.
    float substep = 0;  ///< s.
    bool moving = true; ///< Whether the separations change over the substep.
    bool last = false;  ///< No substep follows this kick.
    float threshold = 0;
    std::vector<Strain>* strains = nullptr;
};

void run_pass(const Pass& pass, std::span<BallBatch> balls, std::span<ManifoldBatch> manifolds, WideBody* bodies);

/// What happens to the bodies between two kicks.
struct Substep {
    float duration = 0;
    float ratio = 1; ///< Of the coming kick to the last.
    float keep = 1;  ///< The share of the velocity that is kept; below one only while forces are being sought.
};

/// Moves the bodies and starts their next kick. Their rows do not change within a step, so repeating the last kick's
/// change of velocity is the whole warm start.
void substep_bodies(const Substep& substep, bool backward, std::span<WideBody> velocities, WideBody* before_kick,
                    WideBody* shifts);

} // namespace carom::physics
