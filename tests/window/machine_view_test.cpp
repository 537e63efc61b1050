#include "scenes/parts/formats/stl.h"
#include "tests/support/drives.h"
#include "tests/window/driver.h"
#include "tests/window/virtual_device.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

void open_machine(Driver& user, const test::Parts& parts) {
    for (const Part& part : parts)
        user.folder.write("parts/" + part.name + ".stl", to_stl(part.mesh));
    user.drop({user.folder.path("parts")});
    user.click("Run");
}

std::size_t count_shown(std::string_view start) {
    return std::ranges::count_if(ui::marks(), [&](const ui::Mark& mark) { return mark.name.starts_with(start); });
}

/// The verdict and the list always name it. The panel and the picture do so too while the machine stands against it.
bool stands_jammed() {
    return count_shown("Jams at 86.2°") > 1;
}

} // namespace

TEST_CASE("the machine is driven into its stop by the motor, a typed position and a gamepad") {
    Driver user;
    open_machine(user, test::rack_and_pinion(0.1));
    CHECK(count_shown("pinion drives rack: 125.7 a turn") == 1);
    CHECK(!stands_jammed());
    user.click("Start the motor");
    user.play(2);
    CHECK(stands_jammed());
    CHECK(user.shows("Start the motor"));

    user.enter("Position", "80");
    user.play(0.5);
    CHECK(!stands_jammed());
    VirtualDevice pad;
    pad.set_axis(SDL_CONTROLLER_AXIS_LEFTX, 1);
    user.play(1);
    CHECK(stands_jammed());
    pad.unplug();
    user.click("Back to the start");
    CHECK(!stands_jammed());
}

TEST_CASE("a machine's wedge self-locks until its friction is lowered") {
    Driver user;
    user.folder.write("wedge.stl", to_stl(build::extrude({{-400, -90}, {400, -90}, {400, 40}, {-400, -40}}, 0, 10)));
    user.folder.write("block.stl", to_stl(build::extrude({{-10, -1}, {10, 1}, {10, 30}, {-10, 30}}, 2, 8)));
    user.drop({user.folder.write("wedge.toml", R"(version = 1
[assembly]
parts = ["wedge.stl", "block.stl"]
input = "block"
joint = [{kind = "slider", parts = ["wedge"], axis = [1, 0, 0]}, {kind = "slider", parts = ["block"], axis = [0, 1, 0]}]
)")});
    user.click("Run");
    user.enter("Position", "-5");
    user.play(0.5);
    CHECK(count_shown("Self-locks at") > 0);
    user.enter("Friction", "0.02");
    user.enter("Position", "-5");
    user.play(0.5);
    CHECK(count_shown("Self-locks at") == 0);
}

TEST_CASE("a machine's joint is corrected in its row, and that can be undone") {
    Driver user;
    open_machine(user, test::spur_pair(18, 36, 0.1));
    CHECK(count_shown("pinion drives wheel: 2:1 reversed") == 1);
    user.choose("Joint: wheel turns on plate", "Fixed");
    CHECK(count_shown("pinion drives nothing. Jams at 0.3°") == 1);
    user.key("Ctrl+Z");
    CHECK(count_shown("pinion drives wheel: 2:1 reversed") == 1);
    user.click("Drop in sandbox");
    CHECK(user.scene().joints.size() == 2);
    CHECK(user.scene().bodies.size() == 4);
}
