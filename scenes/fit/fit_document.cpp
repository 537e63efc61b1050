#include "scenes/fit/fit_document.h"

#include "collision/mesh/builders.h"
#include "scenes/assembly/opened_file.h"
#include "scenes/document/scene_body.h"
#include "scenes/fit/ear_canal.h"
#include "scenes/format/toml_editor.h"
#include "scenes/format/toml_reader.h"
#include "scenes/io/input_file.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/part_files.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {

struct OpenedFit : OpenedFile {
    std::string title;
    std::vector<std::size_t> posed;   ///< The component of each of its poses.
    std::vector<ComponentPose> poses; ///< Of every component.
};

namespace {

constexpr std::size_t most_components = 200;
constexpr std::size_t most_scene_bytes = 4 * mebibyte;
/// No real length comes near this, and squares of larger ones would swamp the shell's own size.
constexpr double farthest = 1e12;

bool names_preset(const std::string& source) {
    return source == ear_canal_preset && !path_exists(source);
}

std::vector<std::string> component_files(std::span<const std::string> sources) {
    std::vector<std::string> files;
    for (const std::string& source : sources.first(sources.size() - 1)) {
        if (!is_folder(source)) {
            files.push_back(source);
            continue;
        }
        const std::size_t before = files.size();
        for (const std::string& file : list_folder(source))
            if (is_part_file(file) && !is_folder(file) &&
                relative_path(source, file) != relative_path(source, sources.back()))
                files.push_back(file);
        if (files.size() == before)
            throw Error(fmt::format("{}: the folder holds no component files", printable(source)));
    }
    if (files.size() > most_components)
        throw Error(fmt::format("there are {} components, and the limit is {}", files.size(), most_components));
    return files;
}

/// All the parts of a file as one. Counts the file in `in_millimetres` if it states a unit.
Part read_whole(const std::string& file, std::size_t& in_millimetres, Progress& progress) {
    LoadedParts loaded = load_parts({file}, {.assembled = false}, &progress);
    in_millimetres += !loaded.unit().empty();
    std::vector<TriangleMesh> meshes;
    for (Part& part : loaded.parts)
        meshes.push_back(std::move(part.mesh));
    return {printable(file_stem(file)), build::joined(meshes), loaded.parts[0].colour};
}

FitDocument open_files(std::span<const std::string> sources, Progress& progress) {
    FitDocument document{.title = printable(file_stem(sources.back())), .sources = {sources.begin(), sources.end()}};
    std::size_t in_millimetres = 0;
    for (const std::string& file : component_files(sources)) {
        Part part = read_whole(file, in_millimetres, progress);
        const std::string stem = part.name;
        for (int copy = 2; std::ranges::count(document.components, part.name, &Part::name) > 0; ++copy)
            part.name = fmt::format("{}#{}", stem, copy);
        document.components.push_back(std::move(part));
    }
    document.shell = read_whole(sources.back(), in_millimetres, progress).mesh;
    document.choices.components.resize(document.components.size());
    if (in_millimetres > document.components.size())
        document.unit = "mm";
    else if (in_millimetres > 0)
        document.warnings.emplace_back(
            "Only some of the files state a unit; the others are taken to be in millimetres.");
    const double shell_size = length(document.shell.bounds().size());
    for (const Part& part : document.components)
        if (length(part.mesh.bounds().size()) > 2 * shell_size)
            document.warnings.push_back(fmt::format(
                "{} is far larger than the shell. The shell is the last file named, and all must share one unit.",
                cited(part.name)));
    return document;
}

Quat read_orientation(const TomlValue& value) {
    const std::vector<TomlValue> list = value.list(4, 4);
    const Quat q{list[0].number(), list[1].number(), list[2].number(), list[3].number()};
    if (!(length(q) > 1e-12 && length(q) < farthest))
        value.fail("must be a quaternion [w, x, y, z] of about unit length");
    return std::abs(length(q) - 1) < 1e-14 ? q : normalize(q);
}

/// Returns its component.
std::size_t read_pose(const TomlTable& table, FitDocument& document) {
    table.allow({"component", "position", "rotation", "orientation", "locked"});
    std::vector<std::string_view> names;
    for (const Part& part : document.components)
        names.push_back(part.name);
    const std::string& name = table.at("component").text();
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        table.fail("component",
                   fmt::format("there is no {}; did you mean {}?", cited(name), cited(nearest_word(name, names))));
    const auto component = static_cast<std::size_t>(found - names.begin());
    auto& [pose, locked] = document.choices.components[component];
    table.read("position", pose.position);
    table.read("locked", locked);
    if (!(length(pose.position) < farthest))
        table.fail("position", "is too far from the origin");
    if (table.find("rotation") && table.find("orientation"))
        table.fail("rotation", "give either rotation or orientation");
    if (const auto rotation = table.find("rotation"))
        pose.orientation = from_degrees(rotation->vector());
    if (const auto orientation = table.find("orientation"))
        pose.orientation = read_orientation(*orientation);
    return component;
}

FitDocument open_named_geometry(const TomlTable& table, const std::string& folder, OpenedFile& opened,
                                Progress& progress) {
    if (const auto preset = table.find("preset")) {
        preset->choice(std::array<std::string_view, 1>{ear_canal_preset});
        if (table.find("shell") || table.find("components"))
            preset->fail("give either a preset, or a shell and components");
        return make_ear_canal();
    }
    std::vector<std::string> sources;
    std::vector<TomlValue> names = table.at("components").list(1, most_components);
    names.push_back(table.at("shell"));
    for (const TomlValue& name : names) {
        opened.written_sources.push_back(name.text());
        if (!path_exists(sources.emplace_back(resolve_path(folder, name.text()))))
            name.fail(fmt::format("there is no file {}", cited(name.text())));
    }
    return open_files(sources, progress);
}

/// The poses that the opened file has, in its order, and then those that it lacks.
std::vector<TomlFields> pose_fields(const FitDocument& document, const OpenedFit* opened) {
    std::vector<std::size_t> posed = opened != nullptr ? opened->posed : std::vector<std::size_t>{};
    for (std::size_t k = 0; k < document.components.size(); ++k)
        if (opened == nullptr ||
            (document.choices.components[k] != opened->poses[k] && std::ranges::count(posed, k) == 0))
            posed.push_back(k);
    std::vector<TomlFields> tables;
    for (const std::size_t k : posed) {
        const auto& [pose, locked] = document.choices.components[k];
        TomlFields& fields = tables.emplace_back().add("component", document.components[k].name);
        fields.add("position", pose.position).add("orientation", pose.orientation).add("locked", locked, false);
    }
    return tables;
}

TomlFields scene_fields(const FitDocument& document, const std::string& path, const OpenedFit* opened) {
    TomlFields table;
    if (document.sources.size() == 1) {
        table.add("preset", document.sources[0]);
    } else {
        std::vector<std::string> files = written_sources(document.sources, parent_folder(path), opened);
        table.add("shell", files.back());
        files.pop_back();
        table.add("components", files);
    }
    const FitOptions& options = document.choices.options;
    table.add("method", fit_method_names[static_cast<std::size_t>(options.method)]).add("clearance", options.clearance);
    std::vector<TomlFields> poses = pose_fields(document, opened);
    std::vector<std::optional<std::size_t>> origins(poses.size());
    for (std::size_t k = 0; opened != nullptr && k < opened->posed.size(); ++k)
        origins[k] = k;
    table.add_sections("pose", std::move(poses), std::move(origins));
    const std::string usual_title = opened != nullptr ? opened->title : file_stem(path);
    return TomlFields{}.add("version", 1).add("title", document.title, usual_title).add_section("fit", table);
}

} // namespace

