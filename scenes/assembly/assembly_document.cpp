#include "scenes/assembly/assembly_document.h"

#include "scenes/assembly/opened_file.h"
#include "scenes/assembly/presets.h"
#include "scenes/format/toml_editor.h"
#include "scenes/format/toml_reader.h"
#include "scenes/io/input_file.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// The versions differ only in sandbox scenes, so the one that every release opens is written.
constexpr int file_version = 1, newest_version = 2;
constexpr std::size_t max_file_bytes = 16 * mebibyte;

/// A file or folder of the same name comes first.
const AssemblyPreset* preset_among(std::span<const std::string> sources) {
    return sources.size() == 1 && !path_exists(sources[0]) ? find_assembly_preset(sources[0]) : nullptr;
}

bool is_scene_file(const std::string& path) {
    return lowercase_extension(path) == ".toml" && !is_folder(path);
}

AssemblyDocument open_preset(const AssemblyPreset& preset) {
    AssemblyDocument document{
        .title = preset.title, .sources = {preset.name}, .parts = preset.make_parts(), .unit = "mm"};
    document.options.base = preset.base;
    document.options.up = usual_up_axis(preset.name);
    document.origins.assign(document.parts.size(), {.file = preset.name, .in_millimetres = true, .closed = true});
    return document;
}

/// A folder called "parts" says less than the one that holds it.
std::string title_for(std::span<const std::string> sources) {
    std::string path = sources.size() == 1 ? sources[0] : parent_folder(sources[0]);
    while (path.ends_with('/'))
        path.pop_back();
    if (equal_ignoring_case(file_name(path), "parts"))
        path = parent_folder(path);
    const std::string name = file_stem(path);
    return name.empty() || name.starts_with('.') ? "Assembly" : printable(name);
}

AssemblyDocument open_files(const std::vector<std::string>& sources, std::optional<double> tolerance,
                            Progress& progress) {
    LoadedParts loaded = load_parts(sources, {.tolerance = tolerance.value_or(0)}, &progress);
    AssemblyDocument document{.title = title_for(sources),
                              .sources = sources,
                              .unit = std::string{loaded.unit()},
                              .warnings = std::move(loaded.warnings)};
    document.options.up = usual_up_axis(loaded.sources[0].file);
    std::vector<std::size_t> new_index;
    for (std::size_t index = 0; index < loaded.parts.size(); ++index) {
        PartSource& origin = loaded.sources[index];
        new_index.push_back(document.parts.size());
        if (loaded.parts[index].mesh.triangles.empty()) {
            document.warnings.push_back(printable(origin.file) + ": left out, because points alone block nothing");
            continue;
        }
        if (origin.duplicate_of)
            origin.duplicate_of = new_index[*origin.duplicate_of];
        document.parts.push_back(std::move(loaded.parts[index]));
        document.origins.push_back(std::move(origin));
    }
    if (document.parts.empty())
        throw Error{printable(sources[0]) + ": there are points but no triangles, and an assembly needs surfaces"};
    return document;
}

Vec3 read_direction(const TomlValue& value) {
    const Vec3 direction = value.vector();
    if (!std::isnormal(length(direction)))
        value.fail("a direction needs a length that is finite and not zero");
    return direction;
}

/// Reads the choices that name parts.
struct ChoiceReader {
    std::span<const Part> parts;

    int part(const TomlValue& value) const {
        const std::string& name = value.text();
        try {
            return find_part(parts, name);
        } catch (const Error& error) {
            value.fail(error.what());
        }
    }

    std::vector<int> several(const std::vector<TomlValue>& values) const {
        std::vector<int> indices;
        for (const TomlValue& value : values)
            indices.push_back(part(value));
        return indices;
    }

    Fastening fastening(const TomlTable& table) const {
        table.allow({"kind", "parts", "axis"});
        const std::vector<int> pair = several(table.at("parts").list(2, 2));
        if (pair[0] == pair[1])
            table.fail("parts", "a part cannot be fastened to itself");
        const std::array<std::string_view, 2> kinds{name_of(FasteningKind::thread), name_of(FasteningKind::press)};
        Fastening result{pair[0], pair[1], *fastening_kind_named(kinds.at(table.at("kind").choice(kinds)))};
        if (const auto axis = table.find("axis"))
            result.axis = read_direction(*axis);
        return result;
    }

    void read(const TomlTable& table, AssemblyOptions& options) const {
        if (const auto base = table.find("base"))
            options.base = part(*base);
        if (const auto left_out = table.find("leave_out"))
            options.left_out = several(left_out->list());
        if (options.base && std::count(options.left_out.begin(), options.left_out.end(), *options.base) > 0)
            table.fail("base", "the base cannot also be left out");
        if (const auto groups = table.find("groups"))
            for (const TomlValue& group : groups->list())
                options.groups.push_back(several(group.list()));
        for (const TomlTable& entry : table.tables("fastening"))
            options.fastenings.push_back(fastening(entry));
    }
};

AssemblyOptions read_settings(const TomlTable& table) {
    AssemblyOptions options;
    if (const auto method = table.find("method")) {
        const std::array<std::string_view, 3> names{name_of(InterferenceMethod::refined),
                                                    name_of(InterferenceMethod::paper),
                                                    name_of(InterferenceMethod::geometric)};
        options.method = *interference_method_named(names.at(method->choice(names)));
    }
    table.read("tolerance", options.tolerance);
    if (options.tolerance && *options.tolerance <= 0)
        table.fail("tolerance", "must be greater than zero");
    table.read("find_directions", options.find_directions);
    if (const auto directions = table.find("directions"))
        for (const TomlValue& direction : directions->list())
            options.directions.push_back(read_direction(direction));
    return options;
}

