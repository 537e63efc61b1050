#include "collision/mesh/builders.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/assembly/loose_surfaces.h"
#include "tests/scenes/parts/part_checks.h"
#include "tests/support/zip_writer.h"

namespace carom {
namespace {

/// An arm that holds a plate and two servos, each of a case and a horn, and a stand beside it.
std::string arm_3mf() {
    const std::string mesh = R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
<vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices><triangles><triangle v1="0" v2="2" v3="1"/>
<triangle v1="0" v2="1" v3="3"/><triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/></triangles></mesh>)";
    const auto use = [](int id, int x) {
        return "objectid=\"" + std::to_string(id) + "\" transform=\"1 0 0 0 1 0 0 0 1 " + std::to_string(x) +
               " 0 0\"/>";
    };
    std::string xml = "<model><resources>";
    int id = 0;
    for (const std::string name : {"case", "horn", "plate", "stand"})
        xml += "<object id=\"" + std::to_string(++id) + "\" name=\"" + name + "\">" + mesh + "</object>";
    xml += R"(<object id="5" name="servo"><components><component )" + use(1, 0) + "<component " + use(2, 2) +
           R"(</components></object><object id="6" name="arm"><components><component )" + use(3, 0) + "<component " +
           use(5, 10) + "<component " + use(5, 20) + "</components></object></resources><build><item " + use(6, 0) +
           "<item " + use(4, 50) + "</build></model>";
    return zip_of({{"3D/3dmodel.model", xml}});
}

TEST_CASE("A 3MF file keeps its subassemblies, and parts are chosen by path and wildcard") {
    const std::vector<Part> parts = load_content("arm.3mf", arm_3mf()).parts;
    CHECK(part_path(parts.at(0)) == "arm/plate");
    CHECK(part_path(parts.at(4)) == "arm/servo (2)/horn (2)");
    CHECK(part_path(parts.at(5)) == "stand");
    CHECK(parts[4].branches.at(1).kind == "servo");
    CHECK(find_parts(parts, "horn*") == std::vector{2, 4});
    CHECK(find_parts(parts, "servo") == std::vector{1, 2, 3, 4});
    CHECK(find_parts(parts, "arm/servo (2)") == std::vector{3, 4});
    CHECK(find_part(parts, "servo (2)/c*") == 3);
    CHECK(find_kinds(parts, "ser*") == std::vector<std::string>{"servo"});
    CHECK_THROWS_WITH(find_part(parts, "horn*"), doctest::Contains("means 2 parts"));
    CHECK_THROWS_WITH(find_kinds(parts, "sevro"), doctest::Contains("the nearest name is 'servo'"));
}

TEST_CASE("The nodes of a glTF file are of one kind if they hold the like under like names") {
    const std::vector<Part> parts = load_content("arm.gltf", R"({"asset": {"version": "2.0"},
"nodes": [{"name": "Scene", "children": [1, 2, 3]}, {"name": "servo:1", "children": [4, 5]}, {"name": "servo:2", "children": [6, 7]},
{"name": "servo:3", "children": [8, 9, 10]}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}, {"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "buffers": [{"byteLength": 36,
"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})")
                                        .parts;
    CHECK(parts.at(0).branches == std::vector<Branch>{{"servo", "servo:1"}});
    CHECK(parts.at(3).branches == std::vector<Branch>{{"servo", "servo:2"}});
    CHECK(parts.at(6).branches == std::vector<Branch>{{"servo:3", "servo:3"}});
}

TEST_CASE("Units, flexible parts, accepted overlaps and the rest are saved, and a pattern keeps its spelling") {
    const TemporaryFolder folder;
    folder.write("arm.3mf", arm_3mf());
    const std::string text = "[assembly]\nparts = \"arm.3mf\"\nflexible = [\"horn*\"] # rubber\nunits = [\"servo\"]\n";
    Progress progress;
    AssemblyDocument document = open_assembly(std::array{folder.write("arm.toml", text)}, {}, progress);
    CHECK(document.options.flexible == std::vector{2, 4});
    document.options.accepted = {{0, 5, 0.25, "a \"crush\" rib"}};
    document.options.fastenings = {{0, 1, FasteningKind::thread, {}, 2}};
    document.options.extract = 3;
    document.options.clearance = 0.5;
    document.options.up = {0, -1, 0};
    save_assembly(document, folder.path("arm.toml"));
    CHECK(folder.read("arm.toml").find("[\"horn*\"] # rubber") != std::string::npos);
    CHECK(open_assembly(std::array{folder.path("arm.toml")}, {}, progress).options == document.options);
}

TEST_CASE("A loose surface goes with the solid that it belongs to, unless a scene names it") {
    const auto square = [](const Vec3& corner, const Vec3& up) {
        return TriangleMesh{{corner, corner + Vec3{4, 0, 0}, corner + Vec3{4, 0, 0} + up, corner + up},
                            {{0, 1, 2}, {0, 2, 3}}};
    };
    const PartSource solid{.in_millimetres = true, .closed = true, .product = 1};
    const auto sheet = [](std::size_t product) {
        return PartSource{.in_millimetres = true, .defects = {.open_edges = 4}, .product = product};
    };
    LoadedParts loaded{{{"block", build::box(Vec3{0}, Vec3{10})},
                        {"label", square({1, 1, 10}, {0, 4, 0})},
                        {"tab", square({1, 1, 10}, {0, 0, 4})},
                        {"flag", square({1, 1, 20}, {0, 0, 4})},
                        {"other", square({1, 5, 10}, {0, 0, 4})},
                        {"named", square({1, 1, 0}, {0, 4, 0})}},
                       {solid, sheet(1), sheet(1), sheet(1), sheet(2), sheet(1)}};
    CHECK(absorb_loose_surfaces(loaded, {"named"}) == std::vector{false, true, true, false, false, false});
    check_bounds(loaded.parts[0], Vec3{0}, {10, 10, 14});
    CHECK(loaded.parts[0].mesh.triangles.size() == 14);
}

} // namespace
} // namespace carom
