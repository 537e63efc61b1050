#include "app/report/viewer_data.h"

#include "app/report/part_colours.h"
#include "app/report/storyboard.h"
#include "render/draw/coarse_mesh.h"
#include "scenes/io/json_writer.h"
#include "scenes/parts/formats/bytes.h"

#include <unordered_map>

namespace carom::inline report {
namespace {

/// Above this many triangles in all, the parts are simplified.
constexpr std::size_t most_fine_triangles = 200'000;

std::vector<std::uint32_t> corners_to_show(const TriangleMesh& mesh, const Aabb& box, bool coarse) {
    std::vector<std::uint32_t> corners;
    if (coarse && mesh.triangles.size() > 200) {
        const ShadedMesh shown =
            simplified(shade_mesh(mesh, box.centre()), static_cast<float>(1e-3 * length(box.size())));
        for (const std::uint32_t index : shown.indices)
            corners.push_back(shown.sources[index]);
    } else {
        for (const auto& triangle : mesh.triangles)
            corners.insert(corners.end(), triangle.begin(), triangle.end());
    }
    return corners;
}

/// Vertices are 16-bit shares of the box, and indices are as short as their number allows.
void write_shape(JsonWriter& json, const TriangleMesh& mesh, const Aabb& box, bool coarse) {
    std::unordered_map<std::uint32_t, std::uint32_t> numbers;
    std::string vertices, indices;
    std::vector<std::uint32_t> corners = corners_to_show(mesh, box, coarse);
    for (std::uint32_t& corner : corners) {
        const auto [entry, is_new] = numbers.try_emplace(corner, numbers.size());
        const Vec3 share = (mesh.vertices[corner] - box.min) / glm::max(box.size(), 1e-30);
        for (int axis = 0; axis < 3 && is_new; ++axis)
            store_number(vertices, static_cast<std::uint16_t>(std::lround(65535 * share[axis])));
        corner = entry->second;
    }
    const bool wide = numbers.size() > 65535;
    for (const std::uint32_t corner : corners)
        wide ? store_number(indices, corner) : store_number(indices, static_cast<std::uint16_t>(corner));
    json.field("size", box.size())
        .field("wide", wide)
        .field("vertices", base64(vertices))
        .field("indices", base64(indices));
}

void write_place(JsonWriter& json, double first, const Vec3& centre, const Quat& turn) {
    json.array(std::array{first, centre.x, centre.y, centre.z, turn.x, turn.y, turn.z, turn.w});
}

} // namespace

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view group = bytes.substr(start, 3);
        unsigned bits = 0;
        for (std::size_t k = 0; k < group.size(); ++k)
            bits |= static_cast<unsigned>(static_cast<unsigned char>(group[k])) << (16 - 8 * k);
        for (std::size_t k = 0; k < 4; ++k)
            text += k <= group.size() ? digits[bits >> (18 - 6 * k) & 63U] : '=';
    }
    return text;
}

std::string viewer_data(const Instructions& instructions) {
    const AssemblyReport& report = instructions.report();
    const Storyboard storyboard{instructions, Storyboard::Layout::in_place};
    const std::vector<Rgba> colours = part_colours(report.loaded.parts);
    const bool coarse = report.triangles() > most_fine_triangles;
    std::string text;
    JsonWriter json{text};
    json.begin_object().field("up", report.options.up).key("parts").begin_array();
    for (int part = 0; part < std::ssize(colours); ++part) {
        json.new_line()
            .begin_object()
            .field("centre", storyboard.boxes[part].centre())
            .field("shown", instructions.item_number(part) > 0);
        json.key("colour").array(std::array<int, 3>{colours[part].r, colours[part].g, colours[part].b});
        write_shape(json, report.loaded.parts[part].mesh, storyboard.boxes[part], coarse);
        json.end_object();
    }
    json.end_array().key("stages").begin_array();
    for (std::size_t index = 0; index < storyboard.clips.size(); ++index) {
        const Clip& clip = storyboard.clips[index];
        json.new_line().begin_object().field("duration", clip.duration).key("moves").begin_array();
        for (const DisassemblyStep& step : instructions.steps(instructions.stages()[index]))
            json.array(step.move);
        json.end_array().key("tracks").begin_array();
        for (const PartTrack& track : clip.tracks) {
            json.begin_object().field("part", track.part).key("keys").begin_array();
            for (const PartTrack::Key& key : track.keys)
                write_place(json, key.time, key.centre, key.orientation);
            json.end_array().end_object();
        }
        json.end_array().key("shifted").begin_array();
        for (const auto& [part, pose] : clip.shifted)
            write_place(json, part, pose.to_world(storyboard.boxes[part].centre()), pose.orientation);
        json.end_array().end_object();
    }
    json.end_array().end_object();
    return text;
}

} // namespace carom::inline report
