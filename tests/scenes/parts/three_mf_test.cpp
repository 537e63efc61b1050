#include "tests/scenes/parts/part_checks.h"
#include "tests/support/zip_writer.h"

#include <fmt/core.h>

namespace carom {
namespace {

const std::string tip =
    R"(<basematerials id="9"><base displaycolor="#000000"/><base displaycolor="#FF3300FF"/></basematerials>
<object id="1" name="tip &amp; top" pid="9" pindex="1"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/>
</vertices><triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
<triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/></triangles></mesh></object>)";

std::string model(const std::string& resources, const std::string& items, const std::string& attributes = "") {
    return fmt::format("<model {}><resources>{}</resources><build>{}</build></model>", attributes, resources, items);
}

std::string archive(const std::string& xml) {
    return zip_of({{"3D/3dmodel.model", xml}});
}

const std::string one_tip = model(tip, R"(<item objectid="1"/>)");

TEST_CASE("3MF components are placed in turn, in millimetres") {
    const std::string pair = R"(<object id="2"><components><component objectid="1"/>
        <component objectid="1" transform="-1 0 0 0 1 0 0 0 1 -1 0 0"/></components></object>)";
    const LoadedParts loaded =
        load_content("a.3MF", archive(model(tip + pair, R"(<item objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>)",
                                            R"(unit="centimeter")")));
    REQUIRE(loaded.parts.size() == 2);
    CHECK(loaded.unit() == "mm");
    CHECK(loaded.parts[0].name == "tip & top");
    CHECK(loaded.parts[1].name == "tip & top (2)");
    CHECK(loaded.parts[1].colour == Vec3{1, 0.2, 0});
    check_bounds(loaded.parts[0], {-20, 0, 50}, {0, 10, 80});
    check_bounds(loaded.parts[1], {-20, -20, 50}, {0, -10, 80});
    CHECK(signed_volume(loaded.parts[1].mesh) == doctest::Approx(1000)); // Mirrored, and still facing outwards.
    CHECK(loaded.warnings.empty());
}

TEST_CASE("3MF models may lie anywhere in the archive, and refer to one another") {
    const LoadedParts loaded = load_content(
        "a.3mf", zip_of({{"_rels/.rels",
                          R"(<Relationships><Relationship Type="x/3dmodel" Target="/Top.model"/></Relationships>)"},
                         {"top.model", model("", R"(<item q:path="/my%20parts/tip.model" objectid="1"/>)")},
                         {"my parts/tip.model", "\xff\xfe" + as_utf16(model(tip, ""), false)}}));
    check_bounds(loaded.parts.at(0), {0, 0, 0}, {1, 2, 3});
}

TEST_CASE("A malformed 3MF file is refused with the cause") {
    const auto changed = [](std::string_view old, std::string_view now) {
        return archive(with_replaced(one_tip, old, now));
    };
    check_refused("a.3mf", archive(one_tip).substr(0, 500), "truncated");
    check_refused("a.3mf", archive(one_tip.substr(0, 300)), "XML is truncated");
    check_refused("a.3mf", with_replaced(archive(one_tip), "z=\"3", "z=\"4"), "cannot unpack");
    check_refused("a.3mf", zip_of({{"word/document.xml", "<a/>"}}), "not a 3MF file");
    check_refused("a.3mf", one_tip, "not a ZIP archive");
    check_refused("a.3mf", changed("v3=\"3", "v3=\"4"), "v3 is '4', but the mesh has 4 vertices");
    check_refused("a.3mf", changed("y=\"2", "y=\"NaN"), "y must be a coordinate");
    check_refused("a.3mf", changed("objectid=\"1", "objectid=\"7"), "no object '7'");
    check_refused("a.3mf", changed("<item", "<item transform=\"1 0 0\""), "12 numbers");
    check_refused("a.3mf", changed("<model", "<model unit=\"cubit\""), "unknown unit 'cubit'");
    check_refused("a.3mf",
                  changed("<model", R"(<model xmlns:b="x/3dmanufacturing/beamlattice/" requiredextensions="b")"),
                  "beamlattice");
}