AssemblyDocument open_named_parts(const TomlValue& list, const std::string& folder, std::optional<double> tolerance,
                                  OpenedFile& opened, Progress& progress) {
    std::vector<std::string> paths;
    const std::vector<TomlValue> entries = list.is_text() ? std::vector{list} : list.list();
    if (entries.empty())
        list.fail("name at least one part file or folder");
    for (const TomlValue& entry : entries) {
        opened.written_sources.push_back(entry.text());
        if (path_exists(paths.emplace_back(resolve_path(folder, entry.text()))))
            continue;
        if (const AssemblyPreset* preset = find_assembly_preset(entry.text()); preset != nullptr && entries.size() == 1)
            return open_preset(*preset);
        entry.fail("there is no file or folder " + cited(paths.back()));
    }
    return open_files(paths, tolerance, progress);
}

TomlFields scene_fields(const AssemblyDocument& document, const std::string& folder, const OpenedFile* opened) {
    const AssemblyOptions &options = document.options, usual;
    const auto names = [&](const std::vector<int>& indices) {
        std::vector<std::string> result;
        for (const int index : indices)
            result.push_back(document.parts.at(index).name);
        return result;
    };
    const std::vector<std::string> sources = preset_among(document.sources) != nullptr
                                                 ? document.sources
                                                 : written_sources(document.sources, folder, opened);
    std::vector<std::vector<std::string>> groups;
    std::transform(options.groups.begin(), options.groups.end(), std::back_inserter(groups), names);

    TomlFields table;
    table.add("parts", sources)
        .add<std::string>("method", name_of(options.method), name_of(usual.method))
        .add("tolerance", options.tolerance)
        .add("directions", options.directions, {})
        .add("find_directions", options.find_directions, usual.find_directions);
    if (options.base)
        table.add("base", document.parts.at(*options.base).name);
    table.add("groups", groups, {}).add("leave_out", names(options.left_out), {});

    std::vector<TomlFields> fastenings;
    for (const Fastening& fastening : options.fastenings)
        fastenings.emplace_back()
            .add("kind", name_of(fastening.kind))
            .add("parts", names({fastening.first, fastening.second}))
            .add("axis", fastening.axis);
    table.add_sections("fastening", std::move(fastenings));
    return TomlFields{}.add("version", file_version).add("title", document.title, {}).add_section("assembly", table);
}

} // namespace

AssemblyDocument parse_assembly(const std::string& bytes, const std::string& path, std::optional<double> tolerance,
                                Progress& progress) {
    const TomlFile file{decode_text(bytes), printable(path)};
    file.check_version(newest_version);
    if (!file.root().find("assembly"))
        throw Error{printable(path) + ": there is no [assembly] table: 'carom simulate' runs a sandbox scene"};
    file.root().allow({"version", "title", "assembly"});
    const TomlTable table = file.root().at("assembly").table();
    table.allow(
        {"parts", "method", "tolerance", "directions", "find_directions", "base", "groups", "leave_out", "fastening"});

    AssemblyOptions options = read_settings(table);
    OpenedFile opened{bytes};
    AssemblyDocument document = open_named_parts(table.at("parts"), parent_folder(path),
                                                 tolerance ? tolerance : options.tolerance, opened, progress);
    file.root().read("title", document.title);
    options.up = document.options.up;
    ChoiceReader{document.parts}.read(table, options);
    document.options = std::move(options);
    opened.fields = scene_fields(document, parent_folder(path), &opened);
    document.opened = std::make_shared<const OpenedFile>(std::move(opened));
    if (tolerance)
        document.options.tolerance = tolerance;
    return document;
}

AssemblyDocument open_assembly(std::span<const std::string> sources, std::optional<double> tolerance,
                               Progress& progress) {
    if (tolerance && !(*tolerance > 0))
        throw Error{fmt::format("the tolerance must be greater than zero, not {}", *tolerance)};
    if (sources.size() == 1 && is_scene_file(sources[0]))
        return parse_assembly(read_file(sources[0], max_file_bytes), sources[0], tolerance, progress);
    const AssemblyPreset* preset = preset_among(sources);
    AssemblyDocument document =
        preset != nullptr ? open_preset(*preset) : open_files({sources.begin(), sources.end()}, tolerance, progress);
    document.options.tolerance = tolerance;
    return document;
}

bool is_assembly_scene(const std::string& source) {
    if (preset_among({&source, 1}) != nullptr)
        return true;
    if (!is_scene_file(source) || !is_regular_file(source))
        return false;
    try {
        // A sandbox scene can be large, and need not be parsed twice.
        const std::string text = read_text_file(source, max_file_bytes);
        return text.find("assembly") != std::string::npos && TomlFile{text, source}.root().find("assembly").has_value();
    } catch (const Error&) {
        return false; // Whoever opens it as a scene reports the fault.
    }
}

std::string assembly_text(const AssemblyDocument& document, const std::string& path) {
    const TomlFields fields = scene_fields(document, parent_folder(path), document.opened.get());
    return document.opened ? revised_toml(document.opened->bytes, document.opened->fields, fields) : fields.text();
}

void save_assembly(const AssemblyDocument& document, const std::string& path) {
    write_file(path, assembly_text(document, path));
}

int find_part(std::span<const Part> parts, std::string_view name) {
    if (const std::optional<std::size_t> found = PartIndex{parts}.find(name))
        return static_cast<int>(*found);
    if (const auto number = parse_integer(name); number && *number >= 0 && *number < std::ssize(parts))
        return static_cast<int>(*number);
    std::vector<std::string_view> names;
    for (const Part& part : parts)
        names.emplace_back(part.name);
    throw Error{
        fmt::format("there is no part {}: the nearest name is {}", cited(name), cited(nearest_word(name, names)))};
}

} // namespace carom::inline scenes
