#include "render/view/camera.h"

#include "collision/base/random.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

TEST_CASE("a pixel's ray projects back to that pixel, at any size and place") {
    Random random;
    for (const double distance : {1e-3, 1.0, 1e3})
        for (const bool orthographic : {false, true}) {
            const Camera camera{random.in_cube(1e5), random.orientation(), distance, 0.7, orthographic};
            const Pixel pixel{random.uniform(0, 1280), random.uniform(0, 720)};
            CHECK(length(*camera.project(camera.ray(pixel).at(1.3 * distance)) - pixel) < 1e-3);
            CHECK(length(*camera.project(camera.unproject(pixel, 0.7 * distance)) - pixel) < 1e-3);
        }
}

TEST_CASE("a point behind the eye has no pixel") {
    CHECK_FALSE(Camera{}.project({0, 0, 6}));
}

TEST_CASE("orbiting goes over the pole and all the way round, with the horizon level") {
    Camera camera;
    camera.orbit({100, 0});
    const Camera start = camera;
    double least_up = 1;
    for (int i = 0; i < 64; ++i) {
        const Vec3 before = camera.forward();
        camera.orbit({0, 720 * 1.6 / 64});
        CHECK(std::acos(dot(before, camera.forward())) == doctest::Approx(2 * pi / 64));
        CHECK(std::abs(camera.right().y) < 1e-12);
        least_up = std::min(least_up, camera.up().y);
    }
    CHECK(least_up == doctest::Approx(-1));
    CHECK(distance(camera.eye(), start.eye()) < 1e-9);
}

TEST_CASE("the near side of the scene follows an orbit or a tumble") {
    for (const bool tumbling : {false, true}) {
        Camera camera;
        tumbling ? camera.tumble({640, 360}, {660, 370}) : camera.orbit({20, 10});
        const Pixel moved = *camera.project({0, 0, 1}) - Pixel{640, 360};
        CHECK(moved.x > 1);
        CHECK(moved.y > 1);
    }
}

TEST_CASE("panning and zooming keep the point under the cursor") {
    Camera camera;
    camera.look_from(ViewSide::corner);
    const Vec3 point = camera.unproject({200, 500}, camera.distance);
    camera.zoom_at({200, 500}, 0.3);
    CHECK(length(*camera.project(point) - Pixel{200, 500}) < 1e-9);
    camera.pan({30, -40});
    CHECK(length(*camera.project(point) - Pixel{230, 460}) < 1e-9);
}

TEST_CASE("framing shows the whole box, and not much more") {
    Random random;
    for (int i = 0; i < 50; ++i) {
        Camera camera{.orientation = random.orientation(), .orthographic = i % 2 == 0, .viewport = {400, 900}};
        const Vec3 middle = random.in_cube(100), half = std::pow(10, random.uniform(-3, 3)) * abs(random.in_cube(1));
        camera.frame({middle - half, middle + half});
        double fill = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 point = mix(middle - half, middle + half, glm::bvec3(corner & 1, corner & 2, corner & 4));
            const Pixel share = abs(2.0 * *camera.project(point) / camera.viewport - 1.0);
            fill = std::max({fill, share.x, share.y});
        }
        CHECK(fill < 1);
        CHECK(fill > 0.7);
    }
}

TEST_CASE("axis views follow the world's up") {
    Camera camera;
    camera.look_from(ViewSide::top);
    CHECK(distance(camera.forward(), Vec3{0, -1, 0}) < 1e-12);
    CHECK(distance(camera.right(), Vec3{1, 0, 0}) < 1e-12);
    camera.world_up = {0, 0, 1};
    camera.look_from(ViewSide::front);
    CHECK(distance(camera.forward(), Vec3{0, 1, 0}) < 1e-12);
    CHECK(distance(camera.up(), Vec3{0, 0, 1}) < 1e-12);
}
