#include "app/sandbox/core/sandbox.h"
#include "app/sandbox/formula/formula_features.h"
#include "app/ui/widgets.h"
#include "collision/solid/surface.h"
#include "scenes/io/output_file.h"
#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"

namespace carom::inline sandbox {

void add_stl_export(Sandbox& sandbox) {
    sandbox.features.file_menu.emplace_back([](Sandbox& own) {
        const auto index = own.active_body();
        const ShapePtr shape = index ? (*own.frame().bodies)[*index].shape : nullptr;
        if (!ui::menu_item("Export the body as STL...", {}, shape && shape->kind() != ShapeKind::plane))
            return;
        const auto write = [&shell = own.shell, shape](const std::vector<std::string>& paths) {
            write_file(paths.front(), to_stl(surface_mesh(*shape)));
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
