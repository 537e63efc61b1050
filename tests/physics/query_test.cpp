#include "collision/base/random.h"

#include <carom/solid.h>
#include <carom/world.h>
#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

bool same_hit(const std::optional<BodyHit>& a, const std::optional<BodyHit>& b) {
    return a && b ? a->body == b->body && a->distance == b->distance && a->point == b->point && a->normal == b->normal
                  : !a && !b;
}

/// Two worlds that are given the same calls. The second scans every body.
struct QueriedWorlds {
    World tree{{.gravity = Vec3{0}}}, scan{{.gravity = Vec3{0}, .broad_phase = "brute_force"}};
    Random random;
    Vec3 middle{0};
    std::vector<ShapePtr> shapes{
        std::make_shared<Sphere>(0.3), std::make_shared<Sphere>(0.02), std::make_shared<Box>(Vec3{0.5}),
        std::make_shared<Box>(Vec3{3, 0.1, 0.4}),
        make_mesh_solid({{1, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, 0, 1}}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}})};
    int ray_hits = 0, sweep_hits = 0, overlapped = 0;

    template <class Call>
    void both(const Call& call) {
        call(tree);
        call(scan);
    }
    Vec3 place() { return middle + random.in_cube(8); }
    BodyDef any_body() {
        return {.shape = shapes[random.below(5)],
                .state = {place(), random.orientation(), random.in_cube(20)},
                .motion = random.below(3) == 0 ? Motion::fixed : Motion::kinematic,
                .sensor = random.below(5) == 0};
    }
    void add(int count) {
        for (int k = 0; k < count; ++k)
            both([body = any_body()](World& world) { world.add_body(body); });
    }

    /// Looks at `target`, where something has just changed, from a random place.
    void compare(const Vec3& target) {
        const BodyFilter filter = random.below(2) == 0 ? BodyFilter{} : [](BodyId id) { return id.slot % 4 != 1; };
        Vec3 origin = place();
        if (random.below(4) == 0)
            origin = {target.x, origin.y, target.z};
        const Ray ray{origin, normalize(target - origin)};
        const double limit = random.below(2) == 0 ? infinity : random.uniform(0, 10);
        const auto hit = tree.cast_ray(ray, limit, filter);
        REQUIRE(same_hit(hit, scan.cast_ray(ray, limit, filter)));

        const Placed probe{*shapes[random.below(4)], {target + random.in_cube(0.5), random.orientation()}};
        const Vec3 travel = random.in_cube(2);
        const auto stop = tree.sweep(probe, travel, filter);
        REQUIRE(same_hit(stop, scan.sweep(probe, travel, filter)));

        std::vector<BodyId> met;
        const ShapeTable& table = ShapeTable::standard();
        for (const BodyId id : tree.bodies())
            if (const BodyDef body = tree.body(id);
                (filter ? filter(id) : !body.sensor) && table.nearest(probe, {*body.shape, body.state.pose()}, 0))
                met.push_back(id);
        REQUIRE((tree.overlaps(probe, filter) == met));
        ray_hits += hit ? 1 : 0;
        sweep_hits += stop ? 1 : 0;
        overlapped += met.empty() ? 0 : 1;
    }

    void edit_and_compare() {
        const std::vector<BodyId> ids = tree.bodies();
        const BodyId id = ids[random.below(static_cast<int>(ids.size()))];
        const BodyDef body = any_body();
        const Vec3 before = tree.state(id).position;
        both([&, choice = random.below(4)](World& world) {
            if (choice == 0)
                world.add_body(body);
            else if (choice == 1)
                world.remove_body(id);
            else if (choice == 2)
                world.set_body(id, body);
            else
                world.set_state(id, body.state);
        });
        compare(before);
        compare(body.state.position);
    }
};

} // namespace

TEST_CASE("queries answer as a scan of all bodies does, through edits, steps and restores") {
    for (const int count : {30, 300, 700}) {
        CAPTURE(count);
        QueriedWorlds worlds{.random = {static_cast<std::uint64_t>(count)}, .middle = Vec3{count == 300 ? 1e7 : 0}};
        worlds.add(count);
        worlds.both([&](World& world) {
            world.add_body({std::make_shared<Plane>(Vec3{0.1, 1, 0}), {worlds.middle - 9.0}, Motion::fixed});
        });
        const Snapshot tree_start = worlds.tree.snapshot(), scan_start = worlds.scan.snapshot();
        for (int round = 0; round < 7; ++round) {
            for (int k = 0; k < 30; ++k)
                worlds.edit_and_compare();
            if (round % 3 == 0) {
                worlds.both([](World& world) { world.step(); });
            } else if (round % 3 == 1) {
                worlds.add(count / 2);
            } else {
                worlds.tree.restore(tree_start);
                worlds.scan.restore(scan_start);
            }
        }
        CHECK(std::min({worlds.ray_hits, worlds.sweep_hits, worlds.overlapped}) > 20);
    }
}

TEST_CASE("ties between bodies go by slot, however the bodies are sorted") {
    World world;
    const ShapePtr cube = std::make_shared<Box>(Vec3{1});
    std::vector<BodyId> ids(400);
    for (int k = 0; k < 400; ++k)
        ids[k] = world.add_body({cube, {{3 * (k % 100), 0, 0}}, Motion::fixed});
    const Sphere ball(0.25);
    for (int round = 0; round < 2; ++round, world.step())
        for (int k = 0; k < 100; ++k) {
            CHECK((world.cast_ray({{3 * k, 5, 0}, {0, -1, 0}}).value().body == ids[300 + k]));
            CHECK((world.sweep({ball, {{3 * k, 5, 0}}}, {0, -9, 0}).value().body == ids[k]));
        }
}

TEST_CASE("a filter may make queries, and a plane may be the probe") {
    World world;
    const ShapePtr ball = std::make_shared<Sphere>(0.4);
    for (int k = 0; k < 100; ++k)
        world.add_body({ball, {{k, k % 2 * 3, 0}}, Motion::fixed});
    const BodyFilter has_one_behind = [&](BodyId id) {
        return world.cast_ray({world.state(id).position - Vec3{0.5, 0, 0}, {-1, 0, 0}}).has_value();
    };
    for (int round = 0; round < 40; ++round) {
        CHECK(world.cast_ray({{-5, 0, 0}, {1, 0, 0}}, infinity, has_one_behind).value().body.slot == 2);
        CHECK(world.overlaps({Plane({0, 1, 0}), {}}).size() == 50);
    }
}