TEST_CASE("A small 3MF file cannot expand without limit") {
    const auto twice = [](int id, int inner) {
        return fmt::format(R"(<object id="{0}"><components><component objectid="{1}"/><component objectid="{1}"/>)"
                           "</components></object>",
                           id, inner);
    };
    std::string doubling = tip;
    for (int id = 2; id <= 60; ++id)
        doubling += twice(id, id - 1);
    check_refused("a.3mf", archive(model(doubling, R"(<item objectid="60"/>)")), "limit of 100,000 parts");
    check_refused("a.3mf", archive(model(twice(2, 2), R"(<item objectid="2"/>)")), "may contain itself");

    std::string bomb = archive(one_tip);
    bomb.replace(bomb.find("PK\1\2") + 24, 4, "\xff\xff\xff\x7f");
    check_refused("a.3mf", bomb, "limit of 1024 MiB");
    bomb[bomb.find("PK\1\2") + 27] = 0x10;
    check_refused("a.3mf", bomb, "limit of 200 times its own size");
}

TEST_CASE("Each 3MF model has its own unit") {
    const std::string moved = R"(<object id="2"><components>
        <component objectid="1" transform="1 0 0 0 1 0 0 0 1 1 0 0"/></components></object>)";
    const std::string item = R"(<item p:path="/tip.model" objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 1"/>)";
    const LoadedParts loaded = load_content("a.3mf", zip_of({{"3D/3dmodel.model", model("", item, R"(unit="meter")")},
                                                             {"tip.model", model(tip + moved, "", R"(unit="inch")")}}));
    check_bounds(loaded.parts.at(0), {25.4, 0, 1000}, {50.8, 50.8, 1076.2});
}

std::string second_tip(const std::string& attributes) {
    return with_replaced(with_replaced(tip.substr(tip.find("<object")), R"(id="1")", R"(id="2" )" + attributes),
                         "z=\"3", "z=\"7");
}

TEST_CASE("Supports and a slicer's helper volumes are no parts of a 3MF file") {
    const std::string both = R"(<object id="3"><components><component objectid="1"/><component objectid="2"/>
        </components></object>)",
                      item = R"(<item objectid="3"/>)";
    for (const char* type : {"support", "solidsupport", "other"})
        CHECK(load_content("a.3mf", archive(model(tip + second_tip(fmt::format("type='{}'", type)) + both, item)))
                  .parts.size() == 1);

    const auto project = [&](const std::string& subtype) {
        return zip_of({{"3D/3dmodel.model", model(tip + second_tip("") + both, item)},
                       {"Metadata/model_settings.config",
                        "<config><object id='3'><part id='2' subtype='" + subtype + "'/></object></config>"}});
    };
    CHECK(load_content("a.3mf", project("normal_part")).parts.size() == 2);
    CHECK(load_content("a.3mf", project("modifier_part")).parts.size() == 1);
    check_refused("a.3mf", project("negative_part"), "negative volume");

    const std::string blocker = R"(<config><object id="1"><volume firstid="1" lastid="2">
        <metadata type="volume" key="volume_type" value="SupportBlocker"/></volume></object></config>)";
    CHECK(load_content("a.3mf", zip_of({{"3D/3dmodel.model", one_tip}, {"Metadata/Slic3r_PE_model.config", blocker}}))
              .parts.at(0)
              .mesh.triangles.size() == 2);
}

TEST_CASE("A 3MF stand-in is never taken for the part") {
    check_refused("a.3mf", archive(with_replaced(one_tip, "<object", "<object s:meshresolution='lowres'")),
                  "stands in");
    CHECK(load_content("a.3mf", archive(with_replaced(one_tip, "<object", "<object s:meshresolution='fullres'")))
              .sources.at(0)
              .closed);
    const std::string rough = with_replaced(
        second_tip("pa:modelresolution='obfuscated'"), "</mesh>",
        "</mesh><pa:alternatives><pa:alternative objectid='1' modelresolution='fullres'/></pa:alternatives>");
    const LoadedParts loaded = load_content("a.3mf", archive(model(tip + rough, "<item objectid='2'/>")));
    REQUIRE(loaded.parts.size() == 1);
    check_bounds(loaded.parts[0], {0, 0, 0}, {1, 2, 3});
}

} // namespace
} // namespace carom
