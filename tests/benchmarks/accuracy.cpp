// Prints the errors of Carom and Bullet against closed forms, both at a step of 1/60 s, as a Markdown table.

#include "tests/bullet/bullet_world.h"
#include "tests/support/loads.h"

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

} // namespace

int main() {
    fmt::print("| Case | Unit | Carom | Bullet |\n|---|---|---|---|\n");
    for (const std::vector<Case>& cases : {impact_cases(), resting_cases()})
        for (const Case& test : cases) {
            const WorldSettings settings{.gravity = test.gravity, .sleep = false};
            // Bullet gets the better of its results with and without continuous collision.
            double theirs = infinity;
            for (const bool continuous : {false, true}) {
                BulletWorld bullet(test.bodies, settings, continuous);
                bullet.run(test.seconds);
                theirs = std::min(theirs, test.error(bullet.states()));
            }
            fmt::print("| {} | {} | {:.2g} | {:.2g} |\n", test.name, test.unit,
                       test.error(Rig(test.bodies, settings).run(test.seconds).states()), theirs);
        }
}
