#include "scenes/io/input_file.h"
#include "tests/scenes/parts/part_checks.h"
#include "tests/support/source_path.h"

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
    CHECK(loaded.parts[2].name == "pin (2)");
    CHECK(distance(loaded.parts[0].colour.value(), Vec3{1, 0.5, 0}) < 1e-6);
    CHECK(!loaded.parts[1].colour);
    check_bounds(loaded.parts[0], {0, 0, 0}, {101.6, 50.8, 25.4});
    check_bounds(loaded.parts[1], {19.05, 19.05, 25.4}, {31.75, 31.75, 50.8}, 0.01);
    check_bounds(loaded.parts[2], {69.85, 19.05, 25.4}, {82.55, 31.75, 50.8}, 0.01);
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
