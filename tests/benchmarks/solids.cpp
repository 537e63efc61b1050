// Formula solids: the time to bake one, to test a pair, and to step two heavy scenes.
// Usage: solids [THREADS]. With one thread the times are processor time, and otherwise wall time.

#include "collision/base/random.h"
#include "collision/solid/solid.h"

#include <carom/world.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

namespace {

using namespace carom;

constexpr const char* ring = "(sqrt(x^2 + z^2) - 0.5)^2 + y^2 - 0.1^2";
constexpr const char* bowl = "max(shell(sphere(1.5), 0.1), y)";
const Aabb bounds{Vec3{-2}, Vec3{2}};

template <class Work>
double milliseconds(const Work& work, clockid_t clock = CLOCK_PROCESS_CPUTIME_ID) {
    timespec start{}, end{};
    clock_gettime(clock, &start);
    work();
    clock_gettime(clock, &end);
    return 1e3 * static_cast<double>(end.tv_sec - start.tv_sec) +
           1e-6 * static_cast<double>(end.tv_nsec - start.tv_nsec);
}

void time_bakes(SolidCache& cache) {
    fmt::print("Baking, on one thread (target: under 200 ms for a typical formula)\n");
    for (const char* formula :
         {ring, bowl, "twist(box(0.5, 1, 0.3), 90)", "blend(sphere(0.3), move(cone(0.3, 0.6), 0.4, 0, 0), 0.1)",
          "difference(intersection(box(0.8, 0.8, 0.8), sphere(0.52)), cylinder(0.22, 1))",
          "intersection(gyroid(0.5, 0.05), sphere(0.5))"}) {
        SolidPtr solid;
        const double time = milliseconds([&] { solid = cache.formula(formula, bounds); });
        fmt::print("  {:6.1f} ms {:6} triangles  {}\n", time, solid->mesh().triangles.size(), formula);
    }
    const SolidPtr first = cache.formula(ring, bounds);
    int shared = 0;
    const double time = milliseconds([&] {
        for (int k = 0; k < 200; ++k)
            shared += cache.formula(ring, bounds)->bake() == first->bake();
    });
    fmt::print("  {:6.1f} ms for 200 more rings, of which {} share the first one's bake\n", time, shared);
}

struct Load {
    World world{{.sleep = false}};
    std::vector<BodyId> bodies;

    void add_fixed(ShapePtr shape, const Vec3& position) {
        world.add_body({.shape = std::move(shape), .state = {position}, .motion = Motion::fixed});
    }
};

Load ring_pile(SolidCache& cache) {
    Load load;
    load.add_fixed(std::make_shared<Plane>(Vec3{0, 1, 0}), Vec3{0});
    for (const Vec3& side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}})
        load.add_fixed(std::make_shared<Plane>(-side), 3.3 * side);
    Random random;
    for (int k = 0; k < 200; ++k) {
        const Vec3 place = 1.25 * Vec3{k % 5 - 2, k / 25, k / 5 % 5 - 2} + Vec3{0, 0.7, 0};
        load.bodies.push_back(load.world.add_body({cache.formula(ring, bounds), {place, random.orientation()}}));
    }
    return load;
}

Load full_bowl(SolidCache& cache) {
    Load load;
    load.add_fixed(cache.formula(bowl, bounds), Vec3{0});
    const ShapePtr ball = std::make_shared<Sphere>(0.05);
    Random random;
    for (int k = 0; k < 2000; ++k) {
        const Vec3 place = 0.11 * Vec3{k % 14 - 6.5, k / 196 - 8, k / 14 % 14 - 6.5} + random.in_cube(0.004);
        load.bodies.push_back(load.world.add_body({ball, {place}}));
    }
    return load;
}

/// Times the tests of the pairs of bodies that are near each other in a world.
void time_pairs(const World& world) {
    const ShapeTable table = ShapeTable::standard();
    std::vector<BodyDef> bodies;
    for (const BodyId id : world.bodies())
        bodies.push_back(world.body(id));
    std::vector<std::pair<Placed, Placed>> touching, apart;
    std::vector<Contact> points;
    for (std::size_t i = 0; i < bodies.size(); ++i)
        for (std::size_t j = i + 1; j < bodies.size() && bodies[i].shape->kind() == ShapeKind::solid; ++j) {
            const Placed a{*bodies[i].shape, bodies[i].state.pose()}, b{*bodies[j].shape, bodies[j].state.pose()};
            points.clear();
            table.contacts(a, b, 0.005, points);
            if (a.shape.bounds(a.pose).overlaps(b.shape.bounds(b.pose)))
                (points.empty() ? apart : touching).emplace_back(a, b);
        }
    for (const auto* pairs : {&touching, &apart}) {
        constexpr int repeats = 20;
        const double time = milliseconds([&] {
            for (int round = 0; round < repeats; ++round)
                for (const auto& [a, b] : *pairs) {
                    points.clear();
                    table.contacts(a, b, 0.005, points);
                }
        });
        fmt::print("  {:6.1f} us for each of {} pairs with a solid that {}\n",
                   1e3 * time / repeats / static_cast<double>(pairs->size()), pairs->size(),
                   pairs == &touching ? "touch" : "nearly touch");
    }
}

void time_steps(const char* title, Load load, int threads) {
    load.world.set_threads(threads);
    std::vector<double> times(360);
    for (double& time : times)
        time = milliseconds([&] { load.world.step(); }, threads == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC);
    fmt::print("{}, awake (target: under 16 ms a step on 2 cores)\n", title);
    double total = 0;
    for (std::size_t first = 0; first < times.size(); first += 60) {
        double sum = 0;
        for (std::size_t k = first; k < first + 60; ++k)
            sum += times[k];
        fmt::print("  {:6.1f} ms a step in second {}\n", sum / 60, first / 60 + 1);
        total += sum;
    }
    double overlap = 0, speed = 0;
    for (const RestingContact& contact : load.world.resting_contacts())
        overlap = std::max(overlap, -load.world.nearest(contact.a, contact.b).value_or(Contact{}).separation);
    for (const BodyId id : load.bodies)
        speed += length(load.world.state(id).velocity) / static_cast<double>(load.bodies.size());
    fmt::print("  {:6.1f} ms a step in all; at the end, deepest overlap {:.1f} mm and mean speed {:.1f} mm/s\n",
               total / static_cast<double>(times.size()), 1e3 * overlap, 1e3 * speed);
    time_pairs(load.world);
}

} // namespace

int main(int count, char** arguments) {
    const int threads = count > 1 ? std::atoi(arguments[1]) : 0;
    SolidCache cache;
    time_bakes(cache);
    time_steps("200 rings piling up", ring_pile(cache), threads);
    time_steps("2,000 balls in a bowl", full_bowl(cache), threads);
}
