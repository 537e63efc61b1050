#include "tests/scenes/play.h"

using namespace carom;

namespace {

const std::string own = ball("a", "[0, 0, 0]", "velocity = [2, 0, 0]");
const std::string watch = "[[watch]]\nbody = 'a'\nothers = ['b']\ndistance = 1\nhorizon = 20\n";

Encounter meeting(const std::string& position, const std::string& velocity) {
    return Play{weightless + own + ball("b", position, "velocity = " + velocity) + watch}.frame()->encounters.at(0);
}

} // namespace

TEST_CASE("risk: the closest approach and the impact of two balls have their closed forms") {
    const Encounter miss = meeting("[10, 0, 3]", "[-3, 0, 0]");
    CHECK_NEAR(miss.closest_time, 2, 1e-9);
    CHECK_NEAR(miss.closest_distance, 2.8, 1e-9);
    CHECK_NEAR(miss.closest_b, Vec3(4, 0, 3), 1e-9);
    CHECK_FALSE(miss.impact_time);
    CHECK_FALSE(miss.alarm);

    const Encounter hit = meeting("[10, 0, 0.12]", "[-3, 0, 0]");
    CHECK_NEAR(hit.impact_time.value(), (10 - 0.16) / 5, 1e-9);
    CHECK(hit.alarm);

    const Encounter parting = meeting("[-3, 0, 4]", "[0, 0, 1]");
    CHECK_EQ(parting.closest_time, 0);
    CHECK_NEAR(parting.closest_distance, 4.8, 1e-12);
}

TEST_CASE("risk: encounters in a plane are classed") {
    CHECK(meeting("[10, 0, 0.5]", "[-3, 0, 0.1]").kind == EncounterKind::head_on);
    CHECK(meeting("[10, 0, 10]", "[0, 0, -2]").kind == EncounterKind::crossing);
    CHECK(meeting("[10, 0, 1]", "[1, 0, 0]").kind == EncounterKind::overtaking);
    CHECK(meeting("[-10, 0, 1]", "[5, 0, 0]").kind == EncounterKind::overtaking);
    CHECK(meeting("[10, 9, 10]", "[0, 0, -2]").kind == EncounterKind::none);
    CHECK(meeting("[10, 0, 0]", "[0, 0, 0]").kind == EncounterKind::none);
}

TEST_CASE("risk: a body in flight falls, and one on the floor does not") {
    const Play thrown{"[[body]]\nname = 'b'\nshape = 'plane'\n" + ball("a", "[0, 1.1, 0]", "velocity = [1, 3, 0]") +
                      watch};
    CHECK_NEAR(thrown.frame()->encounters.at(0).impact_time.value(), (3 + std::sqrt(9 + 2 * 9.81)) / 9.81, 1e-9);
    const Play rolling{floor_plane + ball("a", "[0, 0.1, 0]", "velocity = [2, 0, 0]") +
                       cube("b", "[5, 0.5, 0]", "motion = 'static'") + watch};
    CHECK_NEAR(rolling.frame()->encounters.at(0).impact_time.value(), 2.2, 1e-9);
}

TEST_CASE("risk: the handler fires once, when the pair comes within the horizon") {
    Play play{
        weightless + own + ball("b", "[44.19, 0, 0]") + watch +
        script("function on_risk(a, b, e) print(('%.2f %s %.2f'):format(world.time, b.name, e.closest_distance)) end")};
    play.run(300);
    REQUIRE_EQ(play.frame()->console->size(), 1);
    CHECK_EQ(play.frame()->console->back().text, "1.50 b 0.99");
}
