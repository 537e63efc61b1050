// Concave parts in close contact: teeth, threads, a whole gearbox and heaps of solids.
// Usage: gears [NAME], for only the scenes with that in their names. The first table is processor time on one thread.

#include "tests/support/gearing.h"

#include <fmt/core.h>

#include <ctime>
#include <functional>

namespace {

using namespace carom;
using namespace carom::test;

/// Calls `step` for so many seconds, and prints its cost.
void time_steps(std::string_view name, double seconds, const std::function<void()>& step) {
    double total = 0, longest = 0;
    int late = 0;
    for (long left = std::lround(60 * seconds); left > 0; --left) {
        const std::clock_t start = std::clock();
        step();
        const double time = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        total += time;
        longest = std::max(longest, time);
        late += time > 0.016 ? 1 : 0;
    }
    fmt::print("{:28} {:8.2f} {:10.1f} {:10}   ", name, total / seconds, 1e3 * longest, late);
}

void time_drive(std::string_view name, Drive drive) {
    // The ratio is taken once the backlash is gone.
    const std::vector<double> before = drive.turn(0.5).angles;
    time_steps(name, 3, [&] { drive.turn(1.0 / 60); });
    fmt::print("ratio {:.3f}\n", (drive.angles.front() - before.front()) / (drive.angles.back() - before.back()));
}

void time_nut(std::string_view name) {
    Rig rig(nut_and_bolt());
    time_steps(name, 1.5, [&] { rig.step(); });
    const MassProperties nut = rig.mass_properties(rig.ids[0]);
    const double lead = thread_pitch / (2 * pi), inertia = std::max({nut.inertia.x, nut.inertia.y, nut.inertia.z});
    fmt::print("{:.0f}% of an ideal nut's way\n",
               -100 * rig[0].position.y * (1 + inertia / (nut.mass * lead * lead)) / (0.5 * g * 1.5 * 1.5));
}

void time_landing(std::string_view name, const std::vector<BodyDef>& bodies) {
    Rig rig(bodies);
    time_steps(name, 3, [&] { rig.step(); });
    fmt::print("deepest overlap {:.1f}% of a half thickness\n", 100 * deepest_share(rig));
}

constexpr int throws = 24;

/// ms on the clock. A run repeats exactly, so each step counts with the quicker of two runs, which leaves out most of
/// what other programs took.
double worst_step(const std::vector<BodyDef>& bodies, int threads) {
    Rig first(bodies), second(bodies);
    first.set_threads(threads);
    second.set_threads(threads);
    std::vector<double> times;
    first.run(2.5, [&] { times.push_back(first.statistics().total_time); });
    double worst = 0;
    auto time = times.begin();
    second.run(2.5, [&] { worst = std::max(worst, std::min(*time++, second.statistics().total_time)); });
    return 1e3 * worst;
}

void time_heaps(std::string_view name, const SolidHeap& heap) {
    fmt::print("{:28}", name);
    for (const int threads : {1, 2}) {
        std::vector<double> worst;
        for (int seed = 1; seed <= throws; ++seed)
            worst.push_back(worst_step(solid_heap(seed, heap), threads));
        std::ranges::sort(worst);
        fmt::print(" {:>18}", fmt::format("{:.1f} to {:.1f}", worst.front(), worst.back()));
    }
    fmt::print("\n");
}

} // namespace

int main(int count, char** arguments) {
    using Name = std::string_view;
    const std::pair<Name, void (*)(Name)> scenes[]{
        {"Gears of 18 and 36 teeth",
         [](Name name) {
             time_drive(name, gear_train({18, 36}, 2.5));
         }},
        {"Gears, a train of five",
         [](Name name) {
             time_drive(name, gear_train({18, 24, 20, 30, 36}, 10, 0.3));
         }},
        {"Worm at 20 rad/s", [](Name name) { time_drive(name, worm_drive(20)); }},
        {"Worm at 150 rad/s", [](Name name) { time_drive(name, worm_drive(150)); }},
        {"Nut on a bolt", time_nut},
        {"Gearbox dropped level", [](Name name) { time_landing(name, dropped_gearbox(Pose{}.orientation)); }},
        {"Gearbox dropped on a corner", [](Name name) {
             time_landing(name, dropped_gearbox(from_rotation_vector({0.3, 0, 0.2})));
         }}};
    fmt::print("{:28} {:>8} {:>10} {:>10}\n", "", "s a second", "worst, ms", "over 16 ms");
    for (const auto& [name, run] : scenes)
        if (count < 2 || name.find(arguments[1]) != Name::npos)
            run(name);

    const std::pair<Name, SolidHeap> heaps[]{{"Heap of 24 solids", {}},
                                             {"Heap with thin walls", {.thin = true}},
                                             {"Heap dropped from 10 m", {.drop = 10}},
                                             {"Heap of rubber", {.material = {0.85, 1, 0.02, 1.15}}},
                                             {"Heap of glass", {.material = {0.9, 0.3, 0.001, 0.7}}},
                                             {"Heap of 12 cm solids", {.scale = 0.2}},
                                             {"Heap of 3 cm solids", {.scale = 0.05}}};
    fmt::print("\n{:28} {:>18} {:>18}\n", fmt::format("Worst step of {} throws, ms", throws), "one thread",
               "two threads");
    for (const auto& [name, heap] : heaps)
        if (count < 2 || name.find(arguments[1]) != Name::npos)
            time_heaps(name, heap);
}
