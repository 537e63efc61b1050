// Times the engine on crowded scenes, beside Bullet, and checks the quality of each result.
//
//     loads [--alone] [NAME...]      --alone leaves Bullet out, and --single the second thread

#include "tests/support/loads.h"
#include "tests/bullet/bullet_world.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <tuple>

using namespace carom;
using namespace carom::test;

namespace {

constexpr double duration = 5, steps = 300;
/// Worlds that are compared take turns, so that a machine whose speed wanders treats them alike.
constexpr int turns = 20;

struct Run {
    double step = 0, worst_step = 0; ///< ms.
    std::array<double, 4> phases{};  ///< ms.
    int budget_hits = 0, retries = 0, unresolved = 0;
};

/// Steps for `seconds`, which are a part of the `whole` that `run` averages over.
void add_steps(Run& run, Rig& rig, double seconds, double whole) {
    const double scale = 1000 * rig.settings().step / whole;
    rig.run(seconds, [&] {
        const StepStatistics& s = rig.statistics();
        const std::array times{s.broad_phase_time, s.narrow_phase_time, s.solver_time, s.impact_time};
        for (std::size_t k = 0; k < times.size(); ++k)
            run.phases[k] += times[k] * scale;
        run.step += s.total_time * scale;
        run.worst_step = std::max(run.worst_step, 1000 * s.total_time);
        run.budget_hits += s.event_budget_hit ? 1 : 0;
        run.retries += s.retries;
        run.unresolved += s.unresolved;
    });
}

Run timed(Rig& rig, double seconds = duration) {
    Run run;
    add_steps(run, rig, seconds, seconds);
    return run;
}

std::pair<Run, Run> timed(Rig& first, Rig& second) {
    std::pair<Run, Run> runs;
    for (int turn = 0; turn < turns; ++turn) {
        add_steps(runs.first, first, duration / turns, duration);
        add_steps(runs.second, second, duration / turns, duration);
    }
    return runs;
}

void print(std::string_view name, const Run& run, const std::string& quality) {
    fmt::print(
        "{:<12} {:7.2f} ms a step (broad {:.2f}, narrow {:.2f}, solver {:.2f}, impacts {:.2f}; worst step {:.0f}; "
        "{} over the event budget, {} retries, {} unresolved)\n{:<12} {}\n",
        name, run.step, run.phases[0], run.phases[1], run.phases[2], run.phases[3], run.worst_step, run.budget_hits,
        run.retries, run.unresolved, "", quality);
}

std::string overlap(const Rig& rig) {
    return fmt::format("deepest overlap {:.2f} mm", 1000 * deepest_overlap(rig));
}

std::string contact_depth(const Rig& rig) {
    return fmt::format("deepest overlap {:.2f} mm", 1000 * deepest_contact(rig));
}

Linkage poured_formula(std::string_view formula, double reach) {
    return {poured({make_formula_solid(formula, {Vec3{-reach}, Vec3{reach}})})};
}

std::string opening(const Rig& rig) {
    return fmt::format("widest joint {:.2f} mm", 1000 * widest_joint(rig));
}

struct Workload {
    std::string_view name;
    Linkage (*bodies)();
    std::string (*quality)(const Rig&);
    bool flying = false; ///< No gravity, and continuous collision in Bullet.
};

/// A turn starts with cold caches and, for two threads, a sleeping core. Returns the most turns in which that does not
/// show, for a load with steps of `step` ms.
int unhurried_turns(double step) {
    constexpr double shortest_turn = 100; ///< ms.
    int count = turns;
    while (count > 1 && (turns % count != 0 || step * steps / count < shortest_turn))
        --count;
    return count;
}

/// Milliseconds that the same steps took in each way.
struct ThreadTimes {
    double single = 0, paired = 0;
    double left = 0, right = 0; ///< Two worlds at once.

