#include "scenes/parts/formats/stl.h"
#include "tests/support/program.h"
#include "tests/support/puzzles.h"

#include <doctest/doctest.h>

using namespace carom;

TEST_CASE("carom assembly gives the legs of a path, or says why there is none") {
    const TemporaryFolder folder;
    folder.write("a socket.stl", to_stl(puzzles::bayonet(9)[0]));
    folder.write("plug.stl", to_stl(puzzles::bayonet(9)[1]));
    const auto prints = [&](std::vector<std::string> flags, std::string_view piece) {
        flags.insert(flags.begin(), {"assembly", folder.path(), "--tolerance", "0.1", "--base", "a socket"});
        const ProgramResult result = run_carom(flags);
        return (result.out + result.err).find(piece) != std::string::npos;
    };
    CHECK(prints({}, "Slide plug 2 along -z. Turn plug 45 degrees about +z"));
    CHECK(prints({"--format", "json"}, "\"direction\":[0,0,1],\"path\":[\n{\"parts\":[1],\"shift\":[0,0,-2"));
    CHECK(prints({"--format", "json", "--search-effort", "0"}, "\"stuck_reasons\":[\"not_searched\"]"));
    CHECK(prints({"--search-effort", "-1"}, "--search-effort must be from 0 to 1000"));
}
