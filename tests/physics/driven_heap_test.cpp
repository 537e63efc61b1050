#include "tests/support/loads.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

constexpr int grain_count = 144;

/// Balls of 12 to 18 cm, or those and bricks, above a square of 1.2 m.
std::vector<BodyDef> grains(std::uint64_t seed, double height, bool with_bricks) {
    Random random{seed};
    std::vector<BodyDef> bodies;
    for (int k = 0; k < grain_count; ++k) {
        const glm::ivec3 cell{k % 6, k / 36, k / 6 % 6};
        const Vec3 place = 0.19 * Vec3{cell} + Vec3{-0.475, height, -0.475} + random.in_cube(0.004);
        Body grain = with_bricks && k % 2 == 1 ? block({0.12, 0.08, 0.1}, place).turned(random.orientation())
                                               : ball(random.uniform(0.06, 0.09), place);
        bodies.push_back(grain.rough(0.5).bouncy(0.2));
    }
    return bodies;
}

struct Record {
    double fastest = 0;    ///< m/s.
    double mean_depth = 0; ///< m, of the deepest overlap after each step.
    int stalls = 0;
};

/// A kinematic body is the last of the rig's.
Record drive(std::vector<BodyDef> bodies, const BodyDef& driver, double seconds) {
    bodies.push_back(driver);
    Rig rig(bodies);
    Record record;
    rig.run(seconds, [&] {
        for (int k = 0; k < grain_count; ++k)
            record.fastest = std::max(record.fastest, length(rig[k].velocity));
        record.mean_depth += deepest_contact(rig) * rig.settings().step / seconds;
        record.stalls += rig.statistics().stalls;
    });
    return record;
}

} // namespace

TEST_CASE("a kinematic box that carries a heap never waits for it, however hard that lands") {
    for (const Vec3& velocity : {Vec3{0, 0.003, 0}, Vec3{0, 10, 0}, Vec3{20, 0, 0}}) {
        std::vector<BodyDef> load = grains(1, 0.3, true);
        for (BodyDef& body : load)
            body.state.velocity = velocity;
        CAPTURE(length(velocity));
        CHECK(drive(load, Body{open_box(1.2, 2), Vec3{0}}.kinematic().rough(0.5).moving(velocity), 1.5).stalls == 0);
    }
}

TEST_CASE("a thin blade ploughs through a heap without waiting, or pushing one body into another") {
    for (const std::uint64_t seed : {1, 2}) {
        std::vector<BodyDef> bodies = grains(seed, 0.1, seed == 2);
        bodies.push_back(ground().rough(0.5));
        const Record record =
            drive(bodies, block({0.02, 0.6, 3}, {-2, 0.301, 0}).kinematic().rough(0.5).moving({2, 0, 0}), 2);
        CHECK(record.stalls == 0);
        CHECK(record.mean_depth < 0.004);
    }
}

TEST_CASE("a paddle in a thin-walled bin neither presses balls into each other nor flings them") {
    for (const std::uint64_t seed : {1, 2, 3}) {
        std::vector<BodyDef> bodies = grains(seed, 0.45, false);
        bodies.push_back(Body{open_box(1.2, 12, 0.02), Vec3{0}}.fixed().rough(0.5));
        const Record record =
            drive(bodies, block({0.86, 0.3, 0.04}, {0, 0.17, 0}).kinematic().rough(0.5).spinning({0, 3, 0}), 5);
        CAPTURE(seed);
        CHECK(record.mean_depth < 0.006);
        CHECK(record.fastest < 10 * 3 * 0.43);
    }
}

TEST_CASE("a piston that would crush a heap waits") {
    std::vector<BodyDef> bodies = grains(1, 0.1, false);
    bodies.push_back(Body{open_box(1.2, 2), Vec3{0}}.fixed().rough(0.5));
    const Record record = drive(bodies, block({1.19, 0.1, 1.19}, {0, 0.85, 0}).kinematic().moving({0, -0.3, 0}), 3);
    CHECK(record.stalls > 60);
    CHECK(record.mean_depth < 0.004);
}

TEST_CASE("no grain leaves a thin-walled box that is shaken hard") {
    Random random{4};
    std::vector<BodyDef> bodies;
    for (int k = 0; k < 196; ++k) {
        const glm::ivec3 cell{k % 7, k / 49, k / 7 % 7};
        const Vec3 place = 0.011 * (Vec3{cell} - Vec3{3, -0.5, 3}) + random.in_cube(0.0003);
        bodies.push_back((k % 2 == 0 ? block(Vec3{0.008}, place) : ball(0.005, place)).rough(0.5).bouncy(0.3));
    }
    const ShapePtr bin = open_box(0.08, 0.15, 0.002);
    const auto& pieces = static_cast<const Compound&>(*bin).pieces();
    std::vector<Compound::Piece> walls(pieces.begin(), pieces.end());
    walls.push_back({walls[0].shape, {{0, 0.151, 0}}});
    bodies.push_back(Body{std::make_shared<Compound>(walls), Vec3{0}}.kinematic().rough(0.5));
    Rig rig(bodies);
    for (int stroke = 0; stroke < 16; ++stroke) {
        BodyState box = rig[196];
        box.velocity = (stroke % 2 == 0 ? 1.0 : -1.0) * Vec3{0.6, 1.6, 0};
        rig.set_state(rig.ids[196], box);
        rig.run(0.05);
    }
    const Aabb inside{{-0.04, 0, -0.04}, {0.04, 0.15, 0.04}};
    CHECK(std::ranges::count_if(rig.states(), [&](const BodyState& state) {
              return !inside.contains(state.position - rig[196].position);
          }) == 0);
}
