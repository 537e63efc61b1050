#include "collision/formula/formula.h"
#include "render/draw/formula_glsl.h"
#include "tests/render/studio.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

/// A cube that stands in for the baked mesh, so that whatever is not a cube was ray-cast.
DrawMesh formula_body(const std::string& text) {
    return {.mesh = cube_mesh(1.5),
            .colour = red,
            .formula = {std::make_shared<Tape>(compile_formula(text).tape), {Vec3{-1.5}, Vec3{1.5}}}};
}

} // namespace

TEST_CASE_FIXTURE(Studio, "every way to write a ball is ray-cast as that ball") {
    list.shadows = false;
    camera.look_at({2, 3, 5}, {});
    list.spheres = {{.radius = 1, .colour = red, .patterned = false}};
    const Picture ball = draw();
    list.spheres.clear();
    for (const std::string text :
         {"x^2 + y^2 + z^2 - 1", "1e6 * (x*x + y*y + z*z - 1)^3", "log(x^2 + y^2 + z^2) / exp(abs(y))",
          "tan(atan(x))^2 + asin(sin(y))^2 + (acos(cos(z + 1.55)) - 1.55)^2 - 1",
          "(mod(x + 2, 4) - 2)^2 + abs(y)^2.0001 + tan(atan2(z, 1))^2 + floor(x / 4 + 0.5) - 1",
          "min(sqrt(-1 - x^2), max(x^2 + y^2 + z^2 - 1, -5))"}) {
        CAPTURE(text);
        list.meshes = {formula_body(text)};
        CHECK(count_differences(ball, draw(), 60) < 40);
    }
}

TEST_CASE_FIXTURE(Studio, "a ray-cast solid has true depth, and shows what is behind its hole") {
    list.meshes = {formula_body("(sqrt(x^2 + y^2) - 1)^2 + z^2 - 0.4^2")};
    list.boxes = {{{}, {3, 0.2, 0.3}, green}, {{{0, 0, -1}}, {1, 1, 0.1}, blue}};
    for (const bool orthographic : {false, true}) {
        camera.orthographic = orthographic;
        draw();
        CHECK(is_red(at({1, 0, 0.4})));
        CHECK(is_green(at({0.66, 0, 0.3})));
        CHECK(is_blue(at({0, 0.4, 0})));
    }
}

TEST_CASE_FIXTURE(Studio, "a formula is clipped to its bounds, scaled and placed, and is empty where undefined") {
    list.meshes = {formula_body("sqrt(y) - 9")};
    list.meshes[0].scale = Vec3{0.5};
    list.meshes[0].pose = {{1, 0, 0}, from_rotation_vector({0, 0, pi / 2})};
    draw();
    CHECK(is_red(at({0.35, 0.65, 0.75})));
    CHECK_FALSE(is_red(at({0.6, 0.85, 0.75})));
    CHECK_FALSE(is_red(at({1.2, 0, 0.75})));
}

TEST_CASE("a formula's shader holds none of its names or numbers") {
    const FormulaShader shader = formula_shader(compile_formula("main = 0.123456; main - x^5").tape);
    CHECK(shader.code.find("main") == std::string::npos);
    CHECK(shader.code == formula_shader(compile_formula("7 - x^3").tape).code);
}
