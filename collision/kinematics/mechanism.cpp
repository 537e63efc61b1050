#include "collision/kinematics/mechanism.h"

#include "collision/base/parallel.h"
#include "collision/kinematics/followers.h"
#include "collision/kinematics/joints.h"
#include "collision/kinematics/springs.h"
#include "collision/kinematics/strain_wave.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::kinematics {
namespace {

Survey survey_of(std::span<const Part> parts, const AssemblyOptions& options, Progress& progress) {
    auto forms = std::make_shared<std::vector<PartForm>>(parts.size());
    parallel_for(parts.size(), [&](std::size_t part) {
        progress.report(0.8 * static_cast<double>(part) / static_cast<double>(parts.size()));
        if (std::ranges::count(options.left_out, static_cast<int>(part)) == 0)
            (*forms)[part] = PartForm{parts[part]};
    });
    std::vector<Belt> belts = find_belts(*forms);
    // To give it a joint, or to make it the base, is to say that it is rigid.
    const auto is_rigid = [&](int part) {
        return part == options.base || std::ranges::any_of(options.joints, [&](const Mate& mate) {
                   return mate.first == part || mate.second == part;
               });
    };
    std::erase_if(belts, [&](const Belt& belt) { return std::ranges::any_of(belt.parts, is_rigid); });
    std::vector<int> springs;
    for (int part = 0; part < std::ssize(parts); ++part)
        if (!is_rigid(part) && is_coil_spring((*forms)[part]))
            (*forms)[springs.emplace_back(part)] = {};
    for (const Belt& belt : belts)
        for (const int part : belt.parts)
            (*forms)[part] = {};
    return {parts, forms, find_pairings(*forms), std::move(belts), std::move(springs)};
}

/// Whether the input goes well beyond its play, and moves something other than itself as one block.
bool does_work(const Mechanism& mechanism, const AssemblyOptions& options, Progress& progress) {
    if (mechanism.joints.empty() || !mechanism.obstacle.empty())
        return false;
    const LinkJoint& input = mechanism.joints[mechanism.input];
    const bool turns = input.kind == MateKind::hinge;
    auto shared = std::make_shared<const Mechanism>(mechanism);
    const Trial trial = run_with_followers(shared, options, turns ? std::optional{2.2 * pi} : std::nullopt, progress);
    if (!trial.output || (trial.jam && (!turns || trial.travel < pi / 9)))
        return false;
    return !turns_as_one(mechanism, trial);
}

/// The hinge of a motor that `find_joints` was given.
int joint_of_motor(const Mechanism& mechanism, const Motor& motor) {
    return std::max(mechanism.link_of[motor.driven[0]], mechanism.link_of[motor.body]) - 1;
}

/// A motor's body must not spin, so a housing that was found to turn about the same axis is made to stand still.
Mechanism with_motors(const Survey& survey, AssemblyOptions options, std::span<const Motor> motors) {
    Mechanism mechanism = find_joints(survey, options, motors).mechanism;
    const std::size_t declared = options.joints.size();
    for (const Motor& motor : motors)
        if (const int link = mechanism.link_of[motor.body]; link > 0 && link < mechanism.link_of[motor.driven[0]])
            if (const LinkJoint& joint = mechanism.joints[link - 1];
                joint.kind == MateKind::hinge && joint.carrier == 0 &&
                coaxial(joint.axis, motor.axis, 0.01 * (*survey.forms)[motor.body].size()))
                options.joints.push_back({motor.body, -1, MateKind::fixed});
    if (options.joints.size() > declared)
        mechanism = find_joints(survey, options, motors).mechanism;
    mechanism.input = joint_of_motor(mechanism, motors[0]);
    for (const Motor& motor : motors)
        mechanism.assumptions.push_back(fmt::format("{} is a motor that was drawn as one solid, and turns {}: if they "
                                                    "are fixed together, the machine cannot run.",
                                                    survey.parts[motor.body].name, survey.parts[motor.driven[0]].name));
    return mechanism;
}

/// A motor looks much like a pillar or a hub, so it is only believed if the machine runs with it and not without.
std::vector<Motor> true_motors(const Survey& survey, const AssemblyOptions& options, const Jointing& plain,
                               Progress& progress) {
    std::vector<Motor> motors;
    const bool input_stuck = options.input && plain.mechanism.link_of[*options.input] == 0;
    if (plain.motors.empty() || (!input_stuck && does_work(plain.mechanism, options, progress)))
        return motors;
    for (const Motor& motor : plain.motors)
        if (const Mechanism driven = with_motors(survey, options, {&motor, 1});
            std::ranges::count(motors, motor.body, &Motor::body) == 0 && driven.input >= 0 &&
            does_work(driven, options, progress))
            motors.push_back(motor);
    return motors;
}

std::string describe(const StrainWave& gear, std::span<const Part> parts) {
    return fmt::format(
        "{} ({} teeth) and {} ({} teeth) are a strain wave gear, which is not run, since its cup must flex. "
        "By its teeth, it reduces by {:.4g}:1, reversed, while the ring is held.",
        parts[gear.cup].name, gear.cup_teeth, parts[gear.ring].name, gear.ring_teeth,
        static_cast<double>(gear.cup_teeth) / (gear.ring_teeth - gear.cup_teeth));
}

} // namespace

Mechanism find_mechanism(std::span<const Part> parts, const AssemblyOptions& options, Progress& progress) {
    progress.begin("Finding the joints");
    const Survey survey = survey_of(parts, options, progress);
    progress.report(0.9);
    const Jointing plain = find_joints(survey, options, {});
    Mechanism mechanism = plain.mechanism;
    if (const std::optional<StrainWave> gear = find_strain_wave(*survey.forms, survey.pairings))
        mechanism.obstacle = describe(*gear, parts);
    if (!mechanism.obstacle.empty())
        return mechanism;
    const std::vector<Motor> motors = true_motors(survey, options, plain, progress);
    if (!motors.empty())
        mechanism = with_motors(survey, options, motors);
    if (!options.input)
        return mechanism;
    const int input = *options.input;
    const auto motor = std::ranges::find(motors, input, &Motor::body);
    const bool bends = std::ranges::count(mechanism.bending, input) > 0;
    mechanism.input = motor != motors.end() ? joint_of_motor(mechanism, *motor) : mechanism.link_of[input] - 1;
    if (mechanism.input < 0 || bends)
        throw Error{fmt::format("'{}' cannot be the input: it is {}", parts[input].name,
                                bends                  ? "a belt, a chain or a spring. Choose a rigid part"
                                : mechanism.input < -1 ? "left out"
                                                       : "fixed to the frame. Give it a hinge or a slider")};
    return mechanism;
}

} // namespace carom::kinematics