    void operator+=(const ThreadTimes& more) {
        single += more.single;
        paired += more.paired;
        left += more.left;
        right += more.right;
    }
    double gain() const { return single / paired; }
    double ceiling() const { return single / left + single / right; }
    /// Whether the machine had two whole cores to give. Another's work on one of them can halve its speed.
    bool is_even() const { return std::max({single, left, right}) < 1.15 * std::min({single, left, right}); }
};

/// The gain from a second thread, beside the most that the machine offers: that from stepping two worlds at once.
/// Where cores are shared with others, both change from second to second, so they are summed over several rounds.
void compare_threads(const Linkage& bodies, const WorldSettings& settings, int turn_count) {
    constexpr int least_rounds = 5;
    constexpr double least_time = 20'000; ///< ms, on one thread.
    const auto take_turn = [&](Rig& rig) { return timed(rig, duration / turn_count).step * steps / turn_count; };
    ThreadTimes all, even;
    bool identical = true;
    for (int round = 0; round < least_rounds || all.single < least_time; ++round) {
        Rig one(bodies, settings), two(bodies, settings), first(bodies, settings), second(bodies, settings);
        two.set_threads(2);
        for (int turn = 0; turn < turn_count; ++turn) {
            ThreadTimes times{take_turn(one), take_turn(two)};
            std::jthread beside([&] { times.left = take_turn(first); });
            times.right = take_turn(second);
            beside.join();
            all += times;
            if (times.is_even())
                even += times;
        }
        identical = identical && one.states() == two.states();
    }
    fmt::print("{:<12} two threads: {:.2f} times one, and two worlds at once {:.2f}; results {}\n", "", all.gain(),
               all.ceiling(), identical ? "identical" : "DIFFER");
    if (even.single > 0)
        fmt::print("{:<12} in the {:.0f}% of that time when both cores ran at one speed: {:.2f} and {:.2f}\n", "",
                   100 * even.single / all.single, even.gain(), even.ceiling());
}

/// Returns Carom's run, and Bullet's milliseconds a step.
std::pair<Run, double> timed(Rig& rig, BulletWorld& bullet) {
    Run run;
    std::chrono::duration<double, std::milli> theirs{0};
    for (int turn = 0; turn < turns; ++turn) {
        add_steps(run, rig, duration / turns, duration);
        const auto start = std::chrono::steady_clock::now();
        bullet.run(duration / turns);
        theirs += std::chrono::steady_clock::now() - start;
    }
    return {run, theirs.count() / steps};
}

void compare(const Workload& load, bool with_bullet, bool with_threads) {
    const Linkage bodies = load.bodies();
    const WorldSettings settings{.gravity = {0, load.flying ? 0 : -g, 0}, .sleep = false};
    Rig rig(bodies, settings);
    Run run;
    double theirs = 0;
    if (with_bullet) {
        BulletWorld bullet(bodies.bodies, settings, load.flying);
        for (const Pin& pin : bodies.pins)
            bullet.add(pin);
        std::tie(run, theirs) = timed(rig, bullet);
    } else {
        run = timed(rig);
    }
    print(load.name, run, load.quality(rig));
    if (with_bullet)
        fmt::print("{:<12} Bullet: {:.1f} ms; Carom on one thread is {:.1f} times as fast\n", "", theirs,
                   theirs / run.step);
    if (with_threads)
        compare_threads(bodies, settings, unhurried_turns(run.step));
}

std::size_t heap_in_use() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void scaling() {
    Rig small(binned(25, 16, false), sleepless);
    const std::vector<BodyDef> bodies = binned(79, 16, false);
    auto large = std::make_unique<Rig>(bodies, sleepless);
    const auto [base, run] = timed(small, *large);
    const std::string quality = overlap(*large);
    const std::size_t with_large = heap_in_use();
    large.reset();
    const auto bytes = static_cast<double>(with_large - heap_in_use()) / static_cast<double>(bodies.size());
    print("scaling", run,
          fmt::format("{} balls take {:.1f} times as long as 10000, in {:.0f} bytes each; {}", bodies.size() - 5,
                      run.step / base.step, bytes, quality));
}

void sleeping() {
    Rig rig(binned(25, 16, false));
    const Run awake = timed(rig);
    while (rig.statistics().awake_bodies > 0 && rig.time() < 120)
        rig.step();
    const double settled = rig.time();
    const auto restless = rig.statistics().awake_bodies;
    const Run asleep = timed(rig, 1);
    rig.add_body(ball(0.1, {50, 0, 0}));
    const Run beside = timed(rig, 1);
    print("sleeping", asleep,
          fmt::format("{} awake after {:.1f} s, at {:.2f}% of the first cost; {:.1f}% while another body moves",
                      restless, settled, 100 * asleep.step / awake.step, 100 * beside.step / awake.step));
}

/// What ten times the length costs, where a direct solve should take linear time. Both take turns.
void lengths() {
    const auto compare_lengths = [](std::string_view name, auto make) {
        Rig small(make(100), sleepless), large(make(1000), sleepless);
        const double energy = large.energy();
        const auto [base, run] = timed(small, large);
        print(
            name, run,
            fmt::format("1000 bodies take {:.1f} times as long as 100, and {:.2f} of real time; energy off by {:.1e} J",
                        run.step / base.step, run.step * steps / (1000 * duration), large.energy() - energy));
    };
    compare_lengths("chain", [](int links) { return chain(links, 0.1 * Vec3{std::sin(0.35), -std::cos(0.35), 0}); });
    compare_lengths("tree", [](int links) {
        // A chain with a pendant on every link.
        Linkage tree = chain(links / 2, 0.1 * Vec3{std::sin(0.35), -std::cos(0.35), 0});
        for (int k = 0; k < links / 2; ++k) {
            const Vec3 at = tree.bodies[k].state.position;
            tree.bodies.push_back(ball(0.02, at + Vec3{0, -0.05, 0.1}).weighing(0.1));
            tree.pins.push_back({links / 2 + k, k, at + Vec3{0, 0, 0.1}});
        }
        return tree;
    });
    compare_lengths("tower", [](int height) {
        // It slides, so that it cannot be taken to be still.
        std::vector<BodyDef> bodies = tower(height);
        bodies[0].material.friction = 0;
        for (BodyDef& body : bodies)
            body.state.velocity.x = 0.1;
        return bodies;
    });
}

void alone(std::string_view name, const std::vector<BodyDef>& bodies) {
    Rig rig(bodies, sleepless);
    const Run run = timed(rig);
    print(name, run, overlap(rig));
}

} // namespace

