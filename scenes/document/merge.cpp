#include "scenes/document/merge.h"

namespace carom::inline scenes {
namespace {

template <class Value>
void merge(Value& own, const Value& was, const Value& now) {
    if (now != was)
        own = now;
}

void merge(Vec3& own, const Vec3& was, const Vec3& now) {
    for (int k = 0; k < 3; ++k)
        merge(own[k], was[k], now[k]);
}

template <class Item, class... Members>
void merge_members(Item& own, const Item& was, const Item& now, Members Item::*... members) {
    (merge(own.*members, was.*members, now.*members), ...);
}

template <class Coefficients>
void merge_coefficients(Coefficients& own, const Coefficients& was, const Coefficients& now) {
    merge_members(own, was, now, &Coefficients::restitution, &Coefficients::friction, &Coefficients::rolling_friction,
                  &Coefficients::static_friction);
}

std::vector<Fluid> merged_fluids(std::vector<Fluid> own, const std::vector<Fluid>& was, const std::vector<Fluid>& now) {
    if (own.size() != was.size() || was.size() != now.size())
        return merged(std::move(own), was, now);
    for (std::size_t k = 0; k < own.size(); ++k)
        merge_members(own[k], was[k], now[k], &Fluid::density, &Fluid::level, &Fluid::velocity);
    return own;
}

} // namespace

SceneBody merged(SceneBody own, const SceneBody& was, const SceneBody& now) {
    using B = SceneBody;
    merge_members(own, was, now, &B::name, &B::motion, &B::material_name, &B::density, &B::mass, &B::sensor,
                  &B::stoppable, &B::rumble, &B::colour, &B::opacity, &B::linear_drag, &B::drag_coefficient,
                  &B::charge);
    merge_members(own.shape, was.shape, now.shape, &ShapeSpec::form, &ShapeSpec::radius, &ShapeSpec::size,
                  &ShapeSpec::normal, &ShapeSpec::solid, &ShapeSpec::height, &ShapeSpec::pieces, &ShapeSpec::scale);
    merge_coefficients(own.material, was.material, now.material);
    merge_members(own.label, was.label, now.label, &Label::text, &Label::face, &Label::height, &Label::colour);
    return own;
}

SceneWorld merged(SceneWorld own, const SceneWorld& was, const SceneWorld& now) {
    merge_members(own, was, now, &SceneWorld::time_scale, &SceneWorld::bounds, &SceneWorld::exit, &SceneWorld::seed);
    merge_members(own.physics, was.physics, now.physics, &WorldSettings::gravity, &WorldSettings::step,
                  &WorldSettings::sleep, &WorldSettings::broad_phase, &WorldSettings::flat,
                  &WorldSettings::gravitational_constant, &WorldSettings::electric_field,
                  &WorldSettings::magnetic_field);
    own.physics.fluids = merged_fluids(own.physics.fluids, was.physics.fluids, now.physics.fluids);
    merge_coefficients(own.physics.material, was.physics.material, now.physics.material);
    return own;
}

ScenePair merged(ScenePair own, const ScenePair& was, const ScenePair& now) {
    merge_coefficients(own.material, was.material, now.material);
    return own;
}

SceneJoint merged(SceneJoint own, const SceneJoint& was, const SceneJoint& now) {
    using J = SceneJoint;
    merge_members(own, was, now, &J::kind, &J::a, &J::b, &J::anchor_a, &J::anchor_b, &J::axis, &J::length,
                  &J::stiffness, &J::damping, &J::lower, &J::upper, &J::motor_speed, &J::max_force, &J::collide,
                  &J::restitution, &J::motor_target, &J::axis_stiffness, &J::axis_damping, &J::axis_rest, &J::friction,
                  &J::over, &J::joints, &J::ratio, &J::break_force, &J::break_torque);
    return own;
}

SceneForce merged(SceneForce own, const SceneForce& was, const SceneForce& now) {
    merge_members(own, was, now, &SceneForce::body, &SceneForce::local, &SceneForce::point);
    for (std::size_t k = 0; k < 3; ++k) {
        merge(own.force[k], was.force[k], now.force[k]);
        merge(own.torque[k], was.torque[k], now.torque[k]);
    }
    return own;
}

} // namespace carom::inline scenes
