#include "collision/base/random.h"
#include "render/draw/coverage.h"
#include "render/draw/shaded_mesh.h"
#include "tests/render/studio.h"

#include <carom/error.h>

#include <doctest/doctest.h>

using namespace carom;

TEST_CASE_FIXTURE(Studio, "a ball covers the disc that a true sphere would") {
    list.spheres = {{.radius = 1.5, .colour = red, .patterned = false}};
    for (const DrawQuality quality : {DrawQuality::fast, DrawQuality::fine})
        for (const bool orthographic : {false, true}) {
            camera.orthographic = orthographic;
            const double radius = 1.5 / camera.pixel_size({}) / (orthographic ? 1 : std::sqrt(1 - 1.5 * 1.5 / 36));
            CHECK(count(draw(quality), is_red) == doctest::Approx(pi * radius * radius).epsilon(0.02));
        }
}

TEST_CASE_FIXTURE(Studio, "glass looks the same in whatever order its layers come") {
    const auto nest = [](double first, double second) {
        const std::shared_ptr<TriangleMesh> mesh = cube_mesh(first), other = cube_mesh(second);
        const auto offset = static_cast<std::uint32_t>(mesh->vertices.size());
        for (const Vec3& vertex : other->vertices)
            mesh->vertices.push_back(vertex);
        for (const auto& [a, b, c] : other->triangles)
            mesh->triangles.push_back({a + offset, b + offset, c + offset});
        return DrawMesh{mesh, {Vec3{0}, from_rotation_vector({0.5, 0.7, 0})}, rgb(0x2030d0, 0.5)};
    };
    list.meshes = {nest(1, 0.7)};
    const Picture outer_first = draw(DrawQuality::fine);
    list.meshes = {nest(0.7, 1)};
    CHECK(count(outer_first, is_blue) > 1000);
    CHECK(count_differences(outer_first, draw(DrawQuality::fine), 4) == 0);
}

TEST_CASE_FIXTURE(Studio, "a ball cuts a box where their surfaces meet") {
    list.spheres = {{.radius = 1, .colour = red, .patterned = false}};
    list.boxes = {{{}, {2, 2, 0.8}, green}};
    draw();
    CHECK(is_red(at({0.53, 0, 0.8})));
    CHECK(is_green(at({0.67, 0, 0.8})));
}

TEST_CASE_FIXTURE(Studio, "a ball's pattern shows a turn about any axis") {
    list.spheres = {{.radius = 1.5, .colour = red}};
    const Picture still = draw();
    for (int axis = 0; axis < 3; ++axis) {
        list.spheres[0].pose.orientation = from_rotation_vector(0.4 * Mat3{1}[axis]);
        CHECK(count_differences(still, draw(), 30) > 300);
    }
}

TEST_CASE_FIXTURE(Studio, "a scene looks the same at 1 mm, at 1 km, and far from the origin") {
    const auto draw_at = [&](double size, const Vec3& place) {
        list.spheres = {{{place + size * Vec3{-1, 1, 0}}, size, red}};
        list.boxes = {{{place + size * Vec3{1, 0.5, 0}}, Vec3{size / 2}, green}};
        list.planes = {{place}};
        camera.look_at(place + size * Vec3{2, 3, 6}, place);
        return draw();
    };
    const Picture usual = draw_at(1, Vec3{0});
    CHECK(count(usual, is_red) > 2000);
    CHECK(count_differences(usual, draw_at(1e-3, Vec3{0}), 40) < 20);
    CHECK(count_differences(usual, draw_at(1e3, Vec3{0}), 40) < 20);
    CHECK(count_differences(usual, draw_at(1e-2, {1e6, -2e6, 3e6}), 40) < 20);
}

TEST_CASE_FIXTURE(Studio, "a planet cuts a box where a floor would") {
    list.boxes = {{{}, Vec3{0.5}, green}};
    list.shadows = false;
    camera.look_at({2, 2.1, 4}, Vec3{0});
    for (const double radius : {300.0, 6.371e6}) {
        list.spheres = {{.pose = {{0, -radius, 0}}, .radius = radius, .colour = red, .patterned = false}};
        draw();
        for (const double x : {-0.4, -0.2, 0.0, 0.2, 0.4}) {
            CHECK(is_green(at({x, 0.05, 0.5})));
            CHECK(is_red(at({x, -0.05, 0.5})));
        }
    }
}

TEST_CASE_FIXTURE(Studio, "a crowd of balls hides the same ones as balls drawn with true depth") {
    Random random;
    for (int i = 0; i < 1000; ++i)
        list.spheres.push_back({.pose = {0.4 * (Vec3{i % 10, i / 10 % 10, i / 100} - 4.5) + random.in_cube(0.01)},
                                .radius = 0.18,
                                .colour = std::array{red, green, blue}[random.below(3)],
                                .patterned = false});
    list.shadows = false;
    camera.look_at({2, 2, 5}, {});
    const Picture crowd = draw(DrawQuality::fast), exact = draw(DrawQuality::fine);
    const auto is_pure_red = [](Rgba c) { return c.r > 4 * std::max(c.g, c.b); };
    int wrong = 0;
    for (std::size_t i = 0; i < crowd.pixels.size(); ++i)
        wrong += is_pure_red(exact.pixels[i]) && crowd.pixels[i].r < std::max(crowd.pixels[i].g, crowd.pixels[i].b);
    CHECK(count(exact, is_pure_red) > 3000);
    CHECK(wrong < 15);
}

