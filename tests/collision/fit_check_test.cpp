#include "collision/fit/placement.h"
#include "collision/fit/push.h"
#include "collision/mesh/builders.h"
#include "tests/support/scans.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

namespace {

constexpr std::array methods{FitMethod::medial, FitMethod::exact};

TriangleMesh block(const Vec3& half) {
    return build::box(-half, half);
}

std::shared_ptr<const FitModels> models_of(TriangleMesh scan, std::vector<TriangleMesh> components,
                                           std::size_t pole_samples = 2000) {
    Progress progress;
    return std::make_shared<const FitModels>(std::move(scan), std::move(components), progress, pole_samples);
}

/// A tube of radius 5 and a block 2 wide, prepared once.
const std::shared_ptr<const FitModels>& block_in_tube() {
    static const auto models = models_of(scans::grid(scans::tube, 61, 128), {block(Vec3{1})}, usual_pole_samples);
    return models;
}

const FitShell& tube() {
    return block_in_tube()->shell;
}

Vec3 push_of_block(const Pose& pose) {
    FitCheck check(block_in_tube());
    return find_push(check, {pose}, 0, {}).shift;
}

std::optional<Contact> nearest(const ObbModel& a, const ObbModel& b, const Pose& pose) {
    const std::vector<Contact> contacts = contacts_between({a, {}}, {b, pose}, 5);
    return contacts.empty() ? std::nullopt : std::optional{std::ranges::min(contacts, {}, &Contact::separation)};
}

} // namespace

TEST_CASE("an OBB tree follows its points' axes and holds every vertex once") {
    const Pose pose{{3, 1, 2}, from_rotation_vector({0.3, 0.9, -0.4})};
    const ObbModel model(build::placed(block({8, 2, 1}), pose), 0.5);
    const ObbTree& tree = model.tree();
    CHECK(distance(tree.nodes()[0].box.half_size, Vec3{8, 2, 1}) < 0.1);
    CHECK(tree.vertices_of(tree.nodes()[0]).size() == model.samples().vertices.size());
    double overhang = 0;
    for (const ObbTree::Node& node : tree.nodes())
        for (const std::uint32_t vertex : tree.vertices_of(node)) {
            const Vec3 local = (model.samples().vertices[vertex] - node.box.centre) * node.box.axes;
            overhang = std::max(overhang, length(max(abs(local) - node.box.half_size, Vec3{0})));
        }
    CHECK(overhang < 1e-12);
}

TEST_CASE("OBB models give their nearest or deepest points") {
    const ObbModel cube(block(Vec3{1}), 1), bar(block({20, 0.05, 0.05}), 100), speck(block(Vec3{0.1}), 1);
    CHECK(nearest(cube, cube, {{3, 0.3, 0}}).value().separation == Approx(1));
    CHECK(nearest(cube, cube, {{1.75, 0.3, 0.2}}).value().separation == Approx(-0.25));
    CHECK(nearest(cube, cube, {{1.75, 0.3, 0.2}}).value().normal.x == Approx(1));
    CHECK(nearest(cube, cube, {{2, 0.3, 0.2}}).value().separation == Approx(0));
    CHECK(nearest(cube, cube, {}).value().separation < -0.5);
    CHECK(nearest(cube, speck, {}).value().separation < -0.5);
    // The bars cross between their samples, where the depth is known only from below.
    const Quat across = from_rotation_vector({0, pi / 2, 0});
    CHECK(nearest(bar, bar, {{1.3, 0.101, 1.1}, across}).value().separation == Approx(0.001));
    CHECK(nearest(bar, bar, {{1.3, 0.099, 1.1}, across}).value().separation < 0);
    CHECK(nearest(bar, bar, {{1.3, 0.08, 1.1}, across}).value().separation > -0.02 - 1e-12);
    CHECK(cube.cast_ray({{0, 0, -5}}, {}, infinity).value().distance == Approx(4));
}

TEST_CASE("a block that pokes out of a tube has the right depths, and its push brings it in") {
    const ObbModel model(block(Vec3{1}), 0.5);
    WallCheck check(tube(), model);
    const Pose pose{{4.8, 0, 0}};
    for (const FitMethod method : methods) {
        const WallFit fit = check.check(pose, {method});
        CHECK(fit.vertices.size() == 4);
        CHECK(total_depth(fit.vertices) == Approx(4 * (std::hypot(5.8, 1) - 5)).epsilon(0.01));
        CHECK(distance(estimate_push(fit), Vec3{std::sqrt(24) - 5.8, 0, 0}) < 0.03);
        const Vec3 push = push_of_block(pose);
        CHECK(distance(push, Vec3{std::sqrt(24) - 5.8, 0, 0}) < 0.01);
        CHECK(check.check({pose.position + push}, {method}).inside());
        CHECK(check.check({}, {method}).deepest_level == 0);
    }
}

