#include "tests/support/gearing.h"
#include "tests/support/loads.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;
using doctest::Approx;

namespace {

/// The share of their energy that two dozen solids keep through their landing, and the impacts that were listed.
struct Landing {
    double kept = 0;
    double listed_loss = 0; ///< The share that smooth impacts of those speeds and impulses lose.
    int in_bulk = 0;        ///< The most bodies.
};

Landing land(std::uint64_t seed, double restitution, double seconds) {
    Rig rig(solid_heap(seed, {.material = {restitution, 0}}));
    const double before = rig.energy();
    Landing landing;
    rig.run(seconds, [&] {
        landing.in_bulk = std::max(landing.in_bulk, rig.statistics().bulk_bodies);
        for (const Impact& impact : rig.impacts())
            landing.listed_loss += 0.5 * (1 - restitution) * impact.impulse * impact.speed / before;
    });
    landing.kept = rig.energy() / before;
    return landing;
}

} // namespace

TEST_CASE("a body of the bulk rebounds in full, wherever in a step it strikes") {
    constexpr int height = 30, phases = 24;
    constexpr double speed = 30, restitution = 0.6, step = 1.0 / 60;
    for (const bool round : {false, true})
        for (int phase = 1; phase < phases; ++phase) {
            CAPTURE(round);
            CAPTURE(phase);
            // The top of a pyramid is thrown at a ceiling.
            std::vector<BodyDef> bodies = pyramid(height);
            const std::size_t top = bodies.size() - 1;
            if (round)
                bodies[top].shape = std::make_shared<Sphere>(0.5);
            bodies.push_back(wall({0, -1, 0}, {0, height + speed * step * phase / phases, 0}).bouncy(restitution));
            Rig rig(bodies, sleepless);
            rig.run(0.05);
            BodyState thrown = rig[top];
            thrown.velocity = {0, speed, 0};
            rig.set_state(rig.ids[top], thrown);
            rig.step();
            REQUIRE(rig.statistics().bulk_bodies == top);
            CHECK(-rig[top].velocity.y == Approx(restitution * speed).epsilon(0.03));
            CHECK(length(rig[top].spin) < 0.05 * speed);
        }
}

TEST_CASE("a heap of bouncy solids loses the energy that its impacts do, and no more") {
    for (const std::uint64_t seed : {1, 2, 3}) {
        const Landing landing = land(seed, 0.95, 1.5);
        CHECK(landing.in_bulk == 24);
        CHECK(1 - landing.kept == Approx(landing.listed_loss).epsilon(0.1).scale(0));
    }
}

TEST_CASE("a heap of elastic solids keeps its exact impacts and its energy") {
    const Landing landing = land(1, 1, 0.8);
    CHECK(landing.in_bulk == 0);
    CHECK(landing.kept == Approx(1).epsilon(1e-6));
}
