#include "scenes/document/shape_spec.h"

#include "collision/solid/solid.h"
#include "scenes/document/mesh_file.h"

#include <carom/error.h>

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
    default:
        return solid == other.solid || (solid && other.solid && same_source(*solid, *other.solid));
    }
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

ShapePtr make_shape(const ShapeSpec& spec) {
    switch (spec.form) {
    case ShapeForm::sphere:
        return std::make_shared<Sphere>(spec.radius * spec.scale);
    case ShapeForm::box:
        return std::make_shared<Box>(spec.size * spec.scale);
    case ShapeForm::plane:
        return std::make_shared<Plane>(spec.normal);
    default:
        if (!spec.solid || !spec.solid->shape)
            throw Error{"the shape has no formula or mesh"};
        return spec.scale == 1 ? spec.solid->shape : static_cast<const Solid&>(*spec.solid->shape).scaled(spec.scale);
    }
}

} // namespace carom::inline scenes
