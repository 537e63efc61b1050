#pragma once

#include "collision/solid/features.h"

namespace carom::solids {

/// Adds features together with their hulls.
class FeatureBuilder {
public:
    explicit FeatureBuilder(FeatureHulls& hulls) : hulls_(hulls) {}

    static bool is_convex(const Crease& crease);

    void add_flat_face(const Face& face);
    /// `points` and `normals` sample the sheet, which is within `pad` of their hull.
    void add_sheet(Face face, const SurfacePoint& anchor, std::span<const Vec3> points, std::span<const Vec3> normals,
                   double pad);
    void add_crease(const Crease& crease);
    /// Adds nothing unless some plane touches the surface at this point alone. `faces` holds the normals round it.
    void add_tip(const Vec3& position, std::span<const Vec3> spokes, std::span<const Vec3> faces, double slack);

    Features features;

private:
    FeatureHulls& hulls_;
    std::vector<Vec3> extremes_;
};

} // namespace carom::solids
