#include "app/ui/wrapping.h"

#include <doctest/doctest.h>

using namespace carom;

TEST_CASE("text wraps at spaces, and never within a number") {
    const auto fits = [](std::string_view line) { return line.size() <= 8; };
    CHECK(ui::wrapped_at_spaces("Is g 9.81 or\nnot at all, experimentally?", fits) ==
          "Is g\n9.81 or\nnot at\nall,\nexperimentally?");
}
