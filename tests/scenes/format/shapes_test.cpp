#include "tests/scenes/play.h"
#include "tests/support/temporary_folder.h"

using namespace carom;

namespace {

const std::string every_shape = R"(version = 2
[[body]]
name = "drum"
shape = "cylinder"
radius = 0.1
height = 0.2
grid = { count = [2, 1, 1] }

[[body.copy]]
number = 2
height = 0.4

[[body]]
name = "hat"
shape = "cone"
radius = 0.1
height = 0.3
scale = 2

[[body]]
name = "pill"
shape = "capsule"
radius = 0.1
height = 0.2

[[body]]
name = "chip"
shape = "hull"
vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0.1, 0.1, 0.1]]
scale = 0.5

[[body]]
name = "hammer"
shape = "compound"
density = 500

[[body.piece]] # The head.
shape = "box"
size = [0.1, 0.1, 0.2]
density = 8000
colour = "#404040"

[[body.piece]]
shape = "mesh"
file = "tip.obj"
scale = 0.1
position = [0, -0.3, 0]
rotation = [0, 90, 0]
)";

const char* const tip = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

double mass_of(const Simulation& simulation, std::string_view name) {
    const auto& bodies = *simulation.frame()->bodies;
    return bodies[bodies.find(name).value()].mass.mass;
}

} // namespace

TEST_CASE("scene file: cylinders, cones, capsules, hulls and compounds have their masses, and are saved whole") {
    const TemporaryFolder folder;
    folder.write("tip.obj", tip);
    const SceneFile file{folder.write("shapes.toml", every_shape), every_shape};
    Scene scene = load_scene(file.path);
    const Simulation simulation(scene, {.threads = 1});
    CHECK_NEAR(mass_of(simulation, "drum1"), 2 * pi, 1e-12);
    CHECK_NEAR(mass_of(simulation, "drum2"), 4 * pi, 1e-12);
    CHECK_NEAR(mass_of(simulation, "hat"), 8 * pi, 1e-12);
    CHECK_NEAR(mass_of(simulation, "pill"), 10 * pi / 3, 1e-12);
    CHECK_NEAR(mass_of(simulation, "chip"), 125.0 / 6, 1e-12);
    CHECK_NEAR(mass_of(simulation, "hammer"), 16 + 0.5 / 6, 1e-12);
    CHECK(parse_scene(scene_text(scene, file.path), file.path) == scene);
    CHECK_EQ(revised(file, scene, file.path).bytes, every_shape);

    scene.bodies[0].shape.height = 0.7;
    std::vector<ShapePiece> pieces = *scene.bodies.back().shape.pieces;
    pieces[0].density = 7000;
    scene.bodies.back().shape = compound_shape(pieces);
    scene.bodies.back().opacity = 0.5;
    const SceneFile moved = revised(file, scene, folder.write("elsewhere/shapes.toml", ""));
    CHECK(parse_scene(moved.bytes, moved.path) == scene);
    CHECK_SAYS(moved.bytes, "[[body.piece]] # The head.");

    scene.bodies[0].shape = scene.bodies.back().shape;
    scene.bodies.back().shape = sphere_shape(1);
    CHECK(parse_scene(revised(file, scene, file.path).bytes, file.path) == scene);
}

TEST_CASE("scene file: a mistake in a shape or a piece is refused with its line") {
    const std::string compound = "[[body]]\nshape = 'compound'\n", piece = compound + "[[body.piece]]\n";
    const std::pair<std::string, const char*> cases[]{
        {"[[body]]\nshape = 'cone'\nradius = 1", "'height' is missing"},
        {"[[body]]\nshape = 'capsule'\nradius = 1\nheight = 0", "test.toml:4:"},
        {"[[body]]\nshape = 'sphere'\nradius = 1\nheight = 1", "it is for a cylinder, cone or capsule"},
        {"[[body]]\nshape = 'hull'\nvertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]", "one plane"},
        {"[[body]]\nshape = 'hull'\nvertices = []", "four vertices"},
        {compound, "at least one [[body.piece]]"},
        {piece + "shape = 'plane'", "any shape but a plane"},
        {piece + "shape = 'sphere'\nradius = -1", "test.toml:5:"},
        {piece + "shape = 'sphere'\nradius = 1\nmass = 2", "unknown key 'mass'"},
        {piece + "shape = 'mesh'\nvertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\ntriangles = [[0, 1, 2]]", "static"},
        {ball("a", "[0, 0, 0]") + "[[body.piece]]\nshape = 'sphere'", "it is for a compound"}};
    for (const auto& each : cases)
        CHECK_SAYS(refusal([&] { parse_scene(each.first, "test.toml"); }), each.second);
}

TEST_CASE("script: it spawns and resizes the new shapes, and a compound's own densities stay") {
    Play play(weightless + script(R"(
drum = spawn {name = "drum", shape = "cylinder", radius = 0.1, height = 0.2}
drum.height = 2 * drum.height + drum.radius
spawn {name = "chip", shape = "hull", vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, position = {2, 0, 0}}
pair = spawn {name = "pair", shape = "compound", position = {-4, 0, 0}, piece = {
    {shape = "box", size = {1, 1, 1}, density = 3}, {shape = "box", size = {1, 1, 1}, position = {1, 0, 0}}}}
pair.density = 5)"));
    play.run(1);
    CHECK_NEAR(mass_of(play, "drum"), 5 * pi, 1e-12);
    CHECK_NEAR(mass_of(play, "chip"), 1000.0 / 6, 1e-12);
    CHECK_NEAR(mass_of(play, "pair"), 8, 1e-12);
}
