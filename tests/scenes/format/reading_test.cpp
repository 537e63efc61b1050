#include "tests/scenes/play.h"
#include "tests/support/temporary_folder.h"

using namespace carom;

namespace {

std::string refusal_of(const std::string& text, std::vector<std::string> overrides = {}) {
    return refusal([&] { parse_scene(text, "test.toml", {.overrides = std::move(overrides)}); });
}

} // namespace

TEST_CASE("scene file: a bad value is refused with its line and its cause") {
    const std::string a = ball("a", "[0, 0, 0]"), sphere = "[[body]]\nshape = 'sphere'\n";
    const std::string track = cube("c", "[0, 0, 0]") + "[[track]]\nbody = 'c'\n";
    const struct {
        std::string text;
        int line;
        const char* cause;
    } cases[]{
        {"version = 3", 1, "newer Carom"},
        {"version = 1\n[world]\ngravty = [0, 0, 0]", 3, "unknown key 'gravty'; did you mean 'gravity'?"},
        {"[world]\nstep = 0", 2, "greater than zero"},
        {"[world]\nstep = 0,01", 2, "decimals with a point"},
        {"[world]\ngravity = [0, nan, 0]", 2, "finite"},
        {"[world]\ngravity = [0, 1]", 2, "three numbers"},
        {"[world]\nbounds = [[1, 1, 1], [0, 2, 2]]", 2, "first corner"},
        {"[body]\nshape = 'sphere'", 1, "[[body]]"},
        {sphere, 1, "'radius' is missing"},
        {sphere + "radius = -1", 3, "greater than zero"},
        {sphere + "radius = inf", 3, "finite"},
        {sphere + "radius = '1 m'", 3, "an operator such as * is missing"},
        {sphere + "radius = 1\nsize = [1, 1, 1]", 4, "it is for a box"},
        {sphere + "radius = 1\nrestitution = 1.5", 4, "from 0 to 1"},
        {sphere + "radius = 1\nmass = 0", 4, "greater than zero"},
        {sphere + "radius = 1\norientation = [0, 0, 0, 0]", 4, "not zero"},
        {sphere + "radius = 1\ngrid = { count = [1000, 1000, 1000] }", 1, "at most 1,000,000 bodies"},
        {"[[body]]\nshape = 'ball'", 2, "not one of sphere, box"},
        {"[[body]]\nshape = 'plane'\nmotion = 'dynamic'", 3, "cannot be dynamic"},
        {"[[body]]\nshape = 'mesh'\nfile = 'absent.stl'", 3, "there is no file"},
        {"[[body]]\nshape = 'mesh'\nfile = \"parts\\gear.stl\"", 3, "forward slashes"},
        {"[[body]]\nshape = 'function'\nformula = 'x +'\nbounds = [[0, 0, 0], [1, 1, 1]]", 3, "column"},
        {"[[body]]\nshape = 'mesh'\nvertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\ntriangles = [[0, 1, 2]]", 1,
         "static"},
        {a + a, 8, "line 1 is also named 'a'"},
        {a + "[[pair]]\nbetween = ['a', 'b']", 8, "no body named 'b'; did you mean 'a'?"},
        {a + "[[joint]]\nkind = 'rod'\nbodies = ['a']", 7, "'anchors' is missing"},
        {a + "[[joint]]\nkind = 'hinge'\nbodies = ['a']\nmotor_speed = 1", 10, "max_force"},
        {a + "[[binding]]\ncontrol = 'pad.leftx'\ntarget = 'force'\nbody = 'a'", 8, "'pad.left_x'"},
        {track + "keys = [{ time = 1, scale = 1 }, { time = 1, scale = 2 }]", 9, "must rise"},
        {"[assembly]", 1, "carom assembly"},
    };
    for (const auto& bad : cases) {
        CAPTURE(bad.text);
        CHECK_SAYS(refusal_of(bad.text), ("test.toml:" + std::to_string(bad.line) + ":").c_str());
        CHECK_SAYS(refusal_of(bad.text), bad.cause);
    }
    CHECK_SAYS(refusal_of(""), "holds no scene");
}

