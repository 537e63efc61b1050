#pragma once

#include "collision/mesh/signed_surface.h"
#include "collision/solid/model.h"
#include "collision/solid/recognition.h"

#include <mutex>
#include <string>

namespace carom {

class Progress;

/// Everything that is worked out once for a formula or a mesh.
struct Bake final : solids::Model {
    Bake(const Tape& tape, const Aabb& clip, Progress& progress);
    explicit Bake(TriangleMesh mesh);

    bool contains(const Vec3& point) const override;
    Depth depth(const Vec3& point) const override;
    Depth rough_depth(const Vec3& point) const override;
    /// Where a ray first enters.
    std::optional<RayHit> cast_ray(const Ray& ray, double limit) const;

    /// Of an open mesh whose holes are small, the bake with those covered; else null. It is made on first use.
    const std::shared_ptr<const Bake>& filled() const;

    SignedSurface surface; ///< For a formula, a finer mesh than that of its features.
    Aabb bounds;
    VolumeProperties volume;
    std::string warning;
    std::optional<solids::Form> form; ///< The simpler shape that it is, if any.

private:
    void measure(solids::FeatureHulls hulls, double pad);
    void measure_thickness();

    mutable std::once_flag filling_;
    mutable std::shared_ptr<const Bake> filled_;
};

} // namespace carom
