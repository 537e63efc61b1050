#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

BodyDef sensor(BodyDef body) {
    body.sensor = true;
    return body;
}

std::vector<SensorEvent> events_of(Rig& rig, double seconds) {
    std::vector<SensorEvent> events;
    rig.run(seconds, [&] { events.insert(events.end(), rig.sensor_events().begin(), rig.sensor_events().end()); });
    return events;
}

void check_passage(const std::vector<SensorEvent>& events, double enters, double leaves, double tolerance = 1e-9) {
    REQUIRE(events.size() == 2);
    CHECK((events[0].entered && !events[1].entered));
    CHECK(std::abs(events[0].time - enters) < tolerance);
    CHECK(std::abs(events[1].time - leaves) < tolerance);
}

} // namespace

TEST_CASE("a sensor reports a ball that enters, bounces and leaves within one step") {
    Rig rig({wall({1, 0, 0}, Vec3{0}), sensor(block({0.02, 1, 1}, {0.01, 0, 0}).fixed()),
             ball(0.02, {0.6, 0, 0}).bouncy(1).moving({-10, 0, 0})},
            weightless);
    const auto events = events_of(rig, 0.2);
    check_passage(events, 0.056, 0.06);
    CHECK((events[0].sensor == rig.ids[1] && events[0].body == rig.ids[2]));
}

TEST_CASE("a light gate times a falling box, and one that slides") {
    Rig falling({sensor(block({1, 0.001, 1}, {0, -20, 0}).fixed()), block(Vec3{0.1}, Vec3{0})});
    check_passage(events_of(falling, 3), std::sqrt(2 * 19.9495 / g), std::sqrt(2 * 20.0505 / g));

    Rig sliding({ground().rough(0.5), sensor(block({0.001, 1, 1}, {1, 0, 0}).fixed()),
                 block({0.1, 0.02, 0.1}, {0, 0.01, 0}).rough(0.5).moving({5, 0, 0})});
    const auto time_at = [](double x) { return (5 - std::sqrt(25 - g * x)) / (0.5 * g); };
    check_passage(events_of(sliding, 1), time_at(0.9495), time_at(1.0505), 1e-7);
}

TEST_CASE("a moving sensor finds a sleeper") {
    Rig rig({ground(), ball(0.1, {0, 0.1, 0}), sensor(ball(0.1, {-100, 0.1, 0}).kinematic().moving({50, 0, 0}))});
    REQUIRE(rig.run(1).asleep(rig.ids[1]));
    check_passage(events_of(rig, 2), 1.996, 2.004);
    CHECK(rig.asleep(rig.ids[1]));
}

TEST_CASE("what is put into a sensor or out of it is reported once, and snapshots remember") {
    Rig rig({sensor(block(Vec3{1}, Vec3{0}).fixed()), ball(0.1, Vec3{0})}, weightless);
    CHECK(events_of(rig, 1).size() == 1);
    const Snapshot inside = rig.snapshot();
    rig.set_state(rig.ids[1], {{5, 0, 0}});
    const auto events = events_of(rig, 1);
    CHECK((events.size() == 1 && !events[0].entered));
    rig.restore(inside);
    CHECK(events_of(rig, 1).empty());
}