TEST_CASE("clearance moves the wall in") {
    const ObbModel model(block(Vec3{1}), 0.5);
    WallCheck check(tube(), model);
    const double gap = 5 - std::hypot(4.5, 1);
    for (const FitMethod method : methods) {
        CHECK(check.check({{3.5, 0, 0}}, {method, gap - 0.01}).inside());
        CHECK(check.check({{3.5, 0, 0}}, {method, gap + 0.002}).vertices.size() == 4);
        CHECK(max_depth(check.check({{3.5, 0, 0}}, {method, gap + 0.3}).vertices) == Approx(0.3).epsilon(0.01));
    }
}

TEST_CASE("leaving through an opening is not a penetration") {
    const ObbModel model(block(Vec3{1}), 0.5);
    WallCheck check(tube(), model);
    for (const FitMethod method : methods)
        for (const Vec3& place : {Vec3{0, 0, 14.5}, Vec3{5, 0, 18}, Vec3{0, 0, 500}}) {
            const WallFit fit = check.check({place}, {method});
            CHECK(!fit.inside());
            CHECK((fit.vertices.empty() && fit.faces.empty()));
            CHECK(max_depth(fit.escaped) == Approx(place.z + 1 - 15));
            CHECK(check.check({place + push_of_block({place})}, {method}).inside());
        }
}

TEST_CASE("a face that crosses a bulge or a spike is reported apart from the vertices") {
    const auto bulging = [](double along, double turn) {
        const Vec3 p = scans::tube(along, turn);
        return p.x > 0 ? p - Vec3{2 * std::exp(-p.z * p.z / 4 - p.y * p.y / 4), 0, 0} : p;
    };
    TriangleMesh scan = scans::grid(bulging, 121, 128);
    scan.vertices[70 * 128 + 64].x = -3; // A needle, far thinner than the samples' spacing at its tip.
    const auto models = models_of(scan, {block({0.5, 2.1, 7})}, usual_pole_samples);
    WallCheck check(models->shell, models->components[0]);
    for (const FitMethod method : methods) {
        const WallFit on_bulge = check.check({{3, 0, 0}}, {method}),
                      on_needle = check.check({{-2.7, 0.1, 0}}, {method});
        CHECK((on_bulge.vertices.empty() && on_needle.vertices.empty()));
        CHECK(max_depth(on_bulge.faces) == Approx(0.5).epsilon(0.05));
        CHECK(max_depth(on_needle.faces) == Approx(0.2));
        CHECK(check.check({{2.45, 0, 0}}, {method}).inside());
        CHECK(check.check({{-2.45, 0, 0}}, {method}).inside());
    }
}

TEST_CASE("a rib through a board has the severity and the push of its height above the board's underside") {
    Random random{31};
    for (int trial = 0; trial < 4; ++trial) {
        const double half = random.uniform(0.1, 1), height = random.uniform(4, 9), thickness = random.uniform(0.2, 1.6);
        const double reach = random.uniform(1, 3), clearance = trial == 3 ? 0.2 : 0;
        const Pose pose{random.in_cube(20), trial == 0 ? Quat{1, 0, 0, 0} : random.orientation()};
        const TriangleMesh cavity = build::extrude(
            {{-20, 0}, {-half, 0}, {-half, height}, {half, height}, {half, 0}, {20, 0}, {20, 12}, {-20, 12}}, -15, 15);
        const TriangleMesh board = build::box({-17, height - reach, -12}, {16, height - reach + thickness, 12});
        CAPTURE(trial);
        FitCheck check(models_of(build::placed(cavity, pose), {board}));
        const FitOptions options{.clearance = clearance};
        CHECK(check.check(std::array{pose}, options).severity() == Approx(reach + clearance));
        const Push push = find_push(check, {pose}, 0, options);
        CHECK(push.fits);
        CHECK(distance(push.shift, pose.orientation * Vec3{0, reach + clearance, 0}) < 0.01 * reach);
    }
}

TEST_CASE("no clearance is asked of a boss that a component sits on, but it is of every other wall") {
    Random random{33};
    const TriangleMesh cavity = build::extrude({{-20, 0},
                                                {-12, 0},
                                                {-12, 3},
                                                {-9, 3},
                                                {-9, 0},
                                                {9, 0},
                                                {9, 3},
                                                {12, 3},
                                                {12, 0},
                                                {20, 0},
                                                {20, 12},
                                                {-20, 12}},
                                               -15, 15);
    for (const Pose& pose : {Pose{}, Pose{random.in_cube(20), random.orientation()}}) {
        const auto fits = [&](const Vec3& low, const Vec3& high) {
            FitCheck check(models_of(build::placed(cavity, pose), {build::box(low, high)}));
            return check.check(std::array{pose}, {.clearance = 0.5}).fits();
        };
        CHECK(fits({-17, 3, -12}, {17, 4.6, 12}));
        CHECK_FALSE(fits({-17, 3, -14.7}, {17, 4.6, 12}));
        CHECK_FALSE(fits({-19.7, 3, -12}, {17, 4.6, 12}));
        CHECK_FALSE(fits({-17, 3.2, -12}, {17, 4.6, 12}));
        CHECK_FALSE(fits({-17, 2.9, -12}, {17, 4.6, 12}));
        CHECK_FALSE(fits({-5, 0, -5}, {5, 2, 5}));
    }
}

