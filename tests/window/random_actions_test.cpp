#include "collision/base/random.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/text.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

using namespace carom;

namespace {

constexpr int actions = 3000;
constexpr std::size_t crowd = 40; ///< Past this many bodies some are deleted, which keeps the test quick.

/// Does at random whatever a user can do to a scene, short of opening another or writing a file.
class Monkey {
public:
    Monkey(Driver& user, std::uint64_t seed) : user_(user), random_{seed} {}

    void act() {
        if (user_.window.shell().files.is_open())
            user_.click("Cancel##files");
        keep_cheap();
        const int choice = random_.below(100);
        if (choice < 30)
            use_mouse(place_in_view());
        else if (choice < 60)
            use_widget();
        else if (choice < 90)
            press_key();
        else if (choice < 95)
            type_value();
        else
            user_.play(random_.uniform(0, 0.1));
    }

private:
    template <class Item>
    const Item& one_of(const std::initializer_list<Item>& items) {
        return items.begin()[random_.below(static_cast<int>(items.size()))];
    }

    Vec2 place_in_view() {
        const View& view = user_.sandbox().view;
        const std::vector<BodyState>& states = user_.frame().states;
        const auto body = states.empty()
                              ? std::nullopt
                              : view.project(states[random_.below(static_cast<int>(states.size()))].position);
        if (body && view.rect().contains(*body) && random_.below(3) > 0)
            return *body;
        return view.rect().min + view.rect().size() * Vec2{random_.uniform(), random_.uniform()};
    }

    void use_mouse(const Vec2& place) {
        const std::string_view modifier =
            one_of<std::string_view>({"", "", "", "", "", "Left Shift", "Left Ctrl", "Left Alt"});
        if (!modifier.empty())
            user_.set_key(modifier, true);
        const Button button = one_of({Button::left, Button::left, Button::left, Button::middle, Button::right});
        user_.move_to(place);
        user_.press(button);
        if (random_.below(2) == 0) {
            user_.move_to(place + Vec2{random_.uniform(-90, 90), random_.uniform(-90, 90)}, 2);
            if (random_.below(8) == 0)
                press_key();
        }
        user_.release(button);
        if (!modifier.empty())
            user_.set_key(modifier, false);
    }

    /// Any widget between the top bar, whose menus open and save, and the status line.
    void use_widget() {
        std::vector<Vec2> places;
        const double top = user_.sandbox().view.rect().min.y;
        for (const ui::Mark& mark : ui::marks())
            if (mark.visible && mark.rect.centre().y > top && mark.name.find("edge") == std::string::npos)
                places.push_back(mark.rect.centre());
        const Vec2 place = places[random_.below(static_cast<int>(places.size()))];
        if (const int choice = random_.below(10); choice < 6) {
            user_.click_at(place);
        } else if (choice < 9) {
            use_mouse(place);
        } else {
            user_.move_to(place);
            user_.wheel(one_of({-3.0, 2.0}));
        }
    }

    void press_key() {
        user_.key(one_of<std::string_view>(
            {"Q",      "Q",       "G",      "R",      "S",      "B",      "C",      "V",      "N",
             "M",      "J",       "Space",  "Space",  ".",      ",",      "Ctrl+R", "Ctrl+Z", "Ctrl+Shift+Z",
             "Ctrl+C", "Ctrl+X",  "Ctrl+V", "Ctrl+D", "Ctrl+A", "Delete", "Escape", "Escape", "F",
             "Home",   "Shift+F", "0",      "1",      "5",      "7"}));
    }

    void type_value() {
        user_.type(one_of<std::string_view>({"0", "1", "-1", "0.3", "2,5", "1/0", "1e999", "nan", "é%n", "ball"}));
        user_.key(one_of<std::string_view>({"Return", "Tab"}));
        if (user_.window.in_assembly_mode())
            user_.key("Tab"); // No field was open, so Tab has left the sandbox.
    }

    /// Crowds, bodies crushed between walls and many ticks to the frame are all tried, but soon taken away again.
    void keep_cheap() {
        Sandbox& sandbox = user_.sandbox();
        const Roster& roster = *user_.frame().bodies;
        RemoveBodies removal;
        const bool walls_go = random_.below(4) == 0;
        for (std::size_t i = 0; i < roster.size(); ++i) {
            const SceneBody& body = roster[i].description;
            if (body.name != "floor" && (body.shape.form == ShapeForm::plane ? walls_go : roster.size() > crowd))
                removal.names.push_back(body.name);
        }
        if (!removal.names.empty())
            sandbox.apply(removal);
        if (SceneWorld world = user_.frame().setup->world; world.time_scale / world.physics.step > 200) {
            world.time_scale = 1;
            world.physics.step = 1.0 / 60;
            sandbox.apply(SetWorld{world});
        }
        if (sandbox.commands_pending())
            user_.settle();
    }

    Driver& user_;
    Random random_;
};

} // namespace

TEST_CASE("thousands of random actions crash nothing, and undoing them all restores the scene") {
    const char* chosen = std::getenv("SEED");
    const auto seed = static_cast<std::uint64_t>(parse_integer(chosen != nullptr ? chosen : "").value_or(1));
    CAPTURE(seed);
    Driver user;
    user.load(bouncing_scene);
    const Scene start = user.scene();

    Monkey monkey(user, seed);
    for (int i = 0; i < actions; ++i) {
        monkey.act();
        if (i % 500 == 0)
            user.picture();
    }
    for (int i = 0; i < 3; ++i)
        user.key("Escape");
    CHECK(user.scene() != start);

    int undone = 0;
    for (; !user.frame().history.undo.empty() && undone < 2 * actions; ++undone)
        user.key("Ctrl+Z");
    CHECK(undone > 100);
    CHECK(scene_text(user.scene()) == scene_text(start));
    user.key("Ctrl+R");
    CHECK(user.body("ball") == start.bodies[1]);
}
