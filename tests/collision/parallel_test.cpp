#include "collision/base/crew.h"
#include "collision/base/parallel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

using namespace carom;

TEST_CASE("a crew runs every task of every loop once, nested ones too") {
    const Crew crew;
    std::vector<int> calls(200);
    for (std::size_t count = 0; count <= calls.size(); ++count)
        for (int round = 0; round < 50; ++round)
            parallel_for(count, [&](std::size_t k) { ++calls[k]; });
    parallel_for(10, [&](std::size_t row) { parallel_for(20, [&](std::size_t k) { ++calls[20 * row + k]; }); });
    for (std::size_t k = 0; k < calls.size(); ++k)
        CHECK(calls[k] == 1 + 50 * (calls.size() - k));
}

TEST_CASE("a crew passes on a task's exception, and goes on working") {
    const Crew crew;
    const auto failing = [](std::size_t k) {
        if (k == 90)
            throw std::runtime_error("failed");
    };
    CHECK_THROWS_WITH(parallel_for(100, failing), "failed");
    std::vector<int> calls(100);
    parallel_for(calls.size(), [&](std::size_t k) { ++calls[k]; });
    CHECK(std::ranges::count(calls, 1) == 100);
}
