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
constexpr double parts_field_of_view = 26; // degrees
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

PartsPicture empty_studio(const Vec3& up) {
    return {.list = {.grid = false, .shadows = false, .studio = true}, .up = up};
}

void add_parts(PartsPicture& picture, std::vector<Part> parts, const std::vector<int>& left_out,
               const std::string& follow) {
    if (!follow.empty())
        picture.followed = parts[find_part(parts, follow)].mesh.bounds().centre();
    const std::vector<Rgba> colours = part_colours(parts);
    for (std::size_t i = 0; i < parts.size(); ++i)
        if (std::ranges::count(left_out, static_cast<int>(i)) == 0)
            add(picture, std::move(parts[i].mesh), colours[i]);
}

} // namespace

bool names_parts(const std::vector<std::string>& inputs) {
    const std::string& first = inputs.front();
    return inputs.size() > 1 || is_part_file(first) || (is_folder(first) && !preset_text(first)) ||
           is_assembly_scene(first) || is_fit_scene(first);
}

PartsPicture picture_of_parts(LoadedParts loaded, const std::vector<int>& left_out, const std::string& follow) {
    PartsPicture picture = empty_studio(usual_up_axis(loaded.sources[0].file));
    add_parts(picture, std::move(loaded.parts), left_out, follow);
    return picture;
}

PartsPicture picture_of_fit(FitDocument fit, const std::string& follow) {
    PartsPicture picture = empty_studio(usual_up_axis(fit.sources.back()));
    for (std::size_t i = 0; i < fit.components.size(); ++i)
        fit.components[i].mesh = build::placed(std::move(fit.components[i].mesh), fit.choices.components[i].pose);
    add(picture, std::move(fit.shell), with_opacity(shell_colour, 0.35));
    add_parts(picture, std::move(fit.components), {}, follow);
    return picture;
}

PartsPicture load_parts_picture(const std::vector<std::string>& inputs, const std::string& follow, Console& console) {
    const auto heard = [&](auto opened) {
        for (const std::string& warning : opened.warnings)
            console.warn(warning);
        return opened;
    };
    if (inputs.size() == 1 && is_fit_scene(inputs[0]))
        return picture_of_fit(heard(open_fit(inputs, console.progress())), follow);
    if (inputs.size() == 1 && is_assembly_scene(inputs[0])) {
        AssemblyDocument assembly = heard(open_assembly(inputs, std::nullopt, console.progress()));
        return picture_of_parts({std::move(assembly.parts), std::move(assembly.origins)}, assembly.options.left_out,
                                follow);
    }
    return picture_of_parts(heard(load_parts(inputs, {}, &console.progress())), {}, follow);
}

Camera parts_camera(const PartsPicture& picture, const Viewpoint& viewpoint, const Pixel& viewport) {
    Camera camera{.field_of_view = viewpoint.field_of_view.value_or(parts_field_of_view) * pi / 180,
                  .orthographic = viewpoint.orthographic,
                  .world_up = picture.up,
                  .viewport = viewport};
    camera.look_from(ViewSide::corner);
    camera.frame(picture.bounds);
    camera = camera_for(viewpoint, camera, picture.bounds);
    camera.target = picture.followed.value_or(camera.target);
    return camera;
}

} // namespace carom::inline cli
