#include "collision/base/random.h"
#include "scenes/format/presets.h"
#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"
#include "tests/support/source_path.h"
#include "tests/support/temporary_folder.h"

#include <algorithm>
#include <filesystem>
#include <set>

using namespace carom;

namespace {

/// A part of a file, with the names of the bodies whose edits may change it.
struct Passage {
    std::vector<std::string> bodies;
    std::string text;
};

const std::vector<Passage> by_hand{
    {{}, "# A lesson.\nversion = 1   # old\ntitle = 'Bricks'\n"},
    {{"world"}, "\n[world]\n  gravity = [ 0.0, -9.810, 0 ]  # Earth\n"},
    {{}, "\n# The floor.\n"},
    {{"plane1"}, "[[body]]\nshape = \"Plane\"\n"},
    {{"ball"},
     "\n[[body]]\nname = 'ball'\nposition = [0, 3.0, 0e0]  # high\nshape='sphere'\nradius=0.10\ncolor = '#FF0000'\n"
     "material = 'Steel'\nfriction = 0.4\nlabel.text = 'A'\nlabel.face = '+y'\n"},
    {{"sphere1"}, "\n[[body]]\nshape = 'sphere'\nradius = 1\nrotation = [180, 60, 180]\n"},
    {{"sphere1", "sphere2"}, "\n[[body]]\nshape = 'sphere'\nradius = 2\nmass = 1_000\n[body.label]\ntext = \"B\"\n"},
    {{"brick"},
     "\n[[body]]\nname = 'brick'\nshape = 'box'\nsize = [0.4, 0.2, 0.2]\nposition = [3, 0.1, 0]\n"
     "stack = { count = [3, 3, 1], colours = ['#e8604c', '#f2cf4e'] }  # a wall\n"},
    {{"sphere"},
     "\n[[body]]\nshape = 'sphere'\nradius = 0.1\n[body.burst]\ncount = 4\nradius = 1\nrandom_rotation = true\n"},
    {{"lift"}, "\n[[body]]\nname = 'lift'\nshape = 'box'\nsize = [1, 1, 1]\n"},
    {{"lift"},
     "\n[[track]]\nbody = 'lift'\nkeys = [\n  { time = 0, position = [0, 0, 0] },  # down\n  { time = 1.0, position = "
     "[0, 1, 0] },\n]\n"},
    {{"ball", "joint"},
     "\n[[joint]]\nkind = 'hinge'\nbodies = ['ball']\nanchors = [[0, 4, 0]]\nlower = -45\nupper = 10\n"},
    {{"ball", "brick2", "joint"}, "\n[[joint]]\nkind = 'hinge'\nbodies = ['brick2', 'ball']\n"},
    {{"sphere2", "brick1", "joint"}, "\n[[joint]]\nkind = 'rope'\nbodies = ['sphere2', 'brick1']\n"},
    {{"ball", "plane1"}, "\n[[pair]]\nbetween = ['ball', 'plane1']\nfriction = 0.10\n"},
    {{}, "\n[script]\nsource = \"\"\"\n-- [[body]]\nx = 1 + #{2}\n\"\"\"\n"},
    {{}, "\n# The end.\n"}};

std::string lesson() {
    std::string text;
    for (const Passage& passage : by_hand)
        text += passage.text;
    return text;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    REQUIRE_NE(text.find(from), std::string::npos);
    return text.replace(text.find(from), from.size(), to);
}

std::string saved_after(const std::string& text, const std::function<void(Play&)>& edit) {
    const OpenedScene opened = open_scene_bytes(text, "lesson.toml");
    Play play{Recording{opened.recording.scene}};
    edit(play);
    const SceneFile saved = revised(opened.file, play.scene(), "lesson.toml");
    CHECK(parse_scene(saved.bytes, "lesson.toml") == play.scene());
    return saved.bytes;
}

void edit_bodies(Play& play, const std::string& prefix, const std::function<void(SceneBody&)>& change) {
    for (SceneBody& body : play.scene().bodies) {
        if (const std::string name = body.name; name.starts_with(prefix)) {
            change(body);
            play.apply(EditBodies{{{name, body}}});
        }
    }
}

/// Makes random edits, and notes whom they concern.
class Meddler {
public:
    explicit Meddler(Random& random) : random_{random} {}

