#include "scenes/format/presets.h"
#include "tests/scenes/play.h"

#include <algorithm>
#include <map>

using namespace carom;

namespace {

constexpr double g = 9.81;

/// One reading of a lesson at its opening values, worked out apart from the lesson's own formulas.
struct Answer {
    const char* measure;
    double value;
    double seconds = 3; ///< By which all its measures have been taken, at any setting.
};

const std::map<std::string, Answer>& answers() {
    const double air = g * (1 - 1.2 * 4 / 3 * pi * 1e-3 / 0.05), terminal = std::sqrt(0.1 * air / (0.564 * pi * 0.01));
    static const std::map<std::string, Answer> all{
        {"projectile", {"range", 64 / g}},
        {"monkey_and_hunter", {"time_of_the_hit", (std::sqrt(52.0) - 0.3) / 11, 1}},
        {"terminal_speed", {"speed", terminal * std::tanh(3 * air / terminal)}},
        {"circular_motion", {"tension", 4 / 1.5, 10}},
        {"incline", {"acceleration", g * (0.5 - 0.3 * std::sqrt(0.75)), 1}},
        {"static_friction", {"pull_at_the_slip", 0.6 * 2 * g, 7}},
        {"atwood", {"acceleration", g * 0.2 / 2.2}},
        {"block_and_tackle", {"load's_acceleration", g * (3 * 2 - 5) / (9 * 2 + 5)}},
        {"colliding_carts", {"red_afterwards", -1.0 / 3}},
        {"bouncing_ball", {"first_rebound", 0.64 * 3}},
        {"rolling", {"disc's_acceleration", g * std::sin(8 * pi / 180) / 1.5, 2}},
        {"gears", {"first_spin", 0.3 / (0.09 + 1.28 * 0.375 * 0.375)}},
        {"pendulum", {"period", 2 * pi * std::sqrt(1.5 / g) * 1.0174088, 6}},
        {"spring", {"period", 2 * pi / 5, 4}},
        {"resonance", {"amplitude", 3 / (0.8 * 2 * pi), 45}},
        {"swinging_bar", {"period", 2 * pi * std::sqrt((4.01 / 12 + 0.81) / (0.9 * g)) * 1.0019072, 8}},
        {"buoyancy", {"draught_in_balance", 0.24}},
        {"orbit", {"period", pi * std::pow(1 / (2 - 2.3 * 2.3 / 4), 1.5), 8}},
        {"charge_in_a_magnetic_field", {"radius", 1, 5}},
        {"charge_in_an_electric_field", {"deflection", 0.2 * 1.6 * 1.6}}};
    return all;
}

/// The window shows four figures.
void check_agreement(double measured, double expected) {
    CHECK_LE(std::abs(measured - expected), 2e-4 * std::abs(expected) + 1e-5);
}

std::shared_ptr<const Frame> run_lesson(const Scene& scene, double seconds) {
    Simulation simulation{scene, {.threads = 1, .history_budget = 0}};
    while (simulation.time() < seconds - 1e-9)
        simulation.tick();
    const auto frame = simulation.frame();
    for (std::size_t k = 0; k < scene.measures.size(); ++k) {
        CAPTURE(scene.measures[k].name);
        if (!scene.measures[k].theory.empty())
            check_agreement(frame->measures[k].value, frame->measures[k].theory);
    }
    return frame;
}

} // namespace

TEST_CASE("lessons: each has a question, sliders and a plot, and measures what its closed form says") {
    std::size_t count = 0;
    for (const Preset& preset : presets()) {
        if (preset.topic.empty())
            continue;
        CAPTURE(preset.name);
        ++count;
        const Scene scene = load_scene(preset.name);
        const Answer& answer = answers().at(preset.name);
        CHECK(scene.presentation.handout.question.find('?') != std::string::npos);
        CHECK(scene.parameters.front().range);
        CHECK_FALSE(scene.presentation.plots.empty());
        const auto index =
            std::ranges::find(scene.measures, answer.measure, &SceneMeasure::name) - scene.measures.begin();
        check_agreement(run_lesson(scene, answer.seconds)->measures.at(static_cast<std::size_t>(index)).value,
                        answer.value);
    }
    CHECK_EQ(count, 20);
}

TEST_CASE("lessons: measurement and theory agree at both ends of every slider") {
    for (const auto& lesson : answers()) {
        CAPTURE(lesson.first);
        const Scene scene = load_scene(lesson.first);
        for (std::size_t k = 0; k < scene.parameters.size() && scene.parameters[k].range; ++k) {
            for (const double value : {scene.parameters[k].range->first, scene.parameters[k].range->second}) {
                std::vector<SceneParameter> parameters = scene.parameters;
                parameters[k].value = value;
                CAPTURE(parameters[k].name);
                CAPTURE(value);
                run_lesson(with_parameters(scene, parameters), lesson.second.seconds);
            }
        }
    }
}
