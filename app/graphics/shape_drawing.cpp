#include "app/graphics/shape_drawing.h"

#include "collision/shapes/compound.h"
#include "collision/shapes/convex.h"
#include "collision/solid/solid.h"
#include "collision/solid/surface.h"

#include <map>

namespace carom::inline app {
namespace {

using SharedMesh = std::shared_ptr<const TriangleMesh>;

/// A mesh that many shapes share, and the stretch that makes it one of them.
struct StretchedMesh {
    SharedMesh mesh;
    Vec3 scale;
};

SharedMesh shared_surface(const Shape& shape) {
    return std::make_shared<const TriangleMesh>(surface_mesh(shape));
}

/// Capsules whose proportions are within half a per cent share a mesh.
StretchedMesh capsule_mesh(const Capsule& capsule) {
    constexpr double steps_per_doubling = 72;
    thread_local std::map<long, SharedMesh> meshes;
    const double radius = capsule.radius(), half_length = capsule.reach();
    const long step = std::max(1L, std::lround(steps_per_doubling * std::log2(half_length / radius)));
    const double proportion = std::exp2(static_cast<double>(step) / steps_per_doubling);
    SharedMesh& mesh = meshes[step];
    if (!mesh)
        mesh = shared_surface(Capsule(1, 2 * (proportion - 1)));
    return {mesh, {radius, half_length / proportion, radius}};
}

StretchedMesh convex_mesh(const ConvexShape& shape) {
    static const SharedMesh cylinder = shared_surface(Cylinder(1, 2)), cone = shared_surface(Cone(1, 2));
    const convex::Convex& form = shape.geometry().convex;
    if (form.polytope)
        return {{form.polytope, &form.polytope->mesh}, Vec3{form.scale}};
    if (shape.kind() == ShapeKind::capsule)
        return capsule_mesh(static_cast<const Capsule&>(shape));
    const double radius = form.frustum.radii[0];
    return {shape.kind() == ShapeKind::cone ? cone : cylinder, {radius, form.frustum.half_height, radius}};
}

} // namespace

void add_shape(DrawList& list, const ShapePtr& shape, const Pose& pose, Rgba colour, Outline outline,
               bool exact_formula) {
    if (shape->kind() == ShapeKind::sphere) {
        list.spheres.push_back({pose, static_cast<const Sphere&>(*shape).radius(), colour, outline});
    } else if (shape->kind() == ShapeKind::box) {
        list.boxes.push_back({pose, static_cast<const Box&>(*shape).half_size(), colour, outline});
    } else if (shape->kind() == ShapeKind::plane) {
        const Vec3 normal = pose.orientation * static_cast<const Plane&>(*shape).normal();
        list.planes.push_back({pose.position, normal, colour, outline});
    } else if (shape->kind() == ShapeKind::solid) {
        const auto& solid = static_cast<const Solid&>(*shape);
        list.meshes.push_back({{solid.bake(), &solid.mesh()}, pose, colour, outline, Vec3{solid.scale()}});
        if (exact_formula && solid.tape() != nullptr)
            list.meshes.back().formula = {{solid.bake(), solid.tape()}, solid.clip()};
    } else if (shape->kind() == ShapeKind::compound) {
        for (const Compound::Piece& piece : static_cast<const Compound&>(*shape).pieces())
            add_shape(list, piece.shape, placed_piece(piece, pose).pose, colour, outline, exact_formula);
    } else if (const auto* own = dynamic_cast<const ConvexShape*>(shape.get())) {
        auto [mesh, scale] = convex_mesh(*own);
        list.meshes.push_back({std::move(mesh), pose, colour, outline, scale});
    }
}

} // namespace carom::inline app