    Scene edit(Scene scene) {
        const Command command = scene.bodies.empty() ? Command{AddBodies{{{.name = fresh_name()}}}} : pick(scene);
        return edited(std::move(scene), {&command});
    }

    std::set<std::string> touched;

private:
    std::string fresh_name() { return "new" + std::to_string(random_.bits()); }
    double number() { return random_.below(2) == 0 ? 0.25 * random_.below(4) + 0.25 : random_.uniform(0.01, 1); }

    void change(SceneBody& body, int kind, double value) {
        const bool solid = body.shape.form != ShapeForm::plane;
        switch (kind) {
        case 0:
            body.material.friction = value;
            break;
        case 1:
            set_material(body, named_materials()[static_cast<std::size_t>(value * 6)]);
            break;
        case 2:
            body.mass = body.mass ? std::nullopt : std::optional{value};
            break;
        case 3:
            body.colour = value < 0.5 ? std::nullopt : std::optional{Vec3{value}};
            break;
        case 4:
            body.label = value < 0.5 ? Label{} : Label{.text = "it's\n\"x\"", .height = value - 0.5};
            break;
        case 5:
            body.sensor = !body.sensor;
            break;
        case 6:
            body.motion = solid && !body.shape.solid && value < 0.5 ? Motion::dynamic : Motion::fixed;
            break;
        case 7:
            body.shape.scale = value;
            break;
        case 8:
            body.shape = !solid ? body.shape : value < 0.5 ? sphere_shape(value) : box_shape(Vec3{value});
            break;
        default:
            body.name = fresh_name();
        }
    }

    Command pick(const Scene& scene) {
        const auto any = [&](const auto& items) { return items[random_.bits() % items.size()]; };
        SceneBody body = any(scene.bodies);
        const int choice = random_.below(13);
        if (choice < 10)
            touched.insert(body.name);
        if (choice < 5) {
            EditBodies command;
            const int kind = random_.below(10);
            const double value = number();
            for (SceneBody other : scene.bodies) {
                if (const std::string name = other.name; choice == 0 ? name[0] == body.name[0] : name == body.name) {
                    touched.insert(name);
                    change(other, kind, value);
                    command.edits.push_back({name, other});
                }
            }
            return command;
        }
        if (choice == 5)
            return SetStates{{{.name = body.name, .position = Vec3{number()}, .axes = {true, false, number() < 0.5}}}};
        if (choice == 6)
            return SetStates{
                {{.name = body.name, .orientation = number() < 0.5 ? Quat{1, 0, 0, 0} : random_.orientation()}}};
        if (choice == 7)
            return RemoveBodies{{body.name}};
        if (choice == 8) {
            Track track = scene.tracks.empty() || number() < 0.5 ? Track{fresh_name(), body.name, {{.scale = 1}}}
                                                                 : any(scene.tracks);
            touched.insert(track.body);
            track.keys.push_back({.time = track.keys.back().time + 1, .position = Vec3{number()}});
            track.keys.erase(track.keys.begin(), track.keys.begin() + random_.below(2));
            return SetTrack{track};
        }
        if (choice == 9) {
            body.name = fresh_name();
            return AddBodies{{body}, {{.name = fresh_name(), .kind = JointKind::rope, .a = body.name}}};
        }
        if (choice == 10 || scene.joints.empty()) {
            touched.insert("world");
            SceneWorld world = scene.world;
            world.physics.gravity.y = -number();
            world.bounds = world.bounds ? std::nullopt : std::optional{Aabb{Vec3{-9}, Vec3{9}}};
            return SetWorld{world};
        }
        touched.insert("joint");
        SceneJoint joint = any(scene.joints);
        if (choice == 11)
            return RemoveJoint{joint.name};
        joint.anchor_a.x += random_.below(2);
        if (has_axis(joint.kind))
            joint.upper = number() < 0.5 ? infinity : 1000;
        return SetJoint{joint};
    }

    Random& random_;
};

/// Saves the scene over `file`, and checks that this was done in place and reads back.
void save_and_check(SceneFile& file, const Scene& scene) {
    file = revised(file, scene, file.path);
    INFO(file.bytes);
    REQUIRE_EQ(file.bytes.find("could not be changed in place"), std::string::npos);
    REQUIRE(parse_scene(file.bytes, file.path) == scene);
}

} // namespace

