#include "collision/mesh/builders.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/stl.h"
#include "tests/scenes/parts/part_checks.h"

#include <fmt/core.h>

namespace carom {
namespace {

TriangleMesh block() {
    return build::box({0.5, 0, 0}, {2.5, 3, 4});
}

std::string ascii_stl(const TriangleMesh& mesh, const std::string& name) {
    std::string text = "solid " + name + "\n";
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        text += "facet normal 0 0 0\nouter loop\n";
        for (const Vec3& corner : mesh.corners(triangle))
            text += fmt::format("vertex {} {} {}\n", corner.x, corner.y, corner.z);
        text += "endloop\nendfacet\n";
    }
    return text + "endsolid " + name + "\n";
}

void check_block(const std::string& content) {
    const LoadedParts loaded = load_content("Block.STL", content);
    REQUIRE(loaded.parts.size() == 1);
    CHECK(loaded.parts[0].name == "Block");
    CHECK(loaded.parts[0].mesh.vertices.size() == 8);
    CHECK(signed_volume(loaded.parts[0].mesh) == doctest::Approx(24));
    check_bounds(loaded.parts[0], {0.5, 0, 0}, {2.5, 3, 4});
    CHECK(loaded.warnings.empty());
    CHECK(loaded.unit().empty());
}

TEST_CASE("ASCII STL reads alike however it was saved") {
    const std::string text = ascii_stl(block(), "exporter");
    for (const std::string& variant :
         {text, "\xef\xbb\xbf" + text, "\xff\xfe" + as_utf16(text, false), as_utf16(text, true), as_utf16(text, false),
          with_replaced(text, "\n", "\r\n"), with_replaced(text, "\n", "\r"), with_replaced(text, "\n", " "),
          with_replaced(text, "\n", " # note\n\n\t"), with_replaced(text, "vertex", "VERTEX"),
          with_replaced(text, " normal 0 0 0", ""), with_replaced(text, "normal 0 0 0", "normal -1.#IND nan NaN"),
          with_replaced(text, ".", ","), with_replaced(text, "2.5", "+25.0E-001"),
          with_replaced(text, "endsolid", "end solid"), text + std::string(100, '\0'), text + "\x1a"}) {
        INFO(variant.substr(0, 100));
        check_block(variant);
    }
}

TEST_CASE("Binary STL is told by its content, not by its title") {
    std::string bytes = to_stl(block());
    check_block(bytes);
    check_block(bytes.replace(0, 12, "solid block\n"));
    check_block(bytes + "\n");
    check_block(bytes + std::string(340, '\0'));
    check_block(std::string{bytes}.replace(80, 1, 1, '\0'));
    CHECK(load_content("a.stl", bytes.replace(20, 9, "COLOR=\xff\x33\x33")).parts[0].colour == Vec3{1, 0.2, 0.2});
}

TEST_CASE("Each STL solid is a part") {
    const LoadedParts loaded = load_content("set.stl", ascii_stl(block(), "Geh\xe4use 1") + ascii_stl({}, "empty") +
                                                           ascii_stl(build::moved(block(), {9, 0, 0}), ""));
    REQUIRE(loaded.parts.size() == 2);
    CHECK(loaded.parts[0].name == "Gehäuse 1");
    CHECK(loaded.parts[1].name == "set");
}

TEST_CASE("An STL file cut short within a facet is refused") {
    const std::string text = ascii_stl(block(), "b"), bytes = to_stl(block()).replace(0, 6, "solid ");
    for (std::size_t size = 0; size < text.rfind("endsolid") + 8; size += 7) {
        const std::string cut = text.substr(0, size);
        if (!trim(cut).ends_with("endfacet"))
            check_refused("cut.stl", cut, "");
    }
    for (std::size_t size = 0; size < bytes.size(); size += 7)
        check_refused("cut.stl", bytes.substr(0, size), size > 84 ? "truncated" : "");
}

TEST_CASE("ASCII STL may lack 'endsolid', and an open solid then draws a warning") {
    const std::string text = ascii_stl(block(), "b"), unended = text.substr(0, text.rfind("endsolid"));
    CHECK(load_content("a.stl", unended).warnings.empty());
    CHECK(load_content("a.stl", unended).sources.at(0).closed);
    CHECK(load_content("a.stl", unended + text).parts.size() == 2);
    CHECK(load_content("a.stl", text.substr(0, text.find("endfacet") + 8)).warnings.at(0).ends_with("truncated"));
}

TEST_CASE("A malformed STL file is refused with the place and the cause") {
    const std::string text = ascii_stl(block(), "b");
    check_refused("a.stl", "solid a\nfacet\nouter loop\nvertex 0 nan 0\nvertex",
                  ":4: expected a number, but found 'nan'");
    check_refused("a.stl", "solid a\nfacet\nouter loop\nvertex 0 0\nvertex",
                  ":4: expected a number, but found the end");
    check_refused("a.stl", with_replaced(text, "2.5", "1e200"), "within 1e+12 of zero");
    check_refused("a.stl", "<!DOCTYPE html>\n<html>", "not an STL file");
    check_refused("a.stl", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    check_refused("a.stl", "solid a\nendsolid a\n", "no triangles");

    const std::string bytes = to_stl(block());
    check_refused("a.stl", std::string{bytes}.replace(146, 4, "\xff\xff\xff\x7f"), "byte 146: a corner of triangle 2");
    check_refused("a.stl", std::string{bytes}.replace(80, 4, "\xff\xff\xff\xff"), "ends after 12 of 4,294,967,295");
    check_refused("a.stl", std::string{bytes}.replace(80, 1, "\x05"), "more data follows the 5 triangles");
}

} // namespace
} // namespace carom
