#include "scenes/parts/formats/stl.h"
#include "tests/support/drives.h"
#include "tests/support/program.h"

#include <doctest/doctest.h>

using namespace carom;

TEST_CASE("carom machine reports, takes corrections, saves them and fails a check at a jam") {
    const TemporaryFolder folder;
    for (const Part& part : test::spur_pair(18, 36, 0.1))
        folder.write("parts/" + (part.name == "wheel" ? "=wheel" : part.name) + ".stl", to_stl(part.mesh));
    const std::string parts = folder.path("parts"), saved = folder.path("saved.toml"),
                      scene = folder.path("scene.toml");

    const ProgramResult free = run_carom({"machine", parts, "--check", "--format", "csv", "--sandbox", scene});
    CHECK(free.status == 0);
    CHECK(free.out.find("'=wheel,plate,hinge,steady,-") != std::string::npos);
    CHECK(run_carom({"simulate", scene, "--duration", "0.05"}).status == 0);

    CHECK(run_carom({"machine", parts, "--fixed", "=wheel", "--check", "--save", saved}).status == 1);
    CHECK(run_carom({"machine", saved}).out.find("Jams at 0.3°: ") != std::string::npos);
    CHECK(run_carom({"machine", saved, "--format", "json"}).out.find(R"("passes":false)") != std::string::npos);

    for (const char* bad : {"pinion,pinion", "pinion,0:0:0", "pinon", "a,b,c"})
        CHECK(run_carom({"machine", parts, "--hinge", bad}).status == 2);
    CHECK(run_carom({"machine", parts, "--input", "plate"}).err.find("fixed to the frame") != std::string::npos);
}

TEST_CASE("carom machine takes the friction, saves it and fails a check at a self-lock") {
    const TemporaryFolder folder;
    const std::string saved = folder.path("saved.toml");
    const ProgramResult locked = run_carom({"machine", "worm_gearbox", "--input", "worm wheel", "--check"});
    CHECK(locked.status == 1);
    CHECK(locked.out.find("worm wheel cannot push worm with friction above 0.0") != std::string::npos);
    CHECK(run_carom({"machine", "worm_gearbox", "--input", "worm wheel", "--travel", "15", "--friction", "0.03",
                     "--check", "--save", saved})
              .status == 0);
    CHECK(run_carom({"machine", saved, "--travel", "15", "--format", "json"}).out.find(R"("friction":0.03)") !=
          std::string::npos);
    for (const char* bad : {"-0.1", "3", "nan"})
        CHECK(run_carom({"machine", "worm_gearbox", "--friction", bad}).status == 2);
}
