#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"
#include "tests/support/program.h"

#include <algorithm>

using namespace carom;

namespace {

ProgramResult simulate(const std::string& scene, std::vector<std::string> options) {
    const TemporaryFolder folder;
    options.insert(options.begin(), {"simulate", folder.write("scene.toml", scene)});
    return run_carom(options);
}

const std::string falling = "[world]\ngravity = [0, -8, 0]\nstep = 0.25\n" + ball("a", "[0, 0, 0]");

} // namespace

TEST_CASE("simulate: frames land on their times, between steps too") {
    const ProgramResult result = simulate(falling, {"--duration", "0.875", "--every", "0.375", "--format", "csv"});
    CHECK_EQ(result.out, "time,name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n"
                         "0,a,0,0,0,1,0,0,0,0,0,0,0,0,0\n"
                         "0.375,a,0,-0.5625,0,1,0,0,0,0,-3,0,0,0,0\n"
                         "0.75,a,0,-2.25,0,1,0,0,0,0,-6,0,0,0,0\n"
                         "0.875,a,0,-3.0625,0,1,0,0,0,0,-7,0,0,0,0\n");
    const std::string tenths = simulate(falling, {"--duration", "0.7", "--every", "0.1", "--format", "csv"}).out;
    CHECK_EQ(std::count(tenths.begin(), tenths.end(), '\n'), 9);
    CHECK_SAYS(tenths, "\n0.3,a,");
}

TEST_CASE("simulate: JSON lists the bodies, each impact once, the risk and the statistics") {
    const std::string scene = weightless + (floor_plane + ball("a", "[0, 0.6, 0]", "velocity = [0, -2, 0]\nmass = 5")) +
                              "[[watch]]\nbody = 'a'\nothers = ['floor']";
    const std::string json =
        simulate(scene, {"--duration", "1", "--every", "0.07", "--events", "--format", "json"}).out;
    CHECK_SAYS(json, "{\"name\":\"a\",\"mass\":5,");
    CHECK_SAYS(json, "\"kind\":\"impact\"");
    CHECK_EQ(json.find("\"kind\":\"impact\""), json.rfind("\"kind\":\"impact\""));
    CHECK_SAYS(json, "\"impact_time\":0.25");
    CHECK_SAYS(json, "\"stats\":{\"steps\":60,");
}

TEST_CASE("simulate: --set changes the scene, and a recording runs to its end") {
    CHECK_SAYS(simulate(falling, {"--duration", "1", "--set", "world.gravity.y=-2", "--format", "csv"}).out,
               "\n1,a,0,-1,0,");
    Play play{falling};
    play.run(2);
    play.apply(SetStates{{{.name = "a", .velocity = Vec3{0}}}});
    play.run(2);
    CHECK_SAYS(simulate(recording_text(play.recording()), {"--format", "csv"}).out, "\n1,a,0,-2,0,");
}

TEST_CASE("simulate: bad options and failing scripts give status 2") {
    for (const std::vector<std::string>& options : std::vector<std::vector<std::string>>{
             {}, {"--duration", "-1"}, {"--duration", "1", "--every", "0"}, {"--duration", "1", "--threads", "-1"}})
        CHECK_EQ(simulate(falling, options).status, 2);
    const ProgramResult result =
        simulate(script("print('hello')\nfunction on_step() error('no') end"), {"--duration", "1"});
    CHECK_EQ(result.status, 2);
    CHECK_SAYS(result.err, "hello\n");
    CHECK_SAYS(result.err, "scene.toml:4: no");
}