TEST_CASE("every kind of misfit has a severity, and a push that ends it") {
    const auto ribbed = [](double along, double turn) {
        const Vec3 p = scans::tube(along, turn);
        return std::abs(p.z) < 0.3 && p.x > 0 ? Vec3{std::min(p.x, 2.0), p.y, p.z} : p;
    };
    FitCheck check(models_of(scans::grid(ribbed, 61, 48), {block({0.2, 1.5, 4}), block({1, 0.1, 1})}));
    Random random{32};
    int misfits = 0;
    for (int trial = 0; trial < 24; ++trial) {
        const Vec3 place{random.uniform(-3, 4.5), random.uniform(-1, 1), trial % 4 == 0 ? 13 : random.uniform(-2, 2)};
        std::vector<Pose> poses{{place, from_rotation_vector(random.in_cube(0.2))}, {{-2, 0, 0}}};
        const FitResult result = check.check(poses, {});
        CAPTURE(trial);
        CHECK((result.severity() > 0) == !result.fits());
        misfits += result.fits() ? 0 : 1;
        const Push push = find_push(check, poses, 0, {});
        CHECK(push.fits);
        CHECK(length(push.shift) >= 0.99 * result.faults(0).max_depth());
        poses[0].position += push.shift;
        CHECK(check.check(poses, {}).fits());
        poses[0].position -= 0.05 * push.shift;
        CHECK(check.check(poses, {}).fits() == result.fits());
    }
    CHECK(misfits > 12);
    CHECK(check.check(std::array{Pose{{3.2, 0, 0}}, Pose{{-2, 0, 0}}}, {}).severity() == Approx(1.4));
}

TEST_CASE("the cache changes no answer, and the methods agree on which vertices are out") {
    const ObbModel model(build::sphere(3, 32), 1);
    WallCheck moving(tube(), model);
    Random random;
    Pose pose;
    for (int frame = 0; frame < 60; ++frame) {
        pose = {Vec3{0.08, 0.03, 0.25} * static_cast<double>(frame),
                from_rotation_vector(random.in_cube(0.1)) * pose.orientation};
        const WallFit cached = moving.check(pose, {}), exact = WallCheck(tube(), model).check(pose, {FitMethod::exact});
        CHECK(total_depth(cached.vertices) == total_depth(WallCheck(tube(), model).check(pose, {}).vertices));
        CHECK(cached.vertices.size() == exact.vertices.size());
        CHECK(cached.escaped.size() == exact.escaped.size());
        CHECK(total_depth(cached.vertices) <= total_depth(exact.vertices) + 1e-9);
    }
}

TEST_CASE("placement turns a rod to fit and parts components that overlap") {
    FitCheck check(models_of(scans::grid(scans::bent_tube, 60, 48),
                             {block({5, 1.5, 1.5}), block(Vec3{2}), block({4.5, 4.5, 4.5})}));
    const Pose across{{0, 12, 0}, from_rotation_vector({0, 0, pi / 2})};
    const std::vector<Pose> start{across, across, {{0, -40, 0}}};
    const FitOptions options{.clearance = 0.2};
    CHECK(check.check(start, options).clashes.size() == 1);
    Progress progress;
    const Placement placement = place_components(check, start, options, {false, false, true}, progress);
    const FitResult result = check.check(placement.poses, {FitMethod::exact, options.clearance});
    CHECK((result.components[0].inside() && result.components[1].inside() && result.clashes.empty()));
    CHECK(placement.poses[2] == start[2]);
    CHECK(!placement.fits);
}

TEST_CASE("placement of what cannot fit gives the least severity") {
    FitCheck check(models_of(scans::grid(scans::tube, 31, 96), {build::sphere(5.5, 16)}));
    Progress progress;
    const std::vector<Pose> start{{{3, 1, 0}}};
    const Placement placement = place_components(check, start, {}, {}, progress);
    CHECK(!placement.fits);
    CHECK(std::hypot(placement.poses[0].position.x, placement.poses[0].position.y) < 0.3);
    CHECK(check.check(placement.poses, {}).severity() < 0.5 * check.check(start, {}).severity());
}