TEST_CASE("revising: an edit changes its own value and no other byte") {
    const std::string text = lesson();
    CHECK_EQ(saved_after(text, [](Play& play) { play.run(5); }), text);
    CHECK_EQ(
        saved_after(text, [](Play& play) { edit_bodies(play, "ball", [](auto& b) {
                                               b.colour = Vec3{0, 1, 0};
                                           }); }),
        replaced(text, "'#FF0000'", "'#00ff00'"));
    CHECK_EQ(saved_after(text,
                         [](Play& play) {
                             play.apply(SetStates{{{"lift", Vec3{1, 0, 0}}}});
                         }),
             replaced(text, "[1, 1, 1]\n", "[1, 1, 1]\nposition = [1, 0, 0]\n"));
    CHECK_EQ(
        saved_after(text,
                    [](Play& play) {
                        play.apply(SetStates{{{"ball", Vec3{1, 3, 0}}}});
                    }),
        replaced(replaced(replaced(text, "[0, 3.0, 0e0]", "[1, 3.0, 0e0]"), "[[0, 4, 0]]", "[[1, 4, 0], [0, 4, 0]]"),
                 "['brick2', 'ball']\n", "['brick2', 'ball']\nanchors = [[3, 0.1, 0], [4, 0.1, 0]]\n"));
    CHECK_EQ(saved_after(text,
                         [](Play& play) {
                             SceneJoint joint = play.setup().joints[0];
                             joint.upper = 20;
                             play.apply(SetJoint{joint});
                         }),
             replaced(text, "upper = 10", "upper = 20"));
}

TEST_CASE("revising: a generator stays, whatever is done to its copies") {
    const std::string text = lesson();
    CHECK_EQ(saved_after(text, [](Play& play) { edit_bodies(play, "brick", [](auto& b) { b.mass = 2; }); }),
             replaced(text, "# a wall\n", "# a wall\nmass = 2\n"));
    const std::string once = saved_after(text, [](Play& play) {
        edit_bodies(play, "brick5", [](auto& b) { b.mass = 2; });
        play.apply(RemoveBodies{{"brick6"}});
    });
    CHECK_EQ(once,
             replaced(text, "] }  # a wall\n", "], omit = [6] }  # a wall\n\n[[body.copy]]\nnumber = 5\nmass = 2\n"));
    CHECK_EQ(saved_after(once, [](Play& play) { play.apply(RemoveBodies{{"brick5"}}); }),
             replaced(text, "] }  # a wall", "], omit = [5, 6] }  # a wall"));
    const std::string renumbered = saved_after(text, [](Play& play) { play.apply(RemoveBodies{{"sphere1"}}); });
    CHECK_SAYS(renumbered, "random_rotation = true\nfirst = 3\n");
    CHECK_EQ(renumbered.find("copy"), std::string::npos);
}

TEST_CASE("revising: random edits read back, and leave every other passage as it was") {
    Random random{16};
    for (int trial = 0; trial < 300; ++trial) {
        const auto with_line_ends = [&](std::string text) {
            for (std::size_t at = 0; trial % 3 == 0 && (at = text.find('\n', at)) != std::string::npos; at += 2)
                text.insert(at, "\r");
            return text;
        };
        OpenedScene opened = open_scene_bytes(with_line_ends(lesson()), "lesson.toml");
        Recording& recording = opened.recording;
        SceneFile& file = opened.file;
        Meddler meddler{random};
        for (int save = 0; save < 3; ++save) {
            for (int edits = 1 + random.below(4); edits > 0; --edits)
                recording.scene = meddler.edit(std::move(recording.scene));
            save_and_check(file, recording.scene);
            std::size_t place = 0;
            for (const Passage& passage : by_hand) {
                const auto concerns = [&](const std::string& name) {
                    return std::ranges::any_of(passage.bodies,
                                               [&](const std::string& body) { return name.starts_with(body); });
                };
                if (std::ranges::any_of(meddler.touched, concerns))
                    continue;
                INFO(passage.text, " is missing from ", file.bytes);
                place = file.bytes.find(with_line_ends(passage.text.substr(passage.text[0] == '\n' ? 1 : 0)), place);
                REQUIRE_NE(place, std::string::npos);
            }
        }
    }
}

