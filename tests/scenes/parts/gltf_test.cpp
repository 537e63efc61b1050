#include "scenes/parts/formats/bytes.h"
#include "tests/scenes/parts/part_checks.h"

#include <unistd.h>

namespace carom {
namespace {

/// A tetrahedron with edges of 1, 2 and 3 m, used by two nodes below one that is turned and lifted.
const std::string document = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
"nodes": [{"children": [1, 2], "rotation": [0, 0, 1, 1], "translation": [0, 0, 5]},
          {"mesh": 0, "name": "first"}, {"mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, -1,0,0,1]}, {"mesh": 0}],
"meshes": [{"name": "tip", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 5, "material": 0},
                                          {"attributes": {"POSITION": 0}, "mode": 1}]}],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2140411, 0, 1]}}],
"images": [{"uri": "gone.png"}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
              {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16}, {"buffer": 0, "byteOffset": 64, "byteLength": 12}],
"buffers": [{"byteLength": 76}]})";

std::string buffer() {
    std::string bytes;
    for (const int number : {0, 0, 0, 9, 1, 0, 0, 9, 0, 2, 0, 9, 0, 0, 3, 9})
        store_number(bytes, static_cast<float>(number));
    for (const int index : {0, 2, 1, 3, 0, 2})
        store_number(bytes, static_cast<std::uint16_t>(index));
    return bytes;
}

std::string glb(std::string json) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    std::string bytes = "glTF";
    for (const std::size_t number : {std::size_t{2}, 28 + json.size() + buffer().size(), json.size()})
        store_number(bytes, static_cast<std::uint32_t>(number));
    bytes += "JSON" + json;
    store_number(bytes, static_cast<std::uint32_t>(buffer().size()));
    return bytes + std::string{"BIN\0", 4} + buffer();
}

void check_tips(const LoadedParts& loaded) {
    REQUIRE(loaded.parts.size() == 2);
    CHECK(loaded.unit() == "mm");
    CHECK(loaded.parts[0].name == "first");
    CHECK(loaded.parts[1].name == "tip");
    CHECK(distance(loaded.parts[0].colour.value(), Vec3{1, 0.5, 0}) < 1e-6);
    check_bounds(loaded.parts[0], {-2000, 0, 5000}, {0, 1000, 8000});
    check_bounds(loaded.parts[1], {-2000, -2000, 5000}, {0, -1000, 8000});
    CHECK(signed_volume(loaded.parts[1].mesh) == doctest::Approx(1e9));
    CHECK(loaded.warnings.empty());
}

TEST_CASE("glTF nodes are placed parts, in millimetres") {
    check_tips(load_content("a.glb", glb(document)));

    const TemporaryFolder folder;
    const std::string text = with_replaced(document, "76}", R"(76, "uri": "my%20data.bin"})");
    folder.write("my data.bin", buffer());
    folder.write("a.gltf", "\xef\xbb\xbf" + text);
    check_tips(load_parts({folder.path()}));
    check_refused("a.gltf", text, "my data.bin");
}

TEST_CASE("A malformed glTF file is refused with the cause") {
    const auto changed = [](std::string_view old, std::string_view now) {
        return glb(with_replaced(document, old, now));
    };
    check_refused("a.glb", glb(document).substr(0, glb(document).size() - 4), "truncated");
    check_refused("a.gltf", document.substr(0, 200), "truncated");
    check_refused("a.gltf", "solid a", "not a glTF file");
    check_refused("a.gltf", "{\"extras\":" + std::string(100000, '['), "levels of JSON");
    check_refused("a.glb", changed("\"count\": 4", "\"count\": 5"), "runs past its end");
    check_refused("a.glb", changed("\"count\": 4", "\"count\": 3"), "uses vertex 3, but has only 3");
    check_refused("a.glb", changed("\"count\": 6", "\"count\": 50000000"), "limit of 40,000,000 triangles");
    check_refused("a.glb", changed("[1, 2]", "[1, 9]"), "there is no node 9");
    check_refused("a.glb", changed("[1, 2]", "[0]"), "may contain itself");
    check_refused("a.glb", changed("[0, 0, 5]", "[0, 0, 1e300]"), "not placed within");
    check_refused("a.glb", changed("\"scenes\"", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "scenes")"),
                  "without compression");
}

TEST_CASE("A glTF buffer may be padded, and is found under the name that was meant") {
    const auto naming = [](const std::string& uri) {
        return with_replaced(document, "76}", R"(76, "uri": ")" + uri + "\"}");
    };
    const TemporaryFolder folder;
    folder.write("part/nut+bolt.bin", buffer() + "padding");
    folder.write("part/nut bolt.bin", "another");
    folder.write("part/big nut.bin", buffer());
    folder.write("shared.bin", buffer());
    for (const char* uri : {"nut+bolt.bin", "nut%2Bbolt.bin", "big+nut.bin", "../shared.bin"})
        check_tips(load_parts({folder.write("part/a.gltf", naming(uri))}));
    CHECK_THROWS_WITH_AS(load_parts({folder.write("part/a.gltf", naming("nut%20bolt.bin"))}),
                         doctest::Contains{"has 7 of 76 bytes"}, Error);

    const std::string diary = folder.write("diary.txt", buffer());
    REQUIRE(symlink(diary.c_str(), folder.path("part/link.bin").c_str()) == 0);
    for (const std::string& uri : {diary, std::string{"../diary.txt"}, std::string{"link.bin"}})
        CHECK_THROWS_WITH_AS(load_parts({folder.write("part/a.gltf", naming(uri))}),
                             doctest::Contains{"outside the part's folder"}, Error);
}

} // namespace
} // namespace carom
