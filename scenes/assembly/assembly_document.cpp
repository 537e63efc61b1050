#include "scenes/assembly/assembly_document.h"

#include "collision/kinematics/mechanism.h"
#include "scenes/assembly/loose_surfaces.h"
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

/// A surface whose name is among `named` stays a part of its own.
AssemblyDocument open_files(const std::vector<std::string>& sources, std::optional<double> tolerance,
                            const std::set<std::string>& named, Progress& progress) {
    LoadedParts loaded = load_parts(sources, {.tolerance = tolerance.value_or(0)}, &progress);
    AssemblyDocument document{.title = title_for(sources),
                              .sources = sources,
                              .unit = std::string{loaded.unit()},
                              .warnings = std::move(loaded.warnings)};
    document.options.up = usual_up_axis(loaded.sources[0].file);
    const std::vector<bool> absorbed = absorb_loose_surfaces(loaded, named);
    for (std::size_t index = 0; index < absorbed.size(); ++index)
        if (absorbed[index])
            std::erase_if(document.warnings, [&](const std::string& warning) {
                return warning.find(cited(loaded.parts[index].name) + ": not closed") != std::string::npos;
            });
    if (const auto count = static_cast<std::size_t>(std::ranges::count(absorbed, true)); count > 0)
        document.warnings.push_back(counted(count, "loose surface") + " counted with the solids that they lie on");
    std::vector<std::size_t> new_index;
    for (std::size_t index = 0; index < loaded.parts.size(); ++index) {
        PartSource& origin = loaded.sources[index];
        new_index.push_back(document.parts.size());
        if (absorbed[index])
            continue;
        if (loaded.parts[index].mesh.triangles.empty()) {
            document.warnings.push_back(printable(origin.file) + ": left out, because points alone block nothing");
            continue;
        }
        if (origin.duplicate_of && absorbed[*origin.duplicate_of])
            origin.duplicate_of.reset();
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

std::optional<double> read_length(const TomlTable& table, std::string_view key) {
    std::optional<double> length;
    table.read(key, length);
    if (length && *length <= 0)
        table.fail(key, "must be greater than zero");
    return length;
}

/// Every piece of text in a value, however deep.
void gather_texts(const TomlValue& value, std::set<std::string>& texts) {
    if (value.is_text())
        texts.insert(value.text());
    for (const TomlValue& item : value.is_list() ? value.list() : std::vector<TomlValue>{})
        gather_texts(item, texts);
    for (const std::string_view key : value.is_table() ? value.table().keys() : std::vector<std::string_view>{})
        gather_texts(value.table().at(key), texts);
}

/// Reads the choices that name parts.
struct ChoiceReader {
    std::span<const Part> parts;

    /// Gives any failure the value's place.
    template <class Find>
    auto found(const TomlValue& value, Find find) const {
        const std::string& name = value.text();
        try {
            return find(parts, name);
        } catch (const Error& error) {
            value.fail(error.what());
        }
    }
    int part(const TomlValue& value) const { return found(value, find_part); }

    std::vector<int> several(const std::vector<TomlValue>& values) const {
        std::vector<int> indices;
        for (const TomlValue& value : values)
            std::ranges::copy(found(value, find_parts), std::back_inserter(indices));
        return indices;
    }

    std::pair<int, int> pair(const TomlTable& table, std::string_view if_same) const {
        const std::vector<TomlValue> names = table.at("parts").list(2, 2);
        if (part(names[0]) == part(names[1]))
            table.fail("parts", if_same);
        return {part(names[0]), part(names[1])};
    }

    Fastening fastening(const TomlTable& table) const {
        table.allow({"kind", "parts", "axis", "pitch"});
        const auto [first, second] = pair(table, "a part cannot be fastened to itself");
        const std::array<std::string_view, 2> kinds{name_of(FasteningKind::thread), name_of(FasteningKind::press)};
        Fastening result{first, second, *fastening_kind_named(kinds.at(table.at("kind").choice(kinds)))};
        if (const auto axis = table.find("axis"))
            result.axis = read_direction(*axis);
        result.pitch = read_length(table, "pitch");
        return result;
    }

    Acceptance acceptance(const TomlTable& table) const {
        table.allow({"parts", "depth", "note"});
        const auto [first, second] = pair(table, "a part cannot overlap itself");
        Acceptance result{first, second, table.at("depth").number()};
        if (result.depth < 0)
            table.fail("depth", "cannot be negative");
        table.read("note", result.note);
        return result;
    }

    Mate joint(const TomlTable& table) const {
        table.allow({"kind", "parts", "axis", "through"});
        const std::vector<TomlValue> names = table.at("parts").list(1, 2);
        Mate result{part(names[0]), names.size() == 2 ? part(names[1]) : -1,
                    static_cast<MateKind>(table.at("kind").choice(kinematics::mate_names))};
        if (result.first == result.second)
            table.fail("parts", "a joint needs two different parts, or one that is joined to the frame");
        if (const auto axis = table.find("axis"))
            result.axis = read_direction(*axis);
        table.read("through", result.through);
        return result;
    }

    void read(const TomlTable& table, AssemblyOptions& options) const {
        if (const auto input = table.find("input"))
            options.input = part(*input);
        for (const TomlTable& entry : table.tables("joint"))
            options.joints.push_back(joint(entry));
        if (const auto extract = table.find("extract"))
            options.extract = part(*extract);
        if (const auto flexible = table.find("flexible"))
            options.flexible = several(flexible->list());
        if (const auto units = table.find("units"))
            for (const TomlValue& unit : units->list())
                std::ranges::copy(found(unit, find_kinds), std::back_inserter(options.units));
        for (const TomlTable& entry : table.tables("accepted"))
            options.accepted.push_back(acceptance(entry));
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
    options.tolerance = read_length(table, "tolerance");
    options.clearance = read_length(table, "clearance");
    table.read("friction", options.friction);
    if (options.friction < 0 || options.friction > most_machine_friction)
        table.fail("friction", fmt::format("must be from 0 to {}", most_machine_friction));
    table.read("find_directions", options.find_directions);
    if (const auto directions = table.find("directions"))
        for (const TomlValue& direction : directions->list())
            options.directions.push_back(read_direction(direction));
    return options;
}

AssemblyDocument open_named_parts(const TomlTable& table, const std::string& folder, std::optional<double> tolerance,
                                  OpenedFile& opened, Progress& progress) {
    const TomlValue list = table.at("parts");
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
    std::set<std::string> named;
    gather_texts(table.value(), named);
    return open_files(paths, tolerance, named, progress);
}

std::string name_of_up(const Vec3& up) {
    std::size_t index = 0;
    while (index + 1 < up_names.size() && up_named(index) != up)
        ++index;
    return std::string{up_names.at(index)};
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
    table.add("units", options.units, {})
        .add("flexible", names(options.flexible), {})
        .add("clearance", options.clearance);
    if (options.extract)
        table.add("extract", document.parts.at(*options.extract).name);
    if (options.input)
        table.add("input", document.parts.at(*options.input).name);
    table.add("friction", options.friction, usual.friction);
    table.add("up", name_of_up(options.up), name_of_up(usual_up_axis(document.origins.at(0).file)));

    std::vector<TomlFields> fastenings;
    for (const Fastening& fastening : options.fastenings)
        fastenings.emplace_back()
            .add("kind", name_of(fastening.kind))
            .add("parts", names({fastening.first, fastening.second}))
            .add("axis", fastening.axis)
            .add("pitch", fastening.pitch);
    std::vector<TomlFields> accepted;
    for (const Acceptance& entry : options.accepted)
        accepted.emplace_back()
            .add("parts", names({entry.first, entry.second}))
            .add("depth", entry.depth)
            .add("note", entry.note, {});
    table.add_sections("fastening", std::move(fastenings)).add_sections("accepted", std::move(accepted));
    std::vector<TomlFields> joints;
    for (const Mate& mate : options.joints)
        joints.emplace_back()
            .add("kind", kinematics::mate_names.at(static_cast<std::size_t>(mate.kind)))
            .add("parts", mate.second < 0 ? names({mate.first}) : names({mate.first, mate.second}))
            .add("axis", mate.axis)
            .add("through", mate.through);
    table.add_sections("joint", std::move(joints));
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
    table.allow({"parts", "method", "tolerance", "directions", "find_directions", "base", "groups", "leave_out",
                 "fastening", "units", "flexible", "accepted", "extract", "clearance", "up", "input", "joint",
                 "friction"});

    AssemblyOptions options = read_settings(table);
    OpenedFile opened{bytes};
    AssemblyDocument document =
        open_named_parts(table, parent_folder(path), tolerance ? tolerance : options.tolerance, opened, progress);
    file.root().read("title", document.title);
    const std::optional<TomlValue> up = table.find("up");
    options.up = up ? up_named(up->choice(up_names)) : document.options.up;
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
    AssemblyDocument document = preset != nullptr
                                    ? open_preset(*preset)
                                    : open_files({sources.begin(), sources.end()}, tolerance, {}, progress);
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

Vec3 up_named(std::size_t index) {
    return (index % 2 == 0 ? 1.0 : -1.0) * Mat3{1}[static_cast<int>(index / 2)] + 0.0;
}

} // namespace carom::inline scenes