TEST_CASE("coverage hides a disc only when no pixel of it is left") {
    Coverage coverage;
    coverage.clear(200, 100);
    coverage.cover({60, 50}, 20);
    CHECK(coverage.hides({65, 50}, 14));
    CHECK_FALSE(coverage.hides({65, 50}, 16));
    coverage.cover({80, 50}, 20);
    CHECK(coverage.hides({70, 50}, 16));
    coverage.cover({199, 0}, 10);
    CHECK(coverage.hides({198, 1}, 8));
}

TEST_CASE_FIXTURE(Studio, "a box's edges are darker than its faces") {
    list.boxes = {{{{-1, 0, 0}}, Vec3{1}, green}, {{{1, 0, 0}}, Vec3{1}, green}};
    draw();
    CHECK(at({0.001, 0, 1}).g < at({0.3, 0, 1}).g - 15);
}

TEST_CASE_FIXTURE(Studio, "what lies behind a see-through body shows") {
    list.boxes = {{{{0, 0, -2}}, {0.5, 0.5, 0.1}, red}};
    const Rgba glass = with_opacity(blue, 0.25);
    SUBCASE("ball") {
        list.spheres = {{{}, 1, glass, Outline::none, false}};
    }
    SUBCASE("box") {
        list.boxes.push_back({{}, Vec3{1}, glass});
    }
    SUBCASE("mesh") {
        list.meshes = {{cube_mesh(1), {}, glass}};
    }
    draw();
    CHECK(at({}).r > 100);
    CHECK(at({}).b > 45);
    CHECK(at({}).g < 60);
}

TEST_CASE_FIXTURE(Studio, "a mesh is drawn like the box of its shape, whichever way it is wound") {
    camera.look_at({3, 3, 5}, {});
    list.boxes = {{{}, {1.5, 1, 1}, green}};
    const Picture box = draw(DrawQuality::fine);
    list.boxes.clear();
    for (const bool flipped : {false, true}) {
        const auto mesh = cube_mesh(1);
        for (auto& triangle : mesh->triangles)
            std::swap(triangle[0], triangle[flipped ? 1 : 0]);
        list.meshes = {{.mesh = mesh, .colour = green, .scale = {1.5, 1, 1}}};
        CHECK(count_differences(box, draw(DrawQuality::fine), 60) < 100);
    }
}

TEST_CASE_FIXTURE(Studio, "a sheet does not shade itself, whichever side the sun is on") {
    const std::vector<Vec3> corners{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
    for (const DrawQuality quality : {DrawQuality::fast, DrawQuality::fine})
        for (const std::uint32_t second : {1U, 2U}) {
            list.meshes = {{std::make_shared<TriangleMesh>(TriangleMesh{corners, {{0, second, 3 - second}}}), {}, red}};
            list.shadows = false;
            const Picture unshadowed = draw(quality);
            list.shadows = true;
            CHECK(count_differences(unshadowed, draw(quality), 4) == 0);
        }
}

TEST_CASE_FIXTURE(Studio, "a new mesh is never taken for a dead one") {
    for (const double half : {0.5, 1.0, 0.25}) {
        list.meshes.clear();
        list.meshes = {{cube_mesh(half), {}, red}};
        const double side = 2 * half / camera.pixel_size({0, 0, half});
        CHECK(std::sqrt(count(draw(), is_red)) == doctest::Approx(side).epsilon(0.06));
    }
}

TEST_CASE_FIXTURE(Studio, "vertex colours are laid over a mesh's own") {
    const auto mesh = cube_mesh(1);
    std::vector<Rgba> colours;
    for (const Vec3& vertex : mesh->vertices)
        colours.push_back(with_opacity(red, vertex.x > 0 ? 1 : 0));
    list.meshes = {{.mesh = mesh, .colour = green, .vertex_colours = std::make_shared<std::vector<Rgba>>(colours)}};
    draw();
    CHECK(is_red(at({0.9, 0, 1})));
    CHECK(is_green(at({-0.9, 0, 1})));
}

TEST_CASE_FIXTURE(Studio, "a section plane cuts a mesh and closes the cut, leaving its hollows open") {
    const auto shell = cube_mesh(1), hollow = cube_mesh(0.5);
    for (const auto& [a, b, c] : hollow->triangles)
        shell->triangles.push_back({b + 8, a + 8, c + 8});
    shell->vertices.insert(shell->vertices.end(), hollow->vertices.begin(), hollow->vertices.end());
    list.meshes = {{shell, {}, green}};
    list.boxes = {{{{0, 0, -0.3}}, {0.9, 0.2, 0.05}, red}};
    list.section = {{}, {0, 0, 1}};
    draw();
    CHECK(is_red(at({0, 0, 0})));
    CHECK(is_green(at({0.75, 0, 0})));
    CHECK_FALSE(is_green(at({1.1, 0, 0})));
}

TEST_CASE("normals are creased at a cube's edges") {
    const ShadedMesh cube = shade_mesh(*cube_mesh(1), {});
    CHECK(cube.vertices.size() == 24);
    for (const auto& [position, normal] : cube.vertices)
        CHECK(dot(position, normal) == doctest::Approx(1));
}

TEST_CASE_FIXTURE(Studio, "a picture of an impossible size is refused") {
    CHECK_THROWS_AS(renderer.picture(list, camera, 0, 10), Error);
    CHECK_THROWS_AS(renderer.picture(list, camera, 10, 100'000), Error);
}