int main(int argc, char** argv) {
    std::vector<std::string_view> names(argv + 1, argv + argc);
    const bool with_bullet = std::erase(names, "--alone") == 0, with_threads = std::erase(names, "--single") == 0;
    const auto chosen = [&](std::string_view name) { return names.empty() || std::ranges::count(names, name) > 0; };
    std::setvbuf(stdout, nullptr, _IOLBF, 0);

    const std::array loads{
        Workload{"pile", [] { return Linkage{binned(25, 16, false)}; }, overlap},
        Workload{"gas", [] { return Linkage{gas()}; },
                 [](const Rig& rig) {
                     const double start = 10000 * 12.5 * rig.mass_properties(rig.ids.back()).mass;
                     return fmt::format("energy off by {:.1e}; {}", std::abs(rig.energy() / start - 1), overlap(rig));
                 },
                 true},
        Workload{
            "pyramid", [] { return Linkage{pyramid(50)}; },
            [](const Rig& rig) {
                return fmt::format("top box moved {:.3f} m", length(rig.states().back().position - Vec3{0, 49.5, 0}));
            }},
        Workload{"mixed", [] { return Linkage{binned(25, 8, true)}; }, overlap},
        Workload{"bricks",
                 [] {
                     return Linkage{poured({std::make_shared<Box>(Vec3{0.36, 0.16, 0.24})})};
                 },
                 contact_depth},
        Workload{"capsules", [] { return poured_formula("capsule(0.1, 0.24)", 0.25); }, contact_depth},
        Workload{"cylinders", [] { return poured_formula("cylinder(0.15, 0.2)", 0.2); }, contact_depth},
        Workload{"rocks", [] { return Linkage{poured(rocks())}; }, contact_depth},
        Workload{"net", [] { return net(50); }, opening},
        Workload{"chains", [] { return chains(10); }, opening}};
    for (const Workload& load : loads)
        if (chosen(load.name))
            compare(load, with_bullet, with_threads);
    if (chosen("bouncy")) {
        alone("bouncy 0.5", binned(25, 16, false, 0.5));
        alone("bouncy 0.9", binned(25, 16, false, 0.9));
    }
    if (chosen("sizes"))
        alone("sizes", mixed_sizes(10000));
    if (chosen("lengths"))
        lengths();
    if (chosen("sleeping"))
        sleeping();
    if (chosen("scaling"))
        scaling();
}
