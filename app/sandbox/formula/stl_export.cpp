#include "app/sandbox/core/sandbox.h"
#include "app/sandbox/formula/formula_features.h"
#include "app/ui/widgets.h"
#include "collision/mesh/builders.h"
#include "collision/solid/solid.h"
#include "scenes/io/output_file.h"
#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"

namespace carom::inline sandbox {
namespace {

/// In the shape's own frame.
TriangleMesh mesh_of(const Shape& shape) {
    if (shape.kind() == ShapeKind::sphere)
        return build::sphere(shape.reach(), 96);
    if (shape.kind() == ShapeKind::box)
        return build::box(shape.bounds({}).min, shape.bounds({}).max);
    const auto& solid = static_cast<const Solid&>(shape);
    TriangleMesh mesh = solid.mesh();
    for (Vec3& vertex : mesh.vertices)
        vertex *= solid.scale();
    return mesh;
}

} // namespace

void add_stl_export(Sandbox& sandbox) {
    sandbox.features.file_menu.emplace_back([](Sandbox& own) {
        const auto index = own.active_body();
        const ShapePtr shape = index ? (*own.frame().bodies)[*index].shape : nullptr;
        if (!ui::menu_item("Export the body as STL...", {}, shape && shape->kind() != ShapeKind::plane))
            return;
        const auto write = [&shell = own.shell, shape](const std::vector<std::string>& paths) {
            write_file(paths.front(), to_stl(mesh_of(*shape)));
            shell.messages.info("Saved " + paths.front() + ", in metres");
        };
        own.shell.files.open({"Export the body as STL",
                              FileRequest::Kind::save,
                              {".stl"},
                              (*own.frame().bodies)[*index].description.name + ".stl",
                              write});
    });
}

} // namespace carom::inline sandbox
