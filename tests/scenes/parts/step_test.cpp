#include "scenes/io/input_file.h"
#include "tests/scenes/parts/part_checks.h"
#include "tests/support/source_path.h"
#include "tests/support/test_parts.h"

namespace carom {
namespace {

/// In inches: an orange plate of 4 x 2 x 1, and on it a turned subassembly of two pins, 1/2 across and 1 long.
std::string bracket() {
    return read_file(source_path("tests/fixtures/bracket.step"), mebibyte);
}

#ifdef CAROM_HAS_STEP

TEST_CASE("STEP gives named, coloured, placed solids in millimetres") {
    const std::string text = with_replaced(bracket(), "'plate'", R"('Geh\X2\00E4\X0\use')");
    const LoadedParts loaded = load_content("Träger.STP", "\xef\xbb\xbf" + with_replaced(text, "\n", "\r\n"));
    REQUIRE(loaded.parts.size() == 3);
    CHECK(loaded.unit() == "mm");
    CHECK(loaded.warnings.empty());
    CHECK(loaded.parts[0].name == "Gehäuse");
    CHECK(loaded.parts[1].name == "pin");
    CHECK(loaded.parts[2].name == "pin (right)");
    CHECK(PartIndex{loaded.parts}.find("pin (2)") == 2);
    CHECK(PartIndex{loaded.parts}.find("base") == 0);
    CHECK(!PartIndex{loaded.parts}.find("pair"));
    CHECK(loaded.parts[0].branches.empty());
    CHECK(loaded.parts[2].branches == std::vector<Branch>{{"pins", "pins (pair)"}});
    CHECK(distance(loaded.parts[0].colour.value(), Vec3{1, 0.5, 0}) < 1e-6);
    CHECK(!loaded.parts[1].colour);
    check_bounds(loaded.parts[0], {0, 0, 0}, {101.6, 50.8, 25.4});
    check_bounds(loaded.parts[1], {19.05, 19.05, 25.4}, {31.75, 31.75, 50.8}, 0.01);
    check_bounds(loaded.parts[2], {69.85, 19.05, 25.4}, {82.55, 31.75, 50.8}, 0.01);
}

TEST_CASE("STEP parts fifty metres from the origin overlap by microns, and not where they touch") {
    const auto overlaps = [](const std::string& height) {
        std::string text =
            with_replaced(bracket(), "#16 = CARTESIAN_POINT('',(0.,0.,0.", "#16 = CARTESIAN_POINT('',(0.,0.,2000.");
        text = with_replaced(text, "#20 = CARTESIAN_POINT('',(1.,1.,1.", "#20 = CARTESIAN_POINT('',(1.,1.," + height);
        return analysed(load_content("far.step", text).parts, {}).overlaps.size();
    };
    CHECK(overlaps("2001.") == 0);
    CHECK(overlaps("2000.9999") == 2);
}

TEST_CASE("A spherical STEP face through both poles is not taken for the rest of its ball") {
    // A quarter of a ball of radius 10, with a cap 2 deep cut off.
    const Part part = load_parts({source_path("tests/fixtures/ball_sector.step")}, {}).parts.at(0);
    CHECK(is_closed(part.mesh));
    CHECK(signed_volume(part.mesh) == doctest::Approx(1000 * pi / 3 - 2 * 2 * (30 - 2) * pi / 6).epsilon(2e-3));
    check_bounds(part, {0, 0, -10}, {8, 10, 10}, 0.01);
}

TEST_CASE("STEP is meshed finer than the tolerance") {
    for (const double tolerance : {0.1, 0.002}) {
        const TriangleMesh pin =
            load_parts({source_path("tests/fixtures/bracket.step")}, {.tolerance = tolerance}).parts.at(1).mesh;
        double sag = 0;
        for (std::size_t triangle = 0; triangle < pin.triangles.size(); ++triangle)
            if (const auto [a, b, c] = pin.corners(triangle); std::abs(a.z - b.z) + std::abs(b.z - c.z) > 1e-6)
                for (const Vec3& middle : {(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0})
                    sag = std::max(sag, 6.35 - std::hypot(middle.x - 25.4, middle.y - 25.4));
        CHECK(sag > 0);
        CHECK(sag <= tolerance / 4);
        CHECK(is_closed(pin));
    }
}

TEST_CASE("A damaged STEP file is refused, never half read") {
    const std::string text = bracket();
    const std::size_t point = text.rfind('#', text.rfind("= CARTESIAN_POINT", text.rfind("CIRCLE")));
    check_refused("a.step", text.substr(0, point) + text.substr(text.find('\n', point)), "damaged");
    check_refused("a.step", with_replaced(text, "CYLINDRICAL_SURFACE(", "CYLINDRICAL_SURFACE(("), "damaged");
    check_refused("a.step", "ISO-10303-21;\nHEADER;\nENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n", "");
}

/// The bracket with these entities added.
std::string bracket_with(const std::string& entities, std::string text = bracket()) {
    return text.insert(text.rfind("ENDSEC;"), entities + "\n");
}

TEST_CASE("Damage in a STEP annotation leaves the solids readable") {
    for (const char* note :
         {"#900=TEXT_LITERAL('',#999,'left');", "#900=CARTESIAN_POINT('',(1.,'x'));",
          "#900=TEXT_LITERAL('it's broken',$);\n#901=COLOUR_RGB('',1.,1.,1.);", "#900=POLYLINE('',((#11);",
          "#900=STYLED_ITEM('',(#999),#242);", "#900=SHAPE_DEFINITION_REPRESENTATION(#999,#10);"}) {
        INFO(std::string{note});
        const LoadedParts loaded = load_content("a.step", bracket_with(note));
        CHECK(loaded.parts.size() == 3);
        CHECK(loaded.warnings.empty());
    }
}

TEST_CASE("A STEP placement may mirror an exact solid") {
    const std::string mirror = "#900=CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',#901,#902,#903,$,$);"
                               "#901=DIRECTION('',(-1.,0.,0.));#902=DIRECTION('',(0.,1.,0.));"
                               "#903=CARTESIAN_POINT('',(0.,0.,1.));";
    const Part plate =
        load_content("a.step", bracket_with(mirror, with_replaced(bracket(), "ION(#200)", "ION(#900)"))).parts.at(0);
    check_bounds(plate, {-101.6, 0, 25.4}, {0, 50.8, 50.8});
    CHECK(signed_volume(plate.mesh) == doctest::Approx(101.6 * 50.8 * 25.4));
}

TEST_CASE("Triangles beside an exact STEP solid are a part, unless they are its picture") {
    const auto with_triangles = [](const std::string& strips) {
        return load_content("a.step", bracket_with(R"(#900=COORDINATES_LIST('',8,((0.,0.,0.),(4.,0.,0.),(0.,2.,0.),
            (4.,2.,0.),(0.,0.,1.),(4.,0.,1.),(0.,2.,1.),(4.,2.,1.)));
            #902=TESSELLATED_SOLID('wedge',(#901),$); #903=TESSELLATED_SHAPE_REPRESENTATION('',(#902),#190);
            #904=SHAPE_REPRESENTATION_RELATIONSHIP('','',#39,#903);
            #901=COMPLEX_TRIANGULATED_FACE('',#900,8,(),$,(),()" +
                                                   strips + "),());"));
    };
    CHECK(with_triangles("(5,1,6,2,8,4,7,3,5,1),(1,3,2,4),(5,6,7,8)").parts.size() == 3);
    const LoadedParts loaded = with_triangles("(1,3,2,5,1,3)");
    REQUIRE(loaded.parts.size() == 4);
    CHECK(loaded.parts[1].name == "plate/wedge");
    check_bounds(loaded.parts[1], Vec3{0}, {101.6, 50.8, 25.4});
}

#else

TEST_CASE("Without Open CASCADE, STEP is refused with the reason") {
    check_refused("a.step", bracket(), "Open CASCADE");
}

#endif

TEST_CASE("A truncated or foreign STEP file is refused") {
    check_refused("a.step", bracket().substr(0, 9000), "truncated");
    check_refused("a.step", "solid a\n", "not a STEP file");
}

} // namespace
} // namespace carom
