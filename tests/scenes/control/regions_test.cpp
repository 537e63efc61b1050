#include "tests/scenes/play.h"

using namespace carom;

namespace {

std::string leaving(const std::string& rule) {
    return weightless + ("bounds = [[-1, -1, -1], [1, 1, 1]]\nexit = '" + rule + "'\n") +
           ball("a", "[0, 0, 0]", "velocity = [1.1, 0, 0]\nrestitution = 1");
}

} // namespace

TEST_CASE("valid area: a body that leaves is removed, put back or bounced") {
    Play removed{leaving("remove")}, respawned{leaving("respawn")}, bounced{leaving("bounce")};
    const std::vector<SceneEvent> events = removed.run(60);
    REQUIRE_EQ(events.size(), 1);
    CHECK(events[0].kind == EventKind::exit);
    CHECK_FALSE(removed.has("a"));
    respawned.run(60);
    CHECK_NEAR(respawned["a"].position.x, 1.1 * 5 / 60, 1e-12);
    bounced.run(60);
    CHECK_NEAR(bounced["a"].position.x, 0.7, 1e-9);
    CHECK_EQ(bounced.frame()->states.size(), 1);
}

TEST_CASE("valid area: a handler replaces the rule, and hears of each exit once") {
    for (const char* rule : {"remove", "bounce"}) {
        Play play{leaving(rule) + script("exits = 0 function on_exit() exits = exits + 1 end")};
        play.run(120);
        CHECK_NEAR(play["a"].position.x, 2.2, 1e-9);
        CHECK_EQ(play.ask("exits"), "1");
    }
}

TEST_CASE("sensors: a body enters and leaves once, untouched, however fast it is") {
    for (const double speed : {3.0, 1000.0}) {
        Play play{weightless + cube("gate", "[2, 0, 0]", "sensor = true") +
                  ball("a", "[0, 0, 0]", "velocity = [" + std::to_string(speed) + ", 0, 0]") +
                  script("function on_enter(b, sensor) sensor.label = b.name end")};
        const std::vector<SceneEvent> events = play.run(90);
        REQUIRE_EQ(events.size(), 2);
        CHECK(events[0].kind == EventKind::enter);
        CHECK(events[1].kind == EventKind::leave);
        CHECK_NEAR(events[0].time * speed, 1.4, 1e-6);
        CHECK_NEAR(events[1].time * speed, 2.6, 1e-6);
        CHECK_EQ(play.body("gate").label.text, "a");
        CHECK_EQ(play["a"].velocity.x, speed);
    }
}

TEST_CASE("sensors: among many, each reports just the bodies that reach it") {
    constexpr int count = 100;
    std::string text = weightless;
    for (int k = 0; k < count; ++k) {
        const std::string number = std::to_string(k), x = std::to_string(2 * (k * 37 % count));
        text += cube("s" + number, "[" + x + ", 0, 3]", "sensor = true") +
                ball("b" + number, "[" + x + ", 0, 0]", k % 2 == 0 ? "velocity = [0, 0, 6]" : "velocity = [0, 0, 600]");
    }
    const std::vector<SceneEvent> events = Play{text}.run(60);
    CHECK_EQ(events.size(), 2 * count);
    for (const SceneEvent& event : events)
        CHECK_EQ(event.a.substr(1), event.b.substr(1));
}