TEST_CASE("revising: random edits of the presets and of a version 1 file are made in place") {
    Random random{17};
    std::vector<std::string> names{source_path("tests/fixtures/version1/scene.toml")};
    for (const Preset& preset : presets())
        if (preset.text.find("formula") == std::string_view::npos && preset.name != "pile")
            names.push_back(preset.name);
    for (const std::string& name : names) {
        INFO(name);
        auto [recording, file] = open_scene_file(name);
        CHECK_EQ(revised(file, recording.scene, file.path).bytes, file.bytes);
        Meddler meddler{random};
        for (int save = 0; save < 4; ++save) {
            for (int edits = 0; edits < 5; ++edits)
                recording.scene = meddler.edit(std::move(recording.scene));
            save_and_check(file, recording.scene);
        }
    }
}

TEST_CASE("revising: random edits of a scene in inline tables and dotted keys are made in place") {
    const std::string text = R"(world.gravity=[0,-1,0]
script = {source = 'x = "}"'}
body = [ {shape='sphere',radius=1}, # one
  {shape='sphere',radius=1,label.text='a'}, {name='g',shape='box',size=[1,1,1],grid={count=[2,2,1]},copy=[{number=2,rotation=[0,370,0]}]}
  ,{ "name" = 'm', 'shape' = 'sphere', radius = 2, mass = 1 }
]
joint=[{kind='slider',bodies=['m','g1'],limits=[0,1]},{kind='rod',bodies=['g2','sphere2'],local_anchors=[[0,0,0],[0,0,1]]},]
[[track]]
body='g3'
  [[track.keys]]
  time=0
  scale=1
[camera]
follow='m' # no line end)";
    Random random{18};
    for (int trial = 0; trial < 200; ++trial) {
        auto [recording, file] = open_scene_bytes(text, "");
        Meddler meddler{random};
        for (int edits = 0; edits < 12; ++edits) {
            recording.scene = meddler.edit(std::move(recording.scene));
            if (edits % 4 == 3)
                save_and_check(file, recording.scene);
        }
    }
}

TEST_CASE("revising: paths stay as they are written, and follow the scene to another folder") {
    const TemporaryFolder folder;
    const std::string mesh = folder.write("store/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("scene/rules.lua", "x = 1");
    std::filesystem::create_directory_symlink(folder.path("store"), folder.path("scene/link"));
    const auto body = [](const std::string& file) {
        return "[[body]]\nshape = 'mesh'\nmotion = 'static'\nfile = '" + file + "'\n";
    };
    const std::string text = body("link\\a.obj") + body(mesh) + "[script]\nfile = './rules.lua'\n";
    auto [recording, file] = open_scene_file(folder.write("scene/a.toml", text));
    CHECK_EQ(revised(file, recording.scene, folder.path("b.toml")).bytes,
             body("scene/link/a.obj") + body(mesh) + "[script]\nfile = 'scene/rules.lua'\n");

    std::filesystem::remove(folder.path("scene/rules.lua"));
    recording.scene.presentation.title = "New";
    CHECK_EQ(revised(file, recording.scene, file.path).bytes, "title = \"New\"\n" + text);
}

TEST_CASE("revising: a recording that is saved as a scene loses its inputs") {
    const std::string start = ball("a", "[0, 0, 0]", "# kept");
    const OpenedScene opened = open_scene_bytes(start + "[recording]\nticks = 5\n", "");
    CHECK_EQ(revised(opened.file, opened.recording.scene, "").bytes, start);
}

TEST_CASE("scene file: changes to a generator's copies are checked") {
    const auto refused = [](const std::string& more) {
        return refusal([&] { parse_scene(ball("b", "[0, 0, 0]", more), "s"); });
    };
    const std::string stack = "stack = { count = 3, omit = [1] }\n[[body.copy]]\n";
    CHECK_SAYS(refused(stack + "number = 4"), "s:8:10: number: expected a whole number from 1 to 3");
    CHECK_SAYS(refused(stack + "number = 1"), "that copy is omitted");
    CHECK_SAYS(refused(stack + "number = 2\n[[body.copy]]\nnumber = 2"), "an earlier [[body.copy]] has it too");
    CHECK_SAYS(refused(stack + "number = 2\nname = 'b3'"), "is also named 'b3'");
    CHECK_SAYS(refused("[[body.copy]]\nnumber = 1"), "it goes with a grid, a stack or a burst");
}