TEST_CASE("simulate and render: a script outside the scene's folder must be allowed by name") {
    const TemporaryFolder folder;
    folder.write("private.lua", "x = 1");
    const std::string other = folder.write("other.lua", "");
    const std::string scene = folder.write("shared/scene.toml", "version = 1\nscript = {file = '../private.lua'}");
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"simulate", scene, "--duration", "0"}, {"render", scene, "--size", "8x8", "-o", folder.path("a.png")}}) {
        auto allowing = [words = command](const std::string& file) mutable {
            words.insert(words.end(), {"--allow-script", file});
            return run_carom(words);
        };
        CHECK_EQ(run_carom(command).status, 2);
        CHECK_SAYS(run_carom(command).err, "--allow-script");
        CHECK_EQ(allowing(other).status, 2);
        CHECK_EQ(allowing(folder.path()).status, 2);
        CHECK_EQ(allowing(folder.path("shared/../private.lua")).status, 0);
    }
}

TEST_CASE("simulate: a replay that parts from its recording, or cannot be checked, says so") {
    Play play{falling};
    play.run(3);
    Recording recording = play.recording();
    const ProgramResult same = simulate(recording_text(recording), {"--format", "json"});
    CHECK_EQ(same.err, "");
    CHECK_EQ(same.out.find("replay_parted_at_tick"), std::string::npos);

    const ProgramResult other =
        simulate(recording_text(recording), {"--format", "json", "--set", "world.gravity.y=-2"});
    CHECK_EQ(other.status, 0);
    CHECK_SAYS(other.err, "warning: ");
    CHECK_SAYS(other.out, "\"replay_parted_at_tick\":1");

    recording.checksums.clear();
    CHECK_SAYS(simulate(recording_text(recording), {}).err, "no checksums");
}

TEST_CASE("simulate: measures, forces, joints, accounts and breaks are reported") {
    const std::string scene =
        "[world]\ngravity = [0, -8, 0]\nstep = 0.25\n" + ball("a", "[0, -1, 0]", "mass = 2") +
        "[[joint]]\nname = 'cord'\nkind = 'rod'\nbodies = ['a']\nanchors = [[0, -1, 0], [0, 0, 0]]\n"
        "[[measure]]\nname = '=load'\nvalue = 'a.mass * 8'\ntheory = 16\nunit = 'N'\n"
        "[[measure]]\nname = 'never'\nvalue = 't'\nwhen = 't - 9'\n";
    const std::string json = simulate(scene, {"--duration", "0", "--forces", "--format", "json"}).out;
    CHECK_SAYS(json, R"("measures":{"=load":16,"never":null},"theory":{"=load":16})");
    CHECK_SAYS(json, R"({"kind":"weight","force":[0,-16,0],"point":[0,-1,0])");
    CHECK_SAYS(json, R"({"kind":"joint","from":"cord","force":[)");
    CHECK_SAYS(json, R"({"name":"cord","force":[)");
    CHECK_SAYS(json, R"("gravity":-16,)");
    CHECK_SAYS(json, R"("accounts":{"motors":0,)");
    CHECK_EQ(simulate(scene, {"--duration", "0", "--format", "csv", "--table", "measures"}).out,
             "time,name,value,theory,unit\n0,'=load,16,16,N\n0,never,,,\n");
    CHECK_SAYS(simulate(scene, {"--duration", "0", "--format", "csv", "--forces"}).out,
               "\n0,a,weight,,0,-16,0,0,-1,0,");
    CHECK_SAYS(simulate(scene, {"--duration", "0", "--format", "text"}).out, "=load = 16 N, in theory 16 N");
    CHECK_SAYS(
        simulate(scene, {"--duration", "1", "--events", "--format", "json", "--set", "joint.cord.break_force=15"}).out,
        R"("kind":"break","bodies":["a"],"joint":"cord")");
}

TEST_CASE("render: a run becomes an MP4 or a GIF") {
    const TemporaryFolder folder;
    const auto render = [&](const std::string& name, const std::string& size) {
        return run_carom({"render", "pendulum", "--until", "0.1", "--size", size, "-o", folder.path() + "/" + name});
    };
    render("a.mp4", "32x18");
    render("a.gif", "32x18");
    CHECK_EQ(folder.read("a.mp4").substr(4, 4), "ftyp");
    CHECK_EQ(folder.read("a.gif").substr(0, 6), "GIF89a");
    CHECK_SAYS(render("b.mp4", "33x18").err, "even sides");
}
