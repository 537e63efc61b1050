#include "scenes/parts/formats/word_reader.h"
#include "tests/scenes/parts/part_checks.h"
#include "tests/support/test_parts.h"
#include "tests/support/zip_writer.h"

#include <fmt/core.h>

namespace carom {
namespace {

using PartWriter = std::string (*)(const TriangleMesh&, const Vec3& offset);

template <class Number>
std::string binary_ply(const TriangleMesh& mesh, const Vec3& offset) {
    std::string bytes =
        fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex 8\nproperty {0} x\nproperty {0} y\n"
                    "property {0} z\nelement face 12\nproperty list uchar uint vertex_indices\nend_header\n",
                    sizeof(Number) == 4 ? "float" : "double");
    for (const Vec3& vertex : mesh.vertices)
        for (int axis = 0; axis < 3; ++axis)
            store_number(bytes, static_cast<Number>((vertex + offset)[axis]));
    for (const auto& corners : mesh.triangles) {
        bytes += '\3';
        for (const std::uint32_t corner : corners)
            store_number(bytes, corner);
    }
    return bytes;
}

template <class Number>
std::string text_ply(const TriangleMesh& mesh, const Vec3& offset) {
    std::string text = "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
                       "element face 12\nproperty list uchar uint vertex_indices\nend_header\n";
    for (const Vec3& vertex : mesh.vertices)
        for (int axis = 0; axis < 3; ++axis)
            text += fmt::format("{:.6f}{}", static_cast<Number>((vertex + offset)[axis]), axis < 2 ? ' ' : '\n');
    for (const auto& [a, b, c] : mesh.triangles)
        text += fmt::format("3 {} {} {}\n", a, b, c);
    return text;
}

/// In metres. The offset is in the vertices, or else in the placement.
template <bool Baked>
std::string far_3mf(const TriangleMesh& mesh, const Vec3& offset) {
    std::string xml = R"(<model unit="meter"><resources><object id="1"><mesh><vertices>)";
    for (const Vec3& vertex : mesh.vertices) {
        const glm::vec3 v{(Baked ? vertex + offset : vertex) / 1000.0};
        xml += fmt::format(R"(<vertex x="{}" y="{}" z="{}"/>)", v.x, v.y, v.z);
    }
    xml += "</vertices><triangles>";
    for (const auto& [a, b, c] : mesh.triangles)
        xml += fmt::format(R"(<triangle v1="{}" v2="{}" v3="{}"/>)", a, b, c);
    const glm::vec3 shift{Baked ? Vec3{0} : offset / 1000.0};
    xml += fmt::format(R"(</triangles></mesh></object></resources><build><item objectid="1" )"
                       R"(transform="1 0 0 0 1 0 0 0 1 {} {} {}"/></build></model>)",
                       shift.x, shift.y, shift.z);
    return zip_of({{"3D/3dmodel.model", xml}});
}

template <bool Baked>
std::string far_glb(const TriangleMesh& mesh, const Vec3& offset) {
    std::string buffer;
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
        for (const Vec3& corner : mesh.corners(triangle))
            for (int axis = 0; axis < 3; ++axis)
                store_number(buffer, static_cast<float>((Baked ? corner + offset : corner)[axis] / 1000));
    const glm::vec3 shift{Baked ? Vec3{0} : offset / 1000.0};
    std::string json = fmt::format(R"({{"asset":{{"version":"2.0"}},"nodes":[{{"mesh":0,"translation":[{},{},{}]}}],)",
                                   shift.x, shift.y, shift.z) +
                       R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"buffers":[{"byteLength":432}],
"bufferViews":[{"buffer":0,"byteLength":432}],"accessors":[{"bufferView":0,"componentType":5126,"count":36,"type":"VEC3"}]})";
    json.resize((json.size() + 3) / 4 * 4, ' ');
    std::string bytes = "glTF";
    for (const std::size_t number : {std::size_t{2}, 28 + json.size() + buffer.size(), json.size()})
        store_number(bytes, static_cast<std::uint32_t>(number));
    bytes += "JSON" + json;
    store_number(bytes, static_cast<std::uint32_t>(buffer.size()));
    return bytes + std::string{"BIN\0", 4} + buffer;
}

