// Prints the errors of Carom and Bullet against closed forms, both at a step of 1/60 s, as a Markdown table.

#include "tests/bullet/bullet_world.h"
#include "tests/support/machines.h"

#include <fmt/core.h>

using namespace carom;
using namespace carom::test;

namespace {

using States = std::vector<BodyState>;

struct Case {
    const char* name;
    const char* unit;
    std::vector<BodyDef> bodies;
    Vec3 gravity;
    double seconds;
    std::function<double(const States&)> error;
    std::vector<Pin> pins;
};

constexpr Vec3 down{0, -g, 0}, none{0, 0, 0};

template <class Make>
std::vector<BodyDef> several(std::vector<BodyDef> bodies, int count, const Make& make) {
    for (int k = 0; k < count; ++k)
        bodies.push_back(make(k));
    return bodies;
}

template <class Term>
double sum(const States& states, const Term& term) {
    double total = 0;
    for (std::size_t k = 0; k < states.size(); ++k)
        total += term(k, states[k]);
    return total;
}

std::vector<Case> impact_cases() {
    Random random;
    return {
        {"Thrown ball, position after 3 s",
         "m",
         {ball(0.1, none).moving({3, 12, 0})},
         down,
         3,
         [](const States& s) {
             return length(s[0].position - Vec3{9, 36 - 4.5 * g, 0});
         }},
        {"Elastic ball, energy after 60 s",
         "share",
         {ground().bouncy(1), ball(0.1, {0, 5.1, 0}).bouncy(1)},
         down,
         60,
         [](const States& s) {
             return std::abs((s[1].position.y - 0.1 + length_squared(s[1].velocity) / (2 * g)) / 5 - 1);
         }},
        {"Cradle, two in at 2 m/s: summed velocity error", "m/s",
         several({}, 7,
                 [](int k) {
                     return ball(0.125, {0.25 * k - (k < 2 ? 1 : 0), 0, 0}).bouncy(1).moving({k < 2 ? 2 : 0, 0, 0});
                 }),
         none, 2,
         [](const States& s) {
             return sum(s, [](std::size_t k, const BodyState& b) { return std::abs(b.velocity.x - (k >= 5 ? 2 : 0)); });
         }},
        {"Ball clips a box's edge at 20 m/s, velocity",
         "m/s",
         {block(Vec3{1}, none).fixed().bouncy(1), ball(0.1, {-3, 0.56, 0}).bouncy(1).moving({20, 0, 0})},
         none,
         1,
         [](const States& s) {
             return length(s[1].velocity - Vec3{-5.6, 19.2, 0});
         }},
        {"100 shots to 1 km/s at a 1 cm plate, not returned", "shots",
         several({block({0.01, 1, 400}, none).fixed().bouncy(1)}, 100,
                 [](int k) {
                     return ball(0.01, {-1.3, 0, k}).bouncy(1).moving({10 * (k + 1), 0, 0});
                 }),
         none, 0.5,
         [](const States& s) {
             return sum(s, [](std::size_t k, const BodyState& b) { return k > 0 && b.velocity.x >= 0 ? 1 : 0; });
         }},
        {"Gas of 1,000, energy after 5 s", "share",
         several(
             room(1, 0.02, 1), 1000,
             [&](int k) {
                 const int row = k / 10 % 10, layer = k / 100;
                 return ball(0.04, 0.18 * Vec3{k % 10, row, layer} - 0.81).bouncy(1).moving(5.0 * random.direction());
             }),
         none, 5,
         [](const States& s) {
             return std::abs(
                 sum(s, [](std::size_t, const BodyState& b) { return length_squared(b.velocity); }) / 25000 - 1);
         }},
    };
}

std::vector<Case> resting_cases() {
    const double slope = 0.4, slide = 2 * g * (std::sin(slope) - 0.2 * std::cos(slope));
    return {
        {"Box about its middle axis, energy after 60 s",
         "share",
         {block({1, 2, 3}, none).spinning({0.05, 5, 0.05})},
         none,
         60,
         [](const States& s) {
             const Vec3 spin = conjugate(s[0].orientation) * s[0].spin;
             return std::abs(dot(spin * spin, Vec3{13, 10, 5}) / 250.045 - 1);
         }},
        {"Ball from sliding at 4 m/s to rolling, velocity",
         "m/s",
         {ground().rough(0.3), ball(0.1, {0, 0.1, 0}).rough(0.3).moving({4, 0, 0})},
         down,
         3,
         [](const States& s) {
             return length(s[1].velocity - Vec3{20.0 / 7, 0, 0});
         }},
        {"Box sliding down a slope, position after 2 s",
         "m",
         {ground().rough(0.2), block({1, 0.25, 1}, {0, 0.125, 0}).rough(0.2)},
         g * Vec3{std::sin(slope), -std::cos(slope), 0},
         2,
         [=](const States& s) {
             return length(s[1].position - Vec3{slide, 0.125, 0});
         }},
        {"Crooked stack of 20, top box after 30 s", "m",
         several({ground().rough(0.6)}, 20,
                 [](int k) {
                     return block(Vec3{1}, {0.02 * std::sin(19 - k), k + 0.5, 0}).rough(0.6);
                 }),
         down, 30,
         [](const States& s) {
             return length(s[20].position - Vec3{0, 19.5, 0});
         }},
        {"Box on one 1,000 times lighter, position after 10 s",
         "m",
         {ground().rough(0.6), block(Vec3{1}, {0, 0.5, 0}).rough(0.6).weighing(1),
          block(Vec3{1}, {0.1, 1.5, 0}).rough(0.6).weighing(1000)},
         down,
         10,
         [](const States& s) {
             return length(s[2].position - Vec3{0.1, 1.5, 0});
         }},
    };
}

/// A case whose error is read from a world that has been given the final states.
Case jointed(const char* name, const char* unit, const Linkage& linkage, const Vec3& gravity, double seconds,
             const std::function<double(const Rig& end, double gain)>& error) {
    const auto measure = [=](const States& states) {
        Rig rig(linkage, {.gravity = gravity});
        const double energy = rig.energy();
        for (std::size_t k = 0; k < states.size(); ++k) {
            if (!is_finite(states[k].position + states[k].velocity + states[k].spin))
                return infinity;
            rig.set_state(rig.ids[k], states[k]);
        }
        return error(rig, rig.energy() - energy);
    };
    return {name, unit, linkage.bodies, gravity, seconds, measure, linkage.pins};
}

Case standing(const char* name, const std::vector<BodyDef>& bodies, double seconds) {
    const Vec3 top = bodies.back().state.position;
    return {name, "m", bodies, down, seconds, [=](const States& s) { return length(s.back().position - top); }};
}

std::vector<Case> large_cases() {
    const auto share_of = [](double energy) {
        return [=](const Rig&, double gain) { return std::abs(gain) / energy; };
    };
    return {
        jointed("Elastic door meets its stop, spin", "share", door(1, 0.3), none, 0.6,
                [](const Rig& end, double) { return std::abs(end[0].spin.y / 2 + 1); }),
        jointed("10 kg on twenty links of 10 g, energy after 3 s", "share", heavy_on_light_chain(), down, 3,
                share_of(10.25 * g)),
        jointed("Double four-bar, crank's tip after 10 s", "m", double_four_bar(), down, 10,
                [](const Rig& end, double) {
                    return length(2.0 * end[0].position - Vec3{0.328457, 0.944519, 0});
                }),
        jointed("Bricard's linkage, energy after 10 s", "J", bricard(0), down, 10, share_of(1)),
        jointed("Chain of 300 links, energy of its swing after 5 s", "share",
                chain(300, 0.02 * Vec3{std::sin(0.35), -std::cos(0.35), 0}), down, 5,
                share_of(900 * g * (1 - std::cos(0.35)))),
        jointed("4,000 pendulums, energy after 5 s", "share", pendulums(4000), down, 5, share_of(4000 * g)),
        jointed("Net of 2,500 balls 1 m apart, widest joint after 5 s", "m", net(50), down, 5,
                [](const Rig& end, double) { return widest_joint(end); }),
        standing("Tower of 100 cubes, top one after 20 s", tower(100), 20),
        standing("Tower of 240 planks, top one after 10 s", plank_tower(120, 0.04), 10),
    };
}

} // namespace

int main() {
    fmt::print("| Case | Unit | Carom | Bullet |\n|---|---|---|---|\n");
    for (const std::vector<Case>& cases : {impact_cases(), resting_cases(), large_cases()})
        for (const Case& test : cases) {
            const WorldSettings settings{.gravity = test.gravity, .sleep = false};
            // Bullet gets the better of its results with and without continuous collision.
            double theirs = infinity;
            for (const bool continuous : {false, true}) {
                BulletWorld bullet(test.bodies, settings, continuous);
                for (const Pin& pin : test.pins)
                    bullet.add(pin);
                bullet.run(test.seconds);
                theirs = std::min(theirs, test.error(bullet.states()));
            }
            fmt::print("| {} | {} | {:.2g} | {:.2g} |\n", test.name, test.unit,
                       test.error(Rig(Linkage{test.bodies, test.pins}, settings).run(test.seconds).states()), theirs);
        }
}
