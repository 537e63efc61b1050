#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/mesh/topology.h"
#include "collision/solid/solid.h"

#include <carom/error.h>
#include <carom/progress.h>
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

using namespace carom;
using doctest::Approx;

namespace {

const Aabb room{Vec3{-1.5}, Vec3{1.5}};

SolidPtr bake(std::string_view formula, const Aabb& bounds = room) {
    return SolidCache{}.formula(formula, bounds);
}

bool has_vertex(const Solid& solid, const Vec3& point) {
    return std::ranges::any_of(solid.mesh().vertices,
                               [&](const Vec3& vertex) { return length(vertex - point) < 1e-7; });
}

} // namespace

TEST_CASE("a solid's volume is right however its formula is written") {
    const double ball = 4 * pi / 3;
    const std::pair<const char*, double> cases[] = {
        {"(x^2 + y^2 + z^2 - 1)^3", ball},
        {"1e200*sphere(1)", ball},
        {"1e-200*sphere(1)", ball},
        {"1e-9 * (1 - exp(1 - x^2 - y^2 - z^2))", ball},
        {"-sqrt(1 - x^2 - y^2 - z^2)", ball},
        {"y", 13.5},
        {"difference(cylinder(0.5, 0.6), cylinder(0.4, 0.6))", pi * 0.09 * 0.6},
        {"cylinder(1, 0.002)", pi * 0.002},
        {"move(sphere(0.01), 1, 1, 1)", 1e-6 * ball},
    };
    for (const auto& each : cases) {
        CAPTURE(std::string(each.first));
        CHECK(bake(each.first)->volume_properties().volume / each.second == Approx(1).epsilon(1e-5));
    }
}

TEST_CASE("a turned solid has its corners, its centre of mass and its whole inertia tensor") {
    const SolidPtr solid = bake("move(rotate(box(1, 0.6, 0.4), 0, 0, 30), 0.2, 0.1, 0)");
    const Pose pose{{0.2, 0.1, 0}, from_rotation_vector({0, 0, pi / 6})};
    CHECK(solid->mesh().triangles.size() == 12);
    CHECK(has_vertex(*solid, pose.to_world({0.5, -0.3, 0.2})));
    const Mat3 turn = mat3_cast(pose.orientation);
    const Mat3 inertia = turn * Box({1, 0.6, 0.4}).volume_properties().inertia * transpose(turn);
    CHECK(length(solid->volume_properties().centre - pose.position) < 1e-9);
    for (int k = 0; k < 3; ++k)
        CHECK(length(solid->volume_properties().inertia[k] - inertia[k]) < 1e-9);
    CHECK(solid->scaled(2)->volume_properties().inertia[2][2] == Approx(32 * inertia[2][2]));

    const SolidPtr cone = bake("cone(0.4, 1)");
    CHECK(has_vertex(*cone, {0, 0.5, 0}));
    CHECK(cone->volume_properties().centre.y == Approx(-0.25));
}

TEST_CASE("the meshes of random solids are closed, and every level of their sphere trees covers them") {
    Random random{7};
    constexpr const char* parts[] = {"box(1, 0.5, 0.7)", "torus(0.4, 0.15)", "cone(0.5, 1)", "capsule(0.3, 0.6)"};
    constexpr const char* joins[] = {"union({}, {})", "difference({}, {})", "blend({}, {}, 0.2)"};
    const auto part = [&] {
        const Vec3 turn = random.in_cube(90), shift = random.in_cube(0.2);
        return fmt::format("move(rotate({}, {}, {}, {}), {}, {}, {})", parts[random.below(4)], turn.x, turn.y, turn.z,
                           shift.x, shift.y, shift.z);
    };
    for (int trial = 0; trial < 9; ++trial) {
        const std::string first = part(), formula = fmt::format(fmt::runtime(joins[trial % 3]), first, part());
        CAPTURE(formula);
        const SolidPtr solid = bake(formula);
        CHECK(is_closed(solid->mesh()));
        CHECK(signed_volume(solid->mesh()) / solid->volume_properties().volume == Approx(1).epsilon(0.02));
        const auto spheres = solid->spheres(trial % solid->sphere_levels());
        CHECK(std::ranges::all_of(solid->mesh().vertices, [&](const Vec3& vertex) {
            return std::ranges::any_of(spheres,
                                       [&](const auto& s) { return length(vertex - s.centre) < s.radius + 1e-3; });
        }));
    }
}