double last_place_of(std::string_view text) {
    const std::string file = "numbers";
    WordReader reader{text, file};
    for (std::string_view word = reader.any_word(); !word.empty(); word = reader.any_word())
        reader.number(word);
    return reader.last_place();
}

TEST_CASE("Trailing zeros show the last place of a file's largest number") {
    const auto about = [](double place) { return doctest::Approx(place).scale(0); };
    CHECK(last_place_of("1.500000 -250.125000 0.000000") == about(1e-6));
    CHECK(last_place_of("1.500000e+00 -5.000125e+04") == about(1e-2));
    CHECK(last_place_of("2,5000E-003 1,0000E-005") == about(1e-7));
    CHECK(last_place_of("1.5 250.125 70000") == infinity);
    CHECK(last_place_of("0.000 0.000") == infinity);
    CHECK(last_place_of("") == infinity);
}

TEST_CASE("A placed part's rounding is that of its numbers, of its placement and of arithmetic near the origin") {
    const TriangleMesh cube = build::box(Vec3{0}, Vec3{10});
    const auto rounding = [&](const std::string& name, PartWriter write, double x) {
        return load_content(name, write(cube, {x, 0, 0})).parts.at(0).rounding.value();
    };
    const auto about = [](double value) { return doctest::Approx(value).epsilon(0.01).scale(0); };
    const double diagonal = 10 * std::sqrt(3.0);
    CHECK(rounding("a.ply", text_ply<double>, 0) == about(5e-7 * diagonal));
    CHECK(rounding("a.ply", text_ply<double>, 5e4) == about(5e-7 * 4 * diagonal));
    CHECK(rounding("a.3mf", far_3mf<false>, 990) == about(5e-7 * 500));
    CHECK(rounding("a.3mf", far_3mf<false>, 5e4) == about(1.2e-7 * 5e4));
    CHECK(rounding("a.glb", far_glb<false>, 5e4) == about(1.2e-7 * 5e4));
}

TEST_CASE("Fifty metres from the origin, sheets in any format overlap by what it resolves, and not where they touch") {
    struct Format {
        std::string ending;
        PartWriter write;
        double resolved;
    };
    Random random{41};
    for (const Format& format : std::vector<Format>{{".ply", binary_ply<float>, 0.05},
                                                    {".ply", binary_ply<double>, 0.002},
                                                    {".ply", text_ply<float>, 0.05},
                                                    {".ply", text_ply<double>, 0.002},
                                                    {".3mf", far_3mf<true>, 0.05},
                                                    {".3mf", far_3mf<false>, 0.05},
                                                    {".glb", far_glb<true>, 0.05},
                                                    {".glb", far_glb<false>, 0.05}}) {
        for (int trial = 0; trial < 4; ++trial) {
            const Vec3 far = 5e4 * random.direction();
            const Quat turn = trial == 0 ? Quat{1, 0, 0, 0} : random.orientation();
            const auto overlaps = [&](double depth) {
                const TemporaryFolder folder;
                const TriangleMesh sheet = build::placed(build::box(Vec3{0}, {1, 100, 100}), {.orientation = turn});
                folder.write("a" + format.ending, format.write(sheet, far));
                folder.write("b" + format.ending, format.write(sheet, far + turn * Vec3{1 - depth, 10, 10}));
                return analysed(load_parts({folder.path()}).parts, {.find_directions = false}).overlaps.size();
            };
            INFO(format.ending, " to ", format.resolved, ", trial ", trial);
            CHECK(overlaps(0) == 0);
            CHECK(overlaps(format.resolved) == 1);
        }
    }
}

} // namespace
} // namespace carom
