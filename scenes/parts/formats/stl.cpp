#include "scenes/parts/formats/stl.h"

#include "collision/mesh/polygon.h"
#include "collision/mesh/topology.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/bytes.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/word_reader.h"

#include <fmt/core.h>

namespace carom::inline parts {
namespace {

constexpr std::size_t title_size = 80, header_size = 84, record_size = 50;

std::size_t stated_count(std::string_view bytes) {
    return load_number<std::uint32_t>(bytes.data() + title_size);
}

/// The word "solid" settles nothing, since many binary files start with it too.
bool is_binary(std::string_view bytes) {
    if (bytes.size() >= header_size && bytes.size() == header_size + record_size * stated_count(bytes))
        return true;
    const std::string start = decode_text(std::string{bytes.substr(0, 1024)});
    const std::string_view unpadded{start.data(), start.find_last_not_of('\0') + 1};
    const bool padded_text = unpadded.find("endsolid") != unpadded.npos || unpadded.find("endfacet") != unpadded.npos;
    return (padded_text ? unpadded : start).find('\0') != unpadded.npos;
}

std::size_t checked_count(const PartInput& input) {
    const std::string_view bytes = input.bytes;
    if (bytes.size() < header_size)
        input.fail(
            fmt::format("byte {}: the file ends within the header: it is truncated, or is not STL", bytes.size()));
    const std::size_t stated = stated_count(bytes), present = (bytes.size() - header_size) / record_size;
    // Programs that stream their output leave the count at zero.
    if (stated == 0 && bytes.size() == header_size + record_size * present)
        return present;
    if (stated > present)
        input.fail(fmt::format("byte {}: the file ends after {} of {}: it is truncated, or is not STL", bytes.size(),
                               present, counted(stated, "triangle")));
    const std::size_t end = header_size + record_size * stated;
    if (present > stated && bytes.find_first_not_of(std::string_view{" \r\n\x1a\0", 5}, end) != bytes.npos)
        input.fail(fmt::format("byte {}: more data follows the {} that the header counts: it is damaged, or is not STL",
                               end, counted(stated, "triangle")));
    return stated;
}

std::optional<Vec3> title_colour(std::string_view title) {
    constexpr std::string_view key = "COLOR=";
    const std::size_t at = title.find(key);
    if (at == title.npos || at + key.size() + 3 > title.size())
        return std::nullopt;
    const auto* rgb = reinterpret_cast<const unsigned char*>(title.data() + at + key.size());
    return Vec3(rgb[0], rgb[1], rgb[2]) / 255.0;
}

PartModel read_binary(const PartInput& input) {
    const std::size_t count = checked_count(input);
    input.check_limit(count, part_limits::triangles, "triangles");
    Part part{.colour = title_colour(std::string_view{input.bytes}.substr(0, title_size))};
    part.mesh.vertices.reserve(3 * count);
    part.mesh.triangles.reserve(count);
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        // The normal comes first. It is often wrong, and the order of the corners says the same.
        for (std::size_t corner = 1; corner <= 3; ++corner) {
            const std::size_t offset = header_size + record_size * triangle + 12 * corner;
            const char* at = input.bytes.data() + offset;
            const Vec3 point(load_number<float>(at), load_number<float>(at + 4), load_number<float>(at + 8));
            if (!is_usable_point(point))
                input.fail(fmt::format("byte {}: a corner of triangle {} is not a number within {:g} of zero", offset,
                                       triangle + 1, part_limits::coordinate));
            part.mesh.vertices.push_back(point);
        }
        part.mesh.triangles.push_back({3 * triangle, 3 * triangle + 1, 3 * triangle + 2});
    }
    PartModel model;
    model.add(std::move(part));
    return model;
}

void expect(WordReader& text, std::string_view keyword) {
    if (const std::string_view found = text.any_word(); !equal_ignoring_case(found, keyword))
        text.unexpected(found, cited(keyword));
}

/// The name runs to the end of the line, unless the whole file is on that line.
std::string read_solid_name(WordReader& text) {
    std::string name;
    for (;;) {
        const std::size_t start = text.offset();
        const std::string_view word = text.word();
        const std::size_t end = text.offset();
        if (word.empty() || (equal_ignoring_case(word, "facet") && equal_ignoring_case(text.word(), "normal"))) {
            text.seek(start);
            return name;
        }
        text.seek(end);
        name.append(name.empty() ? "" : " ").append(word);
    }
}

void read_facet(WordReader& text, TriangleMesh& mesh, std::vector<std::uint32_t>& corners) {
    // The normal is passed over unread: it may be missing, or "nan" in any spelling.
    std::string_view word = text.any_word();
    for (int skipped = 0; skipped < 4 && !equal_ignoring_case(word, "outer"); ++skipped)
        word = text.any_word();
    if (!equal_ignoring_case(word, "outer"))
        text.unexpected(word, "'outer loop'");
    expect(text, "loop");

    corners.clear();
    for (word = text.any_word(); equal_ignoring_case(word, "vertex"); word = text.any_word()) {
        if (corners.size() == part_limits::polygon_corners)
            text.fail("a facet has more than the limit of " + counted(part_limits::polygon_corners, "corner"));
        corners.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh.vertices.push_back(text.point());
    }
    if (corners.size() < 3 || !equal_ignoring_case(word, "endloop"))
        text.unexpected(word, corners.size() < 3 ? "'vertex'" : "'endloop'");
    expect(text, "endfacet");
    add_polygon(mesh, corners);
}

Part read_solid(WordReader& text, std::vector<std::string>& warnings) {
    Part part{.name = read_solid_name(text)};
    std::vector<std::uint32_t> corners;
    for (;;) {
        const std::size_t start = text.offset();
        const std::string_view word = text.any_word();
        if (!part.mesh.triangles.empty() && (word.empty() || equal_ignoring_case(word, "solid"))) {
            // A closed surface is whole, with or without the mark.
            if (TriangleMesh welded = part.mesh; repair(welded).open_edges > 0)
                warnings.emplace_back("a solid is open and lacks 'endsolid': the file may be truncated");
            text.seek(start);
            return part;
        }
        if (equal_ignoring_case(word, "facet"))
            read_facet(text, part.mesh, corners);
        else if (equal_ignoring_case(word, "color"))
            part.colour = clamp(text.point(), 0.0, 1.0);
        else if (equal_ignoring_case(word.substr(0, 8), "endsolid") ||
                 (equal_ignoring_case(word, "end") && equal_ignoring_case(text.word(), "solid")))
            break;
        else
            text.unexpected(word, "'facet' or 'endsolid'");
    }
    if (lowercase(text.rest_of_line()).find("endfacet") != std::string::npos)
        text.fail("each further solid must start on a line of its own");
    return part;
}

PartModel read_ascii(PartInput& input) {
    std::string content = decode_text(std::move(input.bytes));
    content.erase(content.find_last_not_of('\0') + 1);
    WordReader text{content, input.name};
    PartModel model;
    for (std::string_view word = text.any_word(); !word.empty(); word = text.any_word()) {
        if (!equal_ignoring_case(word, "solid"))
            text.fail(fmt::format("expected 'solid', but found {}: this is not an STL file", cited(word)));
        model.add(read_solid(text, model.warnings));
        input.check_limit(model.shapes.size(), part_limits::parts, "parts");
    }
    model.last_place = text.last_place();
    return model;
}

} // namespace

PartModel read_stl(PartInput& input) {
    return is_binary(input.bytes) ? read_binary(input) : read_ascii(input);
}

std::string to_stl(const TriangleMesh& mesh) {
    std::string bytes = "Binary STL written by Carom";
    bytes.resize(title_size, ' ');
    bytes.reserve(header_size + record_size * mesh.triangles.size());
    store_number(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const auto [a, b, c] = mesh.corners(triangle);
        const Vec3 area = cross(b - a, c - a);
        for (const Vec3& v : {length(area) > 0 ? normalize(area) : Vec3{0}, a, b, c})
            for (int axis = 0; axis < 3; ++axis)
                store_number(bytes, static_cast<float>(v[axis]));
        store_number(bytes, std::uint16_t{0});
    }
    return bytes;
}

} // namespace carom::inline parts