TEST_CASE("scene file: keys nested without end are refused before they can exhaust the stack") {
    std::string key;
    for (int level = 0; level < 200'000; ++level)
        key += "'#'.";
    CHECK_SAYS(refusal_of("# it's\n" + key + "a = 1"), "test.toml:2:1: a key is nested");
}

TEST_CASE("scene file: it reads the same however it was saved") {
    const std::string clean = "[[body]]\nname = 'Größe'\nshape = 'sphere'\nradius = 1.0\n" + script("x = 1\ny = 2");
    const Scene expected = parse_scene(clean, "");
    std::string windows = "\xef\xbb\xbf", wide = "\xff\xfe";
    for (const char c : clean)
        windows += c == '\n' ? "\r\n" : std::string{c};
    for (const char16_t c : std::u16string_view{u"[[body]]\r\nname = 'Größe'\r\nshape = 'Sphere'\r\nradius = 1"})
        wide += {static_cast<char>(c), '\0'};
    CHECK(parse_scene(windows, "") == expected);
    CHECK(parse_scene(wide, "").bodies == expected.bodies);
}

TEST_CASE("scene file: other files are found from its folder, by either kind of slash") {
    const TemporaryFolder folder;
    folder.write("scene/code/rules.lua", "answer = 42\nerror('here')");
    const Scene scene = load_scene(folder.write("scene/a.toml", "[script]\nfile = 'code\\rules.lua'"));
    CHECK_EQ(refusal([&] { Simulation{scene}; }), folder.path("scene/code/rules.lua") + ":2: here");
    CHECK_SAYS(scene_text(scene, folder.path("b.toml")), "file = \"scene/code/rules.lua\"");
}

TEST_CASE("scene file: rotation turns about x, then y, then z") {
    const Scene scene = parse_scene(ball("a", "[0, 0, 0]", "rotation = [90, 90, 0]"), "");
    CHECK_NEAR(scene.bodies[0].state.orientation * Vec3(0, 1, 0), Vec3(1, 0, 0), 1e-15);
    for (const Vec3 angles : {Vec3{10, 20, 30}, Vec3{0, 120, 0}, Vec3{-170, 0, 0}, Vec3{30, 90, 0}})
        CHECK_NEAR(to_degrees(from_degrees(angles)), angles, 1e-6);
}

TEST_CASE("scene file: generators lay out copies") {
    const Scene scene = parse_scene(cube("g", "[0, 0, 0]", "grid = { count = [2, 3, 1] }") +
                                        cube("s", "[9, 0, 0]", "stack = { count = [3, 3, 3] }") +
                                        ball("b", "[0, 9, 0]", "burst = { count = 100, speed = 2 }"),
                                    "");
    REQUIRE_EQ(scene.bodies.size(), 6 + 14 + 100);
    CHECK(scene.bodies[0].state.position == Vec3{-0.5, -1, 0});
    CHECK_EQ(scene.bodies[19].name, "s14");
    CHECK(scene.bodies[19].state.position == Vec3{9, 2, 0});
    Vec3 sum{0};
    for (std::size_t k = 20; k < 120; ++k) {
        sum += scene.bodies[k].state.velocity;
        CHECK_NEAR(length(scene.bodies[k].state.velocity), 2, 1e-12);
    }
    CHECK_LT(length(sum) / 100, 0.01);
}

TEST_CASE("scene file: equal formulas share one bake") {
    const std::string ring =
        "[[body]]\nshape = 'function'\nformula = 'x^2+y^2+z^2-0.5'\nbounds = [[-1,-1,-1], [1,1,1]]\n";
    const Scene scene = parse_scene(ring + ring + "scale = 2", "");
    CHECK(scene.bodies[0].shape.solid == scene.bodies[1].shape.solid);
    CHECK_EQ(scene.bodies[1].name, "function2");
}

TEST_CASE("scene file: overrides reach any value") {
    const std::string text = ball("a", "[1, 2, 3]", "mass = 3") + ball("w.5", "[0, 0, 0]");
    const Scene scene = parse_scene(text, "",
                                    {.overrides = {"body.a.restitution=0.8", "body.a.position.y = 7",
                                                   "body.a.density=10", "body.w.5.material=steel", "body.*.friction=0",
                                                   "body.2.radius=4", "world.gravity=[0, -1.62, 0]"}});
    CHECK(scene.bodies[0].material == Material{0.8, 0, 0});
    CHECK(scene.bodies[0].state.position == Vec3{1, 7, 3});
    CHECK_FALSE(scene.bodies[0].mass);
    CHECK_EQ(scene.bodies[1].density, 7850);
    CHECK_EQ(scene.bodies[1].shape.radius, 4);
    CHECK_EQ(scene.world.physics.gravity.y, -1.62);

    CHECK_SAYS(refusal_of(text, {"body.b.mass=1"}), "nothing is named 'b'");
    CHECK_SAYS(refusal_of(text, {"body.x.mass=1"}), "nothing is named 'x'");
    CHECK_SAYS(refusal_of(text, {"body.a.mas=1"}), "(--set body.a.mas=1): unknown key 'mas'; did you mean 'mass'?");
    CHECK_SAYS(refusal_of(text, {"body.a.mass=-1"}), "(--set body.a.mass=-1): mass: must be greater");
    CHECK_SAYS(refusal_of(text, {"body.a.mass"}), "expected a key and a value");
}
