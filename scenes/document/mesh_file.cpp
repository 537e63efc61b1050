#include "scenes/document/mesh_file.h"

#include "collision/solid/solid.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <carom/error.h>

#include <fmt/core.h>

namespace carom::inline scenes {

MeshFile::MeshFile(const std::string& path)
    : path_{absolute_path(path)}, loaded_{load_parts({path}, {.assembled = false})}, index_{loaded_.parts},
      states_unit_{!loaded_.unit().empty()} {}

const Part& MeshFile::named(const std::string& name) const {
    if (const auto index = index_.find(name))
        return loaded_.parts[*index];
    std::vector<std::string_view> names;
    for (const Part& part : loaded_.parts)
        names.push_back(part.name);
    throw Error{fmt::format("{} has no part {}; did you mean {}?", printable(path_), cited(name),
                            cited(nearest_word(name, names)))};
}

ShapeSpec MeshFile::shape(const std::string& part, bool true_size) const {
    constexpr double millimetres_per_metre = 1000;
    TriangleMesh mesh = part.empty() ? merged_mesh(loaded_) : named(part).mesh;
    if (states_unit_ && true_size)
        for (Vec3& vertex : mesh.vertices)
            vertex /= millimetres_per_metre;
    SolidSource source{.file = path_, .part = part, .shape = Solid::from_mesh(std::move(mesh))};
    if (states_unit_)
        source.true_size = true_size;
    return {.form = ShapeForm::mesh, .solid = std::make_shared<const SolidSource>(std::move(source))};
}

} // namespace carom::inline scenes
