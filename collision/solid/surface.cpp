#include "collision/solid/surface.h"

#include "collision/mesh/builders.h"
#include "collision/shapes/convex.h"
#include "collision/solid/solid.h"

namespace carom {

TriangleMesh surface_mesh(const Shape& shape) {
    if (const auto* sphere = dynamic_cast<const Sphere*>(&shape))
        return convex::Convex{.rounding = sphere->radius()}.mesh();
    if (const auto* box = dynamic_cast<const Box*>(&shape))
        return build::box(-box->half_size(), box->half_size());
    if (const auto* own = dynamic_cast<const ConvexShape*>(&shape))
        return own->geometry().convex.mesh();
    if (const auto* solid = dynamic_cast<const Solid*>(&shape)) {
        TriangleMesh mesh = solid->mesh();
        for (Vec3& vertex : mesh.vertices)
            vertex *= solid->scale();
        return mesh;
    }
    std::vector<TriangleMesh> shells;
    if (const auto* compound = dynamic_cast<const Compound*>(&shape))
        for (const Compound::Piece& piece : compound->pieces())
            shells.push_back(build::placed(surface_mesh(*piece.shape), piece.pose));
    return build::joined(shells);
}

} // namespace carom
