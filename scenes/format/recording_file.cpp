#include "scenes/format/recording_file.h"

#include "scenes/format/command_tables.h"
#include "scenes/format/table_writers.h"
#include "scenes/io/input_file.h"
#include "scenes/io/output_file.h"

namespace carom {
namespace {

constexpr std::int64_t max_ticks = std::int64_t{1} << 40U;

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
    table.allow({"ticks", "input"});
    recording.ticks = table.at("ticks").integer(0, max_ticks);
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

TomlFields input_fields(const RecordedInput& input, const std::string& folder) {
    TomlFields fields;
    fields.add("tick", input.tick);
    if (const auto* devices = std::get_if<DeviceInput>(&input.input)) {
        TomlFields readings;
        for (const auto& [control, value] : devices->readings())
            readings.add(control, value);
        fields.add("devices", readings);
    } else {
        fields.append(command_fields(std::get<Command>(input.input), folder));
    }
    return fields;
}

} // namespace

Recording parse_recording(std::string_view text, const std::string& path, const ReadOptions& options) {
    SceneSource source{decode_text(std::string{text}), path, options};
    return read_recording(source);
}

Recording load_recording(const std::string& path_or_preset, const ReadOptions& options) {
    SceneSource source{path_or_preset, options};
    return read_recording(source);
}

Recording load_recording(const std::string& path_or_preset) {
    return load_recording(path_or_preset, {});
}

std::string recording_text(const Recording& recording, const std::string& path) {
    // The script is written out in full: a later change to its file must not change the replay.
    Scene scene = recording.scene;
    scene.script.file.clear();
    const std::string folder = folder_for(path);
    std::vector<TomlFields> inputs;
    for (const RecordedInput& input : recording.inputs)
        inputs.push_back(input_fields(input, folder));
    return scene_text(scene, path) +
           TomlFields{}.add("ticks", recording.ticks).add("input", inputs).section("[recording]");
}

void save_recording(const Recording& recording, const std::string& path) {
    write_file(path, recording_text(recording, path));
}

} // namespace carom