TEST_CASE("solids that are empty, too thin or badly bounded say so") {
    CHECK_THROWS_WITH_AS(bake("x^2 + 1"), doctest::Contains("empty"), Error);
    CHECK_THROWS_WITH_AS(bake("x^2 + y^2 + z^2"), doctest::Contains("empty"), Error);
    CHECK_THROWS_WITH_AS(bake("sqrt(-1 - x^2)"), doctest::Contains("empty"), Error);
    CHECK_THROWS_WITH_AS(bake("shell(sphere(1), 0.0002)"), doctest::Contains("too thin"), Error);
    CHECK_THROWS_WITH_AS(bake("x", {Vec3{1}, Vec3{-1}}), doctest::Contains("bounds"), Error);
    CHECK(bake("union(sphere(0.3), box(1, 0.001, 0.2))")->warning().starts_with("some parts are too thin"));
    CHECK(bake("cone(0.4, 1)")->warning().empty());
    CHECK_THROWS_AS(make_mesh_solid({Vec3{0}}, {{0, 1, 2}}), Error);
    CHECK_THROWS_AS(make_mesh_solid({}, {}), Error);
}

TEST_CASE("equal formulas share one solid, and a bake can be cancelled") {
    SolidCache cache;
    const SolidPtr first = cache.formula("param r = 1; sphere(r)", room, {{"r", 0.5}});
    CHECK(cache.formula("sphere( 1/2 )", room) == first);
    CHECK(first->scaled(3)->bake() == first->bake());
    Progress progress;
    progress.cancel();
    CHECK_THROWS_AS(cache.formula("sphere(0.6)", room, {}, &progress), Cancelled);
}

TEST_CASE("a mesh is a solid with a volume only if it is closed") {
    TriangleMesh mesh = build::box({0, 0, 0}, {1, 2, 3});
    CHECK(Solid::from_mesh(mesh)->volume_properties().volume == Approx(6));
    CHECK(Solid::from_mesh(mesh)->half_thickness() == Approx(0.5));
    mesh.triangles.pop_back();
    CHECK(!Solid::from_mesh(mesh)->closed());
    CHECK(Solid::from_mesh(mesh)->volume_properties().volume == 0);
}

TEST_CASE("shells that overlap are as thick as what they make together") {
    const SolidPtr solid = Solid::from_mesh(
        build::joined({build::box({0, 0, 0}, {4, 4, 1}), build::box({0.1, 0.1, 0.99}, {3.9, 3.9, 2})}));
    CHECK(solid->half_thickness() == Approx(1));
}

TEST_CASE("a mesh's small holes are filled for a dynamic body, and a mouth is not") {
    const TriangleMesh whole = build::tube(0.3, 0.5, 0, 1, 32);
    Random random{7};
    for (int trial = 0; trial < 20; ++trial) {
        TriangleMesh mesh = whole;
        for (int k = 0; k <= trial / 2; ++k)
            mesh.triangles.erase(mesh.triangles.begin() + random.below(static_cast<int>(mesh.triangles.size())));
        const SolidPtr open = Solid::from_mesh(mesh)->scaled(2);
        const auto filled = std::static_pointer_cast<const Solid>(with_holes_filled(open));
        CHECK((!open->closed() && open->warning().empty()));
        CHECK(filled->volume_properties().volume == Approx(8 * signed_volume(whole)).epsilon(0.01));
        CHECK(filled->warning().starts_with("the mesh has"));
        CHECK(with_holes_filled(filled) == filled);
    }
    TriangleMesh tray = build::box({0, 0, 0}, {1, 1, 1});
    std::erase_if(tray.triangles, [&](const auto& t) {
        return tray.vertices[t[0]].y * tray.vertices[t[1]].y * tray.vertices[t[2]].y == 1;
    });
    CHECK(with_holes_filled(Solid::from_mesh(tray))->volume_properties().volume == 0);
}
