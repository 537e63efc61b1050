#include "collision/base/crew.h"
#include "collision/base/parallel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <span>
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

TEST_CASE("a loop within a crew's task is done when it returns, however uneven the tasks are") {
    const Crew crew;
    std::vector<int> sums(3), values(sums.size() * 500);
    for (int round = 1; round <= 2000; ++round)
        parallel_for(sums.size(), [&](std::size_t row) {
            const std::span own{&values[500 * row], row == round % sums.size() ? 500U : 2U};
            parallel_for(own.size() / 2, [&](std::size_t k) {
                parallel_for(k % 100 == 0 ? 2 : 0, [&](std::size_t half) { own[2 * k + half] = -1; });
                own[2 * k] = own[2 * k + 1] = round;
            });
            sums[row] += std::ranges::count(own, round) == std::ssize(own) ? 1 : 0;
        });
    CHECK(sums == std::vector{2000, 2000, 2000});
}

TEST_CASE("a failure in a loop within a crew's task stops that task") {
    const Crew crew;
    std::vector<int> finished(2);
    const auto task = [&](std::size_t row) {
        parallel_for(row == 0 ? 5000 : 2, [](std::size_t k) {
            if (k == 4999)
                throw std::runtime_error("failed");
        });
        ++finished[row];
    };
    CHECK_THROWS_WITH(parallel_for(2, task), "failed");
    CHECK(finished[0] == 0);
}
