#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"
#include "tests/fuzz/targets.h"
#include "tests/support/source_path.h"

#include <doctest/doctest.h>

namespace carom {
namespace {

// A seed that is refused would leave the fuzzer at the parser's door.
TEST_CASE("The fuzzers' seeds are accepted") {
    using Target = std::pair<std::string, bool (*)(std::string_view)>;
    for (const Target& target :
         {Target{"stl", fuzz_stl}, Target{"obj", fuzz_obj}, Target{"ply", fuzz_ply}, Target{"xyz", fuzz_xyz},
          Target{"3mf", fuzz_3mf}, Target{"gltf", fuzz_gltf}, Target{"step", fuzz_step},
          Target{"formula", fuzz_formula}, Target{"scene", fuzz_scene}, Target{"recording", fuzz_recording},
          Target{"slicer", fuzz_slicer}, Target{"reading", fuzz_reading}, Target{"revision", fuzz_revision},
          Target{"setting", fuzz_setting}, Target{"assembly", fuzz_assembly}, Target{"fit", fuzz_fit},
          Target{"text", fuzz_text}}) {
        const std::vector<std::string> seeds = list_folder(source_path("tests/fuzz/seeds/" + target.first));
        CHECK(!seeds.empty());
        for (const std::string& seed : seeds)
            CHECK_MESSAGE(target.second(read_file(seed, mebibyte)), seed);
    }
}

} // namespace
} // namespace carom
