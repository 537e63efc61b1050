#include "scenes/document/shape_spec.h"

#include "collision/solid/solid.h"
#include "scenes/document/mesh_file.h"

#include <carom/error.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

ShapeSpec solid_shape(ShapeForm form, SolidSource source) {
    return {.form = form, .solid = std::make_shared<const SolidSource>(std::move(source))};
}

bool same_source(const SolidSource& a, const SolidSource& b) {
    return a.formula == b.formula && a.parameters == b.parameters && a.bounds == b.bounds && a.file == b.file &&
           a.part == b.part && a.true_size == b.true_size && a.mesh.vertices == b.mesh.vertices &&
           a.mesh.triangles == b.mesh.triangles;
}

ShapePtr make_compound(const ShapeSpec& spec, double density) {
    if (!spec.pieces)
        throw Error{"a compound needs at least one piece"};
    std::vector<Compound::Piece> pieces;
    for (ShapePiece piece : *spec.pieces) {
        const double own = piece.density.value_or(density);
        piece.shape.scale *= spec.scale;
        piece.pose.position *= spec.scale;
        pieces.push_back({make_shape(piece.shape, own), piece.pose, own / density});
    }
    return std::make_shared<Compound>(std::move(pieces));
}

ShapePtr scaled_solid(const ShapeSpec& spec) {
    if (!spec.solid || !spec.solid->shape)
        throw Error{"the shape has no formula or mesh"};
    const ShapePtr& shape = spec.solid->shape;
    if (spec.scale == 1)
        return shape;
    if (spec.form == ShapeForm::hull)
        return std::make_shared<Hull>(static_cast<const Hull&>(*shape), spec.scale);
    return static_cast<const Solid&>(*shape).scaled(spec.scale);
}

} // namespace

bool ShapeSpec::operator==(const ShapeSpec& other) const {
    if (form != other.form || scale != other.scale)
        return false;
    switch (form) {
    case ShapeForm::sphere:
        return radius == other.radius;
    case ShapeForm::box:
        return size == other.size;
    case ShapeForm::plane:
        return normal == other.normal;
    case ShapeForm::cylinder:
    case ShapeForm::cone:
    case ShapeForm::capsule:
        return radius == other.radius && height == other.height;
    case ShapeForm::compound:
        return pieces == other.pieces || (pieces && other.pieces && *pieces == *other.pieces);
    default:
        return solid == other.solid || (solid && other.solid && same_source(*solid, *other.solid));
    }
}

std::vector<SolidSourcePtr> solids_in(const ShapeSpec& shape) {
    std::vector<SolidSourcePtr> solids;
    if (shape.solid)
        solids.push_back(shape.solid);
    if (shape.pieces)
        for (const ShapePiece& piece : *shape.pieces)
            std::ranges::copy(solids_in(piece.shape), std::back_inserter(solids));
    return solids;
}

ShapeSpec compound_shape(std::vector<ShapePiece> pieces) {
    return {.form = ShapeForm::compound, .pieces = std::make_shared<const std::vector<ShapePiece>>(std::move(pieces))};
}

ShapeSpec sphere_shape(double radius) {
    return {.form = ShapeForm::sphere, .radius = radius};
}

ShapeSpec box_shape(const Vec3& size) {
    return {.form = ShapeForm::box, .size = size};
}

ShapeSpec plane_shape(const Vec3& normal) {
    return {.form = ShapeForm::plane, .normal = normal};
}

ShapeSpec function_shape(SolidSource source) {
    // In the order that a scene file gives them back.
    const ParameterValues values{source.parameters.begin(), source.parameters.end()};
    source.parameters.assign(values.begin(), values.end());
    if (!source.shape)
        source.shape = make_formula_solid(source.formula, source.bounds, values);
    return solid_shape(ShapeForm::function, std::move(source));
}

ShapeSpec mesh_file_shape(const std::string& file) {
    return MeshFile{file}.shape("", true);
}

ShapeSpec mesh_shape(TriangleMesh mesh) {
    ShapePtr shape = make_mesh_solid(mesh.vertices, mesh.triangles);
    return solid_shape(ShapeForm::mesh, {.mesh = std::move(mesh), .shape = std::move(shape)});
}

ShapeSpec hull_shape(std::vector<Vec3> vertices) {
    ShapePtr shape = std::make_shared<Hull>(vertices);
    return solid_shape(ShapeForm::hull, {.mesh = {std::move(vertices)}, .shape = std::move(shape)});
}

ShapePtr make_shape(const ShapeSpec& spec, double density) {
    switch (spec.form) {
    case ShapeForm::sphere:
        return std::make_shared<Sphere>(spec.radius * spec.scale);
    case ShapeForm::box:
        return std::make_shared<Box>(spec.size * spec.scale);
    case ShapeForm::plane:
        return std::make_shared<Plane>(spec.normal);
    case ShapeForm::cylinder:
        return std::make_shared<Cylinder>(spec.radius * spec.scale, spec.height * spec.scale);
    case ShapeForm::cone:
        return std::make_shared<Cone>(spec.radius * spec.scale, spec.height * spec.scale);
    case ShapeForm::capsule:
        return std::make_shared<Capsule>(spec.radius * spec.scale, spec.height * spec.scale);
    case ShapeForm::compound:
        return make_compound(spec, density);
    default:
        return scaled_solid(spec);
    }
}

} // namespace carom::inline scenes
