#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "render/draw/shadow_map.h"
#include "render/gl/render_target.h"
#include "tests/render/studio.h"

#include <doctest/doctest.h>
#include <epoxy/gl.h>

using namespace carom;

namespace {

/// Something of each kind, on and over the ground. It is small in the picture, so that a change is not all of it.
struct Yard : Studio {
    Random random;

    Yard() {
        camera.viewport = {480, 360};
        camera.look_at({5, 9, 14}, {0, 1, 0});
        const auto ring = std::make_shared<TriangleMesh>(build::revolve(build::circle(0.4, 48, {1.2, 0}), 160));
        list.planes = {{}};
        list.spheres = {{{{0, 0.4, 2}}, 0.4, red}, {{{-2, 3, 1}}, 0.2, green}, {{{3, 1, 0}}, 0.5, rgb(0x80a0ff, 0.4)}};
        list.boxes = {{{{2, 0.3, 3}}, {0.8, 0.3, 0.2}, blue}, {{{0, 0.1, -2}}, {2, 0.1, 1}, green}};
        list.meshes = {{ring, {{-1, 1, -1}}, red}, {cube_mesh(0.3), {{1, 2, 0}}, blue}};
        list.lines = {{{0, 1, 0}, {1, 2, 0}, {red, 6}}};
        list.arrows = {{{-3, 1, 3}, {-2, 1, 3}, {blue, 9}}};
        list.points = {{{2, 2, 2}, {green, 14}}};
        list.triangles = {{{Vec3{3, 0.1, 4}, Vec3{4, 0.1, 4}, Vec3{4, 1, 4}}, red}};
    }

    Vec3 place() { return Vec3{0, 1.5, 0} + random.in_cube(1.5) * Vec3{2, 1, 2}; }

    template <class Item>
    Item& any(std::vector<Item>& items) {
        return items[random.below(static_cast<int>(items.size()))];
    }

    void change_something(int kind) {
        const Pose pose{place(), random.orientation()};
        const std::vector<std::function<void()>> changes{
            [&] { any(list.spheres).pose = pose; },
            [&] { list.spheres[0].pose.position.y = list.spheres[0].radius; },
            [&] { any(list.boxes).pose = pose; },
            [&] { list.meshes.back().pose = pose; },
            [&] { list.meshes.back().scale = Vec3{random.uniform(0.5, 2)}; },
            [&] { any(list.boxes).colour = palette_colour(random.below(5)); },
            [&] { list.spheres[1].colour.a ^= 0x80U; },
            [&] {
                list.lines.push_back({pose.position, pose.position + random.direction(), {green, 3}});
            },
            [&] { list.lines.erase(list.lines.begin()); },
            [&] { list.arrows[0].to = pose.position; },
            [&] { list.points[0].position = pose.position; },
            [&] { list.triangles[0].corners[0] = pose.position; },
            [&] {
                list.spheres.push_back({pose, 0.15, rgb(0xffc000, 0.5)});
            }};
        changes[kind % changes.size()]();
    }

    void check_against(Renderer& other) {
        other.picture({}, camera, 1, 1, DrawQuality::fast);
        // Rounding in the shadow map's depths may tip a pixel at a shadow's edge.
        REQUIRE(count_differences(draw(), other.picture(list, camera, 480, 360, DrawQuality::fast), 3) <= 4);
    }

    /// Draws one change after another, and each again from nothing.
    void check_changes() {
        Renderer other;
        for (int step = 0; step < 52; ++step) {
            CAPTURE(step);
            change_something(step);
            check_against(other);
        }
    }

    GLuint samples_drawn() {
        RenderTarget target;
        target.resize(480, 360);
        GLuint query = 0, samples = 0;
        glGenQueries(1, &query);
        glBeginQuery(GL_SAMPLES_PASSED, query);
        renderer.draw(list, camera, {0, 0, 480, 360}, DrawQuality::fast);
        glEndQuery(GL_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
        glDeleteQueries(1, &query);
        return samples;
    }
};

} // namespace

TEST_CASE_FIXTURE(Yard, "a picture that is drawn only where it changed is the picture drawn whole") {
    SUBCASE("over the ground") {}
    SUBCASE("with no perspective") {
        camera.orthographic = true;
    }
    SUBCASE("with no ground") {
        list.planes.clear();
    }
    SUBCASE("between walls that follow the bodies") {
        list.planes = {{{0, -0.2, 0}, normalize(Vec3{0.2, 1, 0})}, {{-5, 0, 0}, {1, 0, 0}}};
    }
    SUBCASE("over a crowd") {
        for (int i = 0; i < 150; ++i)
            list.spheres.push_back({{place() * Vec3{1, 0.3, 1}}, 0.2, palette_colour(i % 5)});
    }
    check_changes();
}

TEST_CASE_FIXTURE(Yard, "a shadow on a corner of a mesh that is lit by the vertex changes the whole face") {
    list.meshes.back() = {cube_mesh(1), {{3, 1, 3}}, blue};
    const Vec3 over_corner = Vec3{2, 2, 4} + light_for(camera, false).sun;
    list.spheres[1].pose.position = over_corner + Vec3{-0.5, 0, 0};
    draw();
    const Rgba lit = at({3, 2, 3.5});
    list.spheres[1].pose.position = over_corner;
    Renderer other;
    check_against(other);
    CHECK(brightness(at({3, 2, 3.5})) < brightness(lit));
}

TEST_CASE_FIXTURE(Yard, "what has not changed is not drawn again") {
    list.shadows = false;
    const GLuint whole = samples_drawn();
    CHECK(whole > 480 * 360);
    CHECK(samples_drawn() == 0);
    list.spheres[0].pose.position.x += 0.1;
    const GLuint part = samples_drawn();
    CHECK(part > 0);
    CHECK(part < whole / 10);
    camera.orbit({1, 0});
    CHECK(samples_drawn() > 480 * 360);
}

TEST_CASE_FIXTURE(Yard, "a change of the surroundings or of the quality shows everywhere") {
    const Picture first = draw();
    list.grid = true;
    CHECK(count_differences(first, draw(), 8) > 2000);
    list.grid = false;
    draw();
    draw(DrawQuality::fine);
    CHECK(count_differences(first, draw(), 0) == 0);
}