std::vector<Pose> FitChoices::poses() const {
    std::vector<Pose> list;
    for (const ComponentPose& component : components)
        list.push_back(component.pose);
    return list;
}

std::vector<bool> FitChoices::locks() const {
    std::vector<bool> list;
    for (const ComponentPose& component : components)
        list.push_back(component.locked);
    return list;
}

void FitChoices::set_poses(std::span<const Pose> poses) {
    for (std::size_t k = 0; k < components.size(); ++k)
        components[k].pose = poses[k];
}

FitDocument parse_fit(const std::string& bytes, const std::string& path, Progress& progress) {
    const TomlFile file(decode_text(bytes), path);
    file.check_version(2);
    const TomlTable table = file.root().at("fit").table();
    file.root().allow({"version", "title", "fit"});
    table.allow({"preset", "shell", "components", "method", "clearance", "pose"});
    OpenedFit opened{{bytes}};
    FitDocument document = open_named_geometry(table, parent_folder(path), opened, progress);
    document.title = file_stem(path);
    file.root().read("title", document.title);
    document.title = printable(document.title);
    FitOptions& options = document.choices.options;
    if (const auto method = table.find("method"))
        options.method = static_cast<FitMethod>(method->choice(fit_method_names));
    table.read("clearance", options.clearance);
    if (options.clearance < 0 || options.clearance > farthest)
        table.fail("clearance", "must be a length of zero or more");
    for (const TomlTable& pose : table.tables("pose"))
        opened.posed.push_back(read_pose(pose, document));
    opened.title = document.title;
    opened.poses = document.choices.components;
    opened.fields = scene_fields(document, path, &opened);
    document.opened = std::make_shared<const OpenedFit>(std::move(opened));
    return document;
}

FitDocument open_fit(std::span<const std::string> sources, Progress& progress) {
    if (sources.size() >= 2)
        return open_files(sources, progress);
    if (!sources.empty() && names_preset(sources[0]))
        return make_ear_canal();
    if (!sources.empty() && lowercase_extension(sources[0]) == ".toml")
        return parse_fit(read_file(sources[0], most_scene_bytes), sources[0], progress);
    throw Error(
        fmt::format("a fit check needs a component and a shell, a scene file, or the preset {}", ear_canal_preset));
}

bool is_fit_scene(const std::string& source) {
    if (lowercase_extension(source) != ".toml")
        return names_preset(source);
    try {
        return TomlFile(read_text_file(source, most_scene_bytes), source).root().find("fit").has_value();
    } catch (const Error&) {
        return false; // Whoever opens it next gives the message.
    }
}

std::string fit_scene_text(const FitDocument& document, const std::string& path) {
    const TomlFields fields = scene_fields(document, path, document.opened.get());
    return document.opened ? revised_toml(document.opened->bytes, document.opened->fields, fields,
                                          {.groups = {{"rotation", "orientation"}}})
                           : fields.text();
}

void save_fit(const FitDocument& document, const std::string& path) {
    write_file(path, fit_scene_text(document, path));
}

std::shared_ptr<const FitModels> prepare_fit(const FitDocument& document, Progress& progress) {
    std::vector<TriangleMesh> meshes;
    for (const Part& component : document.components)
        meshes.push_back(component.mesh);
    try {
        return std::make_shared<const FitModels>(document.shell, std::move(meshes), progress);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", printable(document.sources.back()), error.what()));
    }
}

} // namespace carom::inline scenes
