#include "collision/base/random.h"
#include "collision/formula/evaluate.h"
#include "collision/formula/formula.h"
#include "collision/formula/interval.h"
#include "collision/formula/program.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

using namespace carom;
using doctest::Approx;

namespace {

double value_of(std::string_view text, const Vec3& point = Vec3{0}, const ParameterValues& values = {}) {
    return evaluate(compile_formula(text, values).tape, point);
}

std::string mistake_in(std::string_view text) {
    try {
        compile_formula(text);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

std::string random_expression(Random& random, int depth) {
    constexpr const char* forms[] = {
        "({0} + {1})",   "({0} - {1})",     "({0} * {1})",   "({0} / {1})", "min({0}, {1})",
        "max({0}, {1})", "atan2({0}, {1})", "mod({0}, {1})", "({0})^({1})", "(-{0})",
        "({0})^2",       "({0})^3",         "({0})^-4",      "({0})^1.5",   "sqrt({0})",
        "abs({0})",      "exp({0})",        "log({0})",      "sin({0})",    "cos({0})",
        "tan({0})",      "asin({0})",       "acos({0})",     "atan({0})",   "floor({0})"};
    if (depth == 0)
        return fmt::format("({} + {:.2f})", "xyz"[random.below(3)], random.uniform(-1, 1));
    const std::string a = random_expression(random, depth - 1), b = random_expression(random, random.below(depth));
    return fmt::format(fmt::runtime(forms[random.below(std::size(forms))]), a, b);
}

bool same(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

} // namespace

TEST_CASE("formulas follow the usual precedence") {
    CHECK(value_of("1 + 2*3 - 4/8") == 6.5);
    CHECK(value_of("-x^2", {3, 0, 0}) == -9);
    CHECK(value_of("2^3^2") == 512);
    CHECK(value_of("2^-1 + 2**2") == 4.5);
    CHECK(value_of("x^3 + x^-2", {-2, 0, 0}) == -7.75);
    CHECK(value_of("mod(x, 3)", {-1, 0, 0}) == 2);
    CHECK(value_of("cbrt(x) + sign(x)", {-8, 0, 0}) == Approx(-3));
    CHECK(value_of("1e-1 + .5 \u2212 \u03c0") == Approx(0.6 - pi));
}

TEST_CASE("formulas have definitions, functions and parameters") {
    const char* text = "param size = 2 in [1, 3] # a comment\r\nr = length(x, y)\nf(a, b) = a*b + r\n-f(size, z)\n + 1";
    CHECK(value_of(text, {3, 4, 10}) == -24);
    CHECK(value_of(text, {3, 4, 10}, {{"size", 3}}) == -34);
    const Parameter size = compile_formula(text, {{"size", 3}}).parameters.at(0);
    CHECK((size.name == "size" && size.value == 3 && size.default_value == 2 && size.low == 1 && size.high == 3));
    CHECK_THROWS_WITH_AS(compile_formula(text, {{"sise", 3}}), "the formula has no parameter 'sise'", Error);
    CHECK(compile_formula("a = x*x; a + 1").tape == compile_formula("x^2 + (3 - 2)").tape);
}

TEST_CASE("ready-made solids give distances, and can be placed and combined") {
    CHECK(value_of("box(2, 4, 6)", {4, 6, 0}) == 5);
    CHECK(value_of("cylinder(1, 2)", {0, 0.75, 0}) == -0.25);
    CHECK(value_of("capsule(1, 2)", {0, 3, 0}) == 1);
    CHECK(value_of("torus(2, 0.5)", {0, 0, 2}) == -0.5);
    CHECK(value_of("cone(1, 2)", {0, 1, 0}) == 0);
    CHECK(value_of("rotate(move(sphere(1), 0, 5, 0), 90, 90, 0)", {5, 0, 0}) == -1);
    CHECK(value_of("scale(sphere(1), 3)", {4, 0, 0}) == Approx(1));
    CHECK(value_of("twist(move(sphere(0.1), 1, 1, 0), 90)", {0, 1, -1}) == Approx(-0.1));
    CHECK(value_of("shell(offset(sphere(1), 1), 0.2)", {2, 0, 0}) == -0.1);
    CHECK(value_of("blend(x, y, 0.4)") == Approx(-0.1));
    CHECK(value_of("dent(y, 0, 0, 0, 1, 0.2)") == 0.2);
    CHECK(value_of("bump(y, 0, 0, 0, 1, 0.2)", {1.1, 0, 0}) == 0);
    // Where a part has no value it is absent, and takes nothing else with it.
    CHECK(value_of("union(sqrt(x), sphere(2))", {-1, 0, 0}) == -1);
    CHECK(value_of("difference(sphere(2), sqrt(x), y + 5)", {-1, 0, 0}) == -1);
}

TEST_CASE("a mistake in a formula is named by its line and column") {
    CHECK(mistake_in("x + * 2") == "column 5: expected a number, a name or '(' but found '*'");
    CHECK(mistake_in("a = 1\n\u03c0 * (x + b)") == "line 2, column 10: unknown name 'b'");
    CHECK(mistake_in("2x") == "column 2: an operator such as * is missing before 'x'");
    CHECK(mistake_in("sin(x") == "column 4: this '(' is never closed");
    CHECK(mistake_in("torus(1)") == "column 1: wrong number of arguments: write torus(major, minor)");
    CHECK(mistake_in("y + scale(x, 0)") == "column 5: this divides by zero");
    CHECK(mistake_in("f(a) = f(a); f(x)") == "column 8: unknown function 'f'");
    for (const char* text : {"", "a = 1", "x = 1; x", "x <= 1", "1e999", "param a = x; a", "sqrt(-1)", "x)", "$"})
        CHECK(mistake_in(text).starts_with("column "));
}

TEST_CASE("formulas past the limits are refused") {
    CHECK(mistake_in(std::string(300, '(').append("x").append(300, ')')).ends_with("the limit is 200 levels"));
    CHECK(mistake_in(std::string(70'000, ' ').append("x")).ends_with("the limit is 65536 bytes"));
    std::string copies = "a0 = sphere(1)", calls = "f0(a) = a + 1";
    for (int k = 0; k < 40; ++k) {
        copies += fmt::format("; a{} = union(a{}, rotate(a{}, 1, 2, {}))", k + 1, k, k, k);
        calls += fmt::format("; f{}(a) = f{}(a) + f{}(a)", k + 1, k, k);
    }
    CHECK(mistake_in(copies + "; a40").ends_with("the limit is 5000 operations"));
    CHECK(mistake_in(calls + "; f40(x)").ends_with("the limit is 5000 operations"));
}

TEST_CASE("intervals enclose the values of a formula, and its shorter tapes and its program give the same") {
    Random random{5};
    int wrong = 0, bounded = 0;
    for (int trial = 0; trial < 4000; ++trial) {
        const Tape tape = compile_formula(random_expression(random, 1 + trial % 4)).tape;
        const Vec3 corner = trial % 5 == 0 ? round(random.in_cube(2)) : random.in_cube(2);
        const Aabb box{corner, corner + abs(random.in_cube(std::pow(10, random.uniform(-3, 0.7))))};
        const Interval range = evaluate_interval(tape, box);
        const Tape shorter = specialised(tape, box);
        const Program program(tape);
        bounded += range.high - range.low < 1;
        std::vector<Vec3> points{box.min, box.max};
        while (points.size() < 20)
            points.push_back(box.centre() + box.size() * random.in_cube(0.499));
        std::vector<double> values(points.size());
        evaluate(tape, points, values);
        for (std::size_t k = 0; k < points.size(); ++k) {
            const double value = values[k];
            wrong += std::isnan(value) ? !range.undefined : value < range.low || value > range.high;
            wrong += !same(evaluate(shorter, points[k]), value) || !same(program.value(points[k]), value) ||
                     !same(program.jet(points[k]).value(), value);
        }
    }
    CHECK(wrong == 0);
    CHECK(bounded > 2000);
}

TEST_CASE("the derivatives of a formula match finite differences") {
    Random random{6};
    int compared = 0, wrong = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const Program program(compile_formula(random_expression(random, 1 + trial % 3)).tape);
        const Vec3 point = random.in_cube(1.5), step = 1e-6 * random.direction();
        const Jet at = program.jet(point);
        const Jet ahead = program.jet(point + step), behind = program.jet(point - step);
        if (!(std::abs(ahead.value()) + std::abs(behind.value()) + length(at.gradient()) < 100))
            continue; // Undefined, or near a pole.
        ++compared;
        const Vec3 turn = at.hessian() * step;
        wrong += !(std::abs((ahead.value() - behind.value()) / 2 - dot(at.gradient(), step)) < 1e-10);
        wrong += !(length((ahead.gradient() - behind.gradient()) / 2.0 - turn) < 1e-10 + 1e-4 * length(turn));
    }
    CHECK(wrong == 0);
    CHECK(compared > 1500);
}

TEST_CASE("the derivatives of a formula are finite at a cone's tip and at the root of zero") {
    for (const char* text : {"cone(1, 2)", "sqrt(x^2 + (y - 1)^2)", "abs(x)^0.3", "atan2(x, z)", "asin(y)"}) {
        const Jet jet = Program(compile_formula(text).tape).jet({0, 1, 0});
        CHECK((is_finite(jet.gradient()) && is_finite(jet.hessian() * Vec3{1})));
    }
}
