#include "scenes/parts/formats/stl.h"
#include "tests/support/puzzles.h"
#include "tests/window/driver.h"

#include <doctest/doctest.h>

using namespace carom;

TEST_CASE("the window searches for a path by itself, and plays it forwards and backwards") {
    Driver user;
    user.folder.write("parts/socket.stl", to_stl(puzzles::bayonet(9)[0]));
    user.folder.write("parts/plug.stl", to_stl(puzzles::bayonet(9)[1]));
    user.drop({user.folder.path("parts")});
    user.click("Order");
    CHECK(!user.shows("Search for paths"));
    user.click("Take apart");
    // A pull alone would be over by now.
    user.play(1.4);
    CHECK(user.shows("Pause"));
    user.play(3);
    CHECK(user.shows("Take apart"));
    const Picture apart = user.picture();
    user.click("Put together");
    user.play(1.4);
    CHECK(!user.shows("Put together"));
    user.play(3);
    CHECK(user.shows("Put together"));
    CHECK(user.picture().pixels != apart.pixels);
}
