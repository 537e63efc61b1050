#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <SDL_events.h>
#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;
using doctest::Approx;

namespace {

/// The numbers of a CSV file's rows, after its heading.
std::vector<std::vector<double>> rows_of(std::string_view csv) {
    std::vector<std::vector<double>> rows{{}};
    for (csv.remove_prefix(csv.find('\n') + 1); !csv.empty();) {
        const std::size_t end = csv.find_first_of(",\n");
        rows.back().push_back(parse_number(csv.substr(0, end)).value());
        if (csv[end] == '\n' && end + 1 < csv.size())
            rows.emplace_back();
        csv.remove_prefix(end + 1);
    }
    return rows;
}

int changed_pixels(const Picture& a, const Picture& b, const Rect& rect) {
    int count = 0;
    for (auto y = static_cast<int>(rect.min.y); y < rect.max.y; ++y)
        for (auto x = static_cast<int>(rect.min.x); x < rect.max.x; ++x)
            count += difference(a.at(x, y), b.at(x, y)) > 20;
    return count;
}

} // namespace

TEST_CASE("play, pause, single steps and reset") {
    Driver user;
    user.load(bouncing_scene);
    const std::vector<BodyState> start = user.frame().states;
    user.play(0.5);
    CHECK(user.frame().tick == 0);
    user.key(".");
    user.click("Step forward");
    user.key(".");
    user.key(",");
    CHECK(user.frame().tick == 2);
    user.key("Space");
    user.play(0.5);
    user.key("Pause");
    CHECK(user.frame().tick == 32);
    user.click("Back to the start");
    CHECK(user.frame().time == 0);
    CHECK(user.frame().states == start);
}

TEST_CASE("the timeline scrubs both ways, and the run carries on exactly from any point") {
    Driver user;
    user.load(bouncing_scene);
    user.key("Space");
    user.play(3);
    user.key("Space");
    const std::vector<BodyState> end = user.frame().states;
    const Rect bar = user.find("Timeline");
    user.drag(bar.centre(), {bar.min.x, bar.centre().y});
    CHECK(user.frame().tick == 0);
    user.click_at({bar.max.x - 2, bar.centre().y});
    CHECK(user.frame().states == end);

    user.click_at(bar.centre());
    const std::int64_t middle = user.frame().tick;
    CHECK(std::abs(middle - 90) <= 1);
    user.key("Space");
    user.play(static_cast<double>(180 - middle) / 60);
    user.key("Space");
    CHECK(user.frame().states == end);
}

TEST_CASE("plots are drawn, and exported with their units") {
    Driver user;
    user.load(bouncing_scene);
    user.click("ball");
    user.click("Plots");
    const Picture empty = user.picture();
    user.key("Space");
    user.play(0.5);
    user.key("Space");
    CHECK(changed_pixels(empty, user.picture(), user.find("Plot")) > 200);

    user.click("Export CSV…");
    user.key("Return");
    const std::string energy = user.folder.read("energy.csv");
    CHECK(energy.starts_with("time (s),kinetic (J),potential (J),total (J)\n"));
    const auto rows = rows_of(energy);
    REQUIRE(rows.size() == 31);
    CHECK(rows[30][0] == Approx(0.5));
    CHECK(rows[30][1] == Approx(1.5 * 1.5 + 0.1 * 0.1 + 4.905 * 4.905));
    CHECK(rows[30][3] == Approx(rows[0][3]).epsilon(1e-3));

    user.choose("Quantity", "Body's position");
    user.click("Export CSV…");
    user.key("Return");
    CHECK(rows_of(user.folder.read("position.csv")).back()[2] == Approx(2 - 9.81 / 8));
}

TEST_CASE("each measuring overlay shows in the picture") {
    Driver user;
    user.load(bouncing_scene);
    user.key("Space");
    user.play(0.7);
    user.key("Space");
    user.click("View");
    const Picture plain = user.picture();
    for (const char* overlay : {"Trails", "Contacts and impulses", "Bounding volumes"}) {
        CAPTURE(overlay);
        user.click(overlay);
        CHECK(changed_pixels(plain, user.picture(), user.sandbox().view.rect()) > 80);
        user.click(overlay);
    }
    CHECK(changed_pixels(plain, user.picture(), user.sandbox().view.rect()) == 0);
}

TEST_CASE("a picture and a sequence of frames are saved") {
    Driver user;
    user.load(bouncing_scene);
    user.key("F12");
    user.key("Return");
    CHECK(user.folder.read("picture.png").starts_with("\x89PNG"));

    user.choose("File", "Save frames…");
    user.key("Return");
    user.click("Stop##frames");
    user.key("Space");
    const std::vector<std::string> files = list_folder(user.folder.path());
    const auto frames =
        std::count_if(files.begin(), files.end(), [](const auto& f) { return file_name(f).starts_with("frame_"); });
    CHECK(frames > 1);
    CHECK(user.frame().tick == 2 * frames);
    CHECK(user.folder.read("frame_00000.png") != user.folder.read("frame_00001.png"));
}

TEST_CASE("while the simulation is held up the camera still answers, and the window tells how slow it runs") {
    Driver user;
    user.load(bouncing_scene);
    user.click("Timing");
    CHECK(user.shows("Broad phase"));
    user.move_to(user.sandbox().view.rect().centre());
    user.key("Space");
    std::atomic<bool> free{false};
    user.sandbox().run([&](Simulation&) {
        free.wait(false);
        return Jobs::Finish{};
    });
    const double distance = user.sandbox().view.camera.distance;
    SDL_Event wheel{};
    wheel.type = SDL_MOUSEWHEEL;
    wheel.wheel.preciseY = 1;
    SDL_PushEvent(&wheel);
    for (int i = 0; i < 12; ++i)
        user.window.frame(0.1, false);
    CHECK(user.sandbox().view.camera.distance < distance);
    CHECK(user.sandbox().real_time_factor() == 0);
    CHECK(user.shows("Running at 0 × real time"));

    // The lost time is not made up.
    free = true;
    free.notify_one();
    user.settle();
    CHECK(user.frame().time < 0.2);
    user.play(1.2);
    CHECK(user.sandbox().real_time_factor() == Approx(1).epsilon(0.05));
}

TEST_CASE("a paused, untouched window asks for no frames") {
    Driver user;
    CHECK(user.sandbox().running());
    CHECK(user.window.animating());
    user.key("Space");
    user.play(1);
    CHECK(!user.window.animating());
}
