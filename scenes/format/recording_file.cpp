#include "scenes/format/recording_file.h"

#include "scenes/document/references.h"
#include "scenes/format/command_tables.h"
#include "scenes/format/scene_source.h"
#include "scenes/format/table_writers.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"

#include <fmt/core.h>

#include <charconv>

namespace carom::inline scenes {
namespace {

constexpr std::int64_t max_ticks = std::int64_t{1} << 40U;
constexpr std::size_t digits_per_checksum = 4, checksums_per_line = 24;

std::vector<std::uint16_t> read_checksums(const TomlValue& lines) {
    std::vector<std::uint16_t> checksums;
    for (const TomlValue& line : lines.list()) {
        for (std::string_view rest = line.text(); !rest.empty(); rest.remove_prefix(digits_per_checksum)) {
            const char* end = rest.data() + std::min(rest.size(), digits_per_checksum);
            if (rest.size() < digits_per_checksum ||
                std::from_chars(rest.data(), end, checksums.emplace_back(), 16).ptr != end)
                line.fail("expected four hexadecimal digits for each tick");
        }
    }
    return checksums;
}

std::vector<std::string> checksum_lines(const std::vector<std::uint16_t>& checksums) {
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < checksums.size(); ++index)
        (index % checksums_per_line == 0 ? lines.emplace_back() : lines.back()) +=
            fmt::format("{:04x}", checksums[index]);
    return lines;
}

DeviceInput read_devices(const TomlTable& table) {
    DeviceInput devices;
    for (const std::string_view control : table.keys()) {
        const double value = table.at(control).number();
        with_place(table, [&] { check_range(control, value, -1, 1); });
        devices.set(control, value);
    }
    return devices;
}

Recording read_recording(SceneSource& source) {
    Recording recording{.scene = source.read_scene()};
    const auto value = source.root().find("recording");
    if (!value)
        return recording;
    const TomlTable table = value->table();
    table.allow({"ticks", "input", "checksums"});
    recording.ticks = table.at("ticks").integer(0, max_ticks);
    if (const auto checksums = table.find("checksums"))
        recording.checksums = read_checksums(*checksums);
    if (std::ssize(recording.checksums) < recording.ticks)
        source.context().warn(
            *value, fmt::format("this recording {}, so its replay may differ from the original with no sign",
                                recording.checksums.empty()
                                    ? "is from an earlier release and has no checksums"
                                    : fmt::format("has no checksums after tick {}", recording.checksums.size())));
    std::int64_t tick = 0;
    for (const TomlTable& input : table.tables("input")) {
        tick = input.at("tick").integer(tick, recording.ticks);
        if (const auto devices = input.find("devices")) {
            input.allow({"tick", "devices"});
            recording.inputs.push_back({tick, read_devices(devices->table())});
        } else {
            recording.inputs.push_back({tick, read_command(input, source.context())});
        }
    }
    return recording;
}

TomlFields input_fields(const RecordedInput& input, const WriteContext& context) {
    TomlFields fields;
    fields.add("tick", input.tick);
    if (const auto* devices = std::get_if<DeviceInput>(&input.input)) {
        TomlFields readings;
        for (const auto& [control, value] : devices->readings())
            readings.add(control, value);
        fields.add("devices", readings);
    } else {
        fields.append(command_fields(std::get<Command>(input.input), context));
    }
    return fields;
}

} // namespace

Recording parse_recording(std::string_view text, const std::string& path, const ReadOptions& options) {
    return open_scene_bytes(std::string{text}, path, options).recording;
}

Recording load_recording(const std::string& path_or_preset, const ReadOptions& options) {
    return open_scene_file(path_or_preset, options).recording;
}

OpenedScene open_scene_bytes(std::string bytes, const std::string& path, const ReadOptions& options) {
    SceneSource source{bytes, path, options};
    OpenedScene opened{read_recording(source), {path.empty() ? "" : absolute_path(path), std::move(bytes)}};
    opened.file.solids = solids_of(opened.recording.scene);
    return opened;
}

OpenedScene open_scene_file(const std::string& path_or_preset, const ReadOptions& options) {
    OpenedScene opened = open_scene_bytes(file_or_preset_bytes(path_or_preset), path_or_preset, options);
    if (!is_regular_file(path_or_preset))
        opened.file.path.clear();
    return opened;
}

std::string recording_text(const Recording& recording, const std::string& path) {
    // The script is written out in full: a later change to its file must not change the replay.
    Scene scene = recording.scene;
    scene.script.file.clear();
    // Its commands are read with the defaults of the text above them.
    const std::string text = scene_text(scene, path);
    const WriteContext context{folder_for(path), scene.wording && scene.wording->has_formulas
                                                     ? SceneSource{text, path, {}}.context().version.value_or(1)
                                                     : format_version};
    std::vector<TomlFields> inputs;
    for (const RecordedInput& input : recording.inputs)
        inputs.push_back(input_fields(input, context));
    return text + TomlFields{}
                      .add("ticks", recording.ticks)
                      .add("input", inputs)
                      .add("checksums", checksum_lines(recording.checksums), {})
                      .section("[recording]");
}

void save_recording(const Recording& recording, const std::string& path) {
    write_file(path, recording_text(recording, path));
}

} // namespace carom::inline scenes
