#include "app/cli/parts_picture.h"

#include "app/report/part_colours.h"
#include "collision/mesh/builders.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/fit/fit_document.h"
#include "scenes/format/presets.h"
#include "scenes/io/paths.h"

#include <algorithm>

namespace carom::inline cli {
namespace {

constexpr std::size_t most_points = 200'000;
constexpr Rgba shell_colour = rgb(0xb9c2cc);

void add(PartsPicture& picture, TriangleMesh mesh, Rgba colour) {
    picture.bounds.include(mesh.bounds());
    if (!mesh.triangles.empty()) {
        picture.list.meshes.push_back({.mesh = std::make_shared<TriangleMesh>(std::move(mesh)), .colour = colour});
        return;
    }
    for (std::size_t i = 0; i < mesh.vertices.size(); i += 1 + mesh.vertices.size() / most_points)
        picture.list.points.push_back({mesh.vertices[i], {colour, 3}});
}

} // namespace

bool names_parts(const std::vector<std::string>& inputs) {
    const std::string& first = inputs.front();
    return inputs.size() > 1 || is_part_file(first) || (is_folder(first) && !preset_text(first)) ||
           is_assembly_scene(first) || is_fit_scene(first);
}

PartsPicture load_parts_picture(const std::vector<std::string>& inputs, const std::string& follow, Console& console) {
    PartsPicture picture{.list = {.grid = false, .shadows = false, .studio = true}};
    LoadedParts loaded;
    std::vector<int> left_out;
    if (inputs.size() == 1 && is_fit_scene(inputs[0])) {
        FitDocument fit = open_fit(inputs, console.progress());
        for (std::size_t i = 0; i < fit.components.size(); ++i)
            fit.components[i].mesh = build::placed(std::move(fit.components[i].mesh), fit.choices.components[i].pose);
        picture.up = usual_up_axis(fit.sources.back());
        loaded = {.parts = std::move(fit.components), .warnings = std::move(fit.warnings)};
        add(picture, std::move(fit.shell), with_opacity(shell_colour, 0.35));
    } else if (inputs.size() == 1 && is_assembly_scene(inputs[0])) {
        AssemblyDocument assembly = open_assembly(inputs, std::nullopt, console.progress());
        loaded = {std::move(assembly.parts), std::move(assembly.origins), std::move(assembly.warnings)};
        left_out = assembly.options.left_out;
    } else {
        loaded = load_parts(inputs, {}, &console.progress());
    }
    for (const std::string& warning : loaded.warnings)
        console.warn(warning);
    if (!loaded.sources.empty())
        picture.up = usual_up_axis(loaded.sources[0].file);
    if (!follow.empty())
        picture.followed = loaded.parts[find_part(loaded.parts, follow)].mesh.bounds().centre();
    const std::vector<Rgba> colours = part_colours(loaded.parts);
    for (std::size_t i = 0; i < loaded.parts.size(); ++i)
        if (Part& part = loaded.parts[i]; std::ranges::count(left_out, static_cast<int>(i)) == 0)
            add(picture, std::move(part.mesh), colours[i]);
    return picture;
}

} // namespace carom::inline cli
