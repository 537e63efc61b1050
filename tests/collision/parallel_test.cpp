#include "collision/base/crew.h"
#include "collision/base/parallel.h"
#include "collision/base/relay.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

using namespace carom;
using namespace std::chrono_literals;

namespace {

/// As parallel_for, with the loop as a piece of work for the crew.
void loop_with(Crew& crew, std::size_t count, const std::function<void(std::size_t)>& task) {
    crew.run([&] { parallel_for(count, task); });
}

/// Returns false if `done()` never came true.
bool await(const std::function<bool()>& done) {
    const auto never = std::chrono::steady_clock::now() + 30s;
    while (!done() && std::chrono::steady_clock::now() < never)
        std::this_thread::yield();
    return done();
}

} // namespace

TEST_CASE("a crew runs every task of every loop once, nested ones too") {
    Crew crew(0);
    std::vector<int> calls(200);
    for (std::size_t count = 0; count <= calls.size(); ++count)
        for (int round = 0; round < 50; ++round)
            loop_with(crew, count, [&](std::size_t k) { ++calls[k]; });
    loop_with(crew, 10, [&](std::size_t row) { parallel_for(20, [&](std::size_t k) { ++calls[20 * row + k]; }); });
    for (std::size_t k = 0; k < calls.size(); ++k)
        CHECK(calls[k] == 1 + 50 * (calls.size() - k));
}

TEST_CASE("a crew passes on a task's exception, and goes on working") {
    Crew crew(0);
    const auto failing = [](std::size_t k) {
        if (k == 90)
            throw std::runtime_error("failed");
    };
    CHECK_THROWS_WITH(loop_with(crew, 100, failing), "failed");
    std::vector<int> calls(100);
    loop_with(crew, calls.size(), [&](std::size_t k) { ++calls[k]; });
    CHECK(std::ranges::count(calls, 1) == 100);
}

TEST_CASE("a loop within a crew's task is done when it returns, however uneven the tasks are") {
    Crew crew(0);
    std::vector<int> sums(3), values(sums.size() * 500);
    for (int round = 1; round <= 2000; ++round)
        loop_with(crew, sums.size(), [&](std::size_t row) {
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
    Crew crew(0);
    std::vector<int> finished(2);
    const auto task = [&](std::size_t row) {
        parallel_for(row == 0 ? 5000 : 2, [](std::size_t k) {
            if (k == 4999)
                throw std::runtime_error("failed");
        });
        ++finished[row];
    };
    CHECK_THROWS_WITH(loop_with(crew, 2, task), "failed");
    CHECK(finished[0] == 0);
}

TEST_CASE("a helper comes to every loop of a crew, also when it was just leaving" * doctest::skip(thread_count() < 2)) {
    Crew crew(2);
    std::atomic<bool> met = true;
    for (int round = 0; round < 3000 && met; ++round) {
        std::atomic<int> present = 0;
        loop_with(crew, 2, [&](std::size_t) {
            ++present;
            if (!await([&] { return present == 2; }))
                met = false;
        });
        // Pauses on both sides of the helper's patience.
        const auto next = std::chrono::steady_clock::now() + 90us + round * 10ns;
        await([&] { return std::chrono::steady_clock::now() > next; });
    }
    CHECK(met);
}

TEST_CASE("a crew does its work and ends while all other threads are busy elsewhere") {
    const int threads = thread_count();
    std::atomic<int> busy = 0;
    std::atomic<bool> released = false, gave_up = false;
    const std::jthread elsewhere([&] {
        parallel_for(threads, [&](std::size_t) {
            ++busy;
            if (!await([&] { return released.load(); }))
                gave_up = true;
        });
    });
    CHECK(await([&] { return busy == threads; }));
    std::vector<int> calls(100);
    {
        Crew crew(0);
        loop_with(crew, calls.size(), [&](std::size_t k) { ++calls[k]; });
    }
    CHECK_FALSE(gave_up);
    released = true;
    CHECK(std::ranges::count(calls, 1) == 100);
}

TEST_CASE("a relay runs each side's stages in order, and those with the baton in turn") {
    for (const int threads : {1, 2}) {
        Crew crew(threads);
        for (std::size_t round = 0; round < 3000; ++round) {
            const std::size_t stages = round % 12;
            std::array<std::size_t, 2> in_order{};
            std::size_t in_turn = 0;
            crew.run([&] {
                parallel_relay(stages, [&](std::size_t side, std::size_t stage) {
                    in_order[side] += in_order[side] == stage ? 1 : 0;
                    if (stage % 2 == side)
                        in_turn += in_turn == stage ? 1 : 0;
                });
            });
            REQUIRE(in_order == std::array{stages, stages});
            REQUIRE(in_turn == stages);
        }
    }
}

TEST_CASE("a relay passes on an exception, and its baton goes no farther") {
    for (const int threads : {1, 2}) {
        Crew crew(threads);
        for (std::size_t round = 0; round < 400; ++round) {
            const std::size_t failing_side = round % 2, failing_stage = round / 2 % 8;
            std::size_t last_turn = 0;
            const auto task = [&](std::size_t side, std::size_t stage) {
                if (side == failing_side && stage == failing_stage)
                    throw std::runtime_error("failed");
                if (stage % 2 == side)
                    last_turn = stage;
            };
            CHECK_THROWS_WITH(crew.run([&] { parallel_relay(20, task); }), "failed");
            // The other side may have the baton at that very stage.
            CHECK(last_turn <= failing_stage);
        }
    }
}
