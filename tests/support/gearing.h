#pragma once

#include "collision/base/random.h"
#include "collision/solid/solid.h"
#include "scenes/assembly/machine_elements.h"
#include "scenes/assembly/worm_gearbox.h"
#include "tests/support/bodies.h"

#include <algorithm>

// Concave parts in close contact, for the tests and the benchmarks.
namespace carom::test {

/// From a mesh in millimetres.
inline Body machined(const TriangleMesh& mesh, const Vec3& position = Vec3{0}) {
    return {Solid::from_mesh(mesh)->scaled(1e-3), position};
}

/// Bodies that each turn about a fixed axis, with the angles that they have gone through.
struct Drive : Rig {
    struct Axle {
        Vec3 at, axis;
        double speed = 0;  ///< rad/s, of its motor. Zero makes that a brake.
        double torque = 0; ///< N m.
    };

    std::vector<Axle> axles;
    std::vector<double> angles;

    Drive(const std::vector<BodyDef>& definitions, std::vector<Axle> own)
        : Rig(definitions), axles(std::move(own)), angles(axles.size()) {
        for (std::size_t k = 0; k < axles.size(); ++k) {
            JointDef hinge = joint_at({static_cast<int>(k), -1, axles[k].at, JointKind::hinge, axles[k].axis});
            hinge.motor_speed = axles[k].speed;
            hinge.max_force = axles[k].torque;
            joints.push_back(add_joint(hinge));
        }
    }

    /// None may turn as much as half way round in a step.
    Drive& turn(double seconds) {
        std::vector<BodyState> last = states();
        run(seconds, [&] {
            for (std::size_t k = 0; k < axles.size(); ++k)
                angles[k] +=
                    dot(to_rotation_vector((*this)[k].orientation * conjugate(last[k].orientation)), axles[k].axis);
            last = states();
        });
        return *this;
    }
};

/// Wheels of module 4 in a row along y, the first driven and the last braked. Each has an even number of teeth.
inline Drive gear_train(const std::vector<int>& teeth, double speed, double restitution = 0) {
    std::vector<BodyDef> wheels;
    std::vector<Drive::Axle> axles;
    double y = 0;
    for (std::size_t k = 0; k < teeth.size(); ++k) {
        y += k == 0 ? 0 : 0.002 * (teeth[k - 1] + teeth[k]);
        // A wheel has gaps at its top and bottom, so every other one is turned to have teeth there.
        wheels.push_back(machined(build::extrude(build::gear_outline(teeth[k], 4, 0.1), -10, 10), {0, y, 0})
                             .turned(from_rotation_vector({0, 0, k % 2 == 1 ? pi / teeth[k] : 0}))
                             .rough(0.1)
                             .bouncy(restitution));
        axles.push_back({{0, y, 0}, {0, 0, 1}, k == 0 ? speed : 0, k == 0 ? 5 : (k + 1 == teeth.size() ? 0.2 : 0)});
    }
    return {wheels, axles};
}

/// The worm and the wheel of the gearbox, whose ratio is 30.
inline Drive worm_drive(double speed) {
    const std::vector<Part> parts = make_worm_gearbox();
    const auto part = [&](std::string_view name) {
        return machined(std::ranges::find(parts, name, &Part::name)->mesh).rough(0.1).bouncy(0.3);
    };
    return {{part("worm"), part("worm wheel")}, {{{0, 0.0415, 0}, {1, 0, 0}, speed, 2}, {Vec3{0}, {0, 0, 1}, 0, 0.05}}};
}

inline constexpr double thread_pitch = 0.004;

/// A smooth nut near the top of an upright bolt, which comes second.
inline std::vector<BodyDef> nut_and_bolt() {
    using namespace build;
    const auto ridge = [](double root, double tip, int turns, double z) {
        return moved(thread_ridge({root, tip, 3.8, 0.2, 1e3 * thread_pitch, turns, 48}), {0, 0, z});
    };
    const Quat upright = from_rotation_vector({-pi / 2, 0, 0});
    return {machined(joined({tube(10.2, 16, 0, 16, 48), ridge(10.2, 8.2, 3, 2)})).turned(upright),
            machined(joined({cylinder(8, -62, 22, 48), ridge(8, 10, 20, -60)})).turned(upright).fixed()};
}

/// The gearbox's parts, the housing first, at the size and height at which they come into the sandbox; and a floor.
inline std::vector<BodyDef> dropped_gearbox(const Quat& tilt) {
    std::vector<BodyDef> bodies;
    for (const Part& part : make_worm_gearbox())
        bodies.push_back({Solid::from_mesh(part.mesh)->scaled(0.009), {{0, 1.2, 0}, tilt}});
    bodies.push_back(ground().rough(0.5));
    return bodies;
}

struct SolidHeap {
    double scale = 1;  ///< The solids are about 0.6 m times this across.
    double drop = 0;   ///< Added to their heights, before scaling.
    bool thin = false; ///< The hollow ones have walls of 12 mm.
    Material material;
};

/// Two dozen different formula solids above a bin, four to a layer. The seed gives their order and their poses.
inline std::vector<BodyDef> solid_heap(std::uint64_t seed, const SolidHeap& heap = {}) {
    static SolidCache cache;
    const std::array formulas{
        heap.thin ? "torus(0.3, 0.015)" : "torus(0.3, 0.07)",
        heap.thin ? "max(shell(sphere(0.3), 0.012), y)" : "max(shell(sphere(0.3), 0.05), y)",
        heap.thin ? "difference(cylinder(0.25, 0.5), cylinder(0.238, 1))"
                  : "difference(cylinder(0.25, 0.5), cylinder(0.19, 1))",
        heap.thin ? "difference(cylinder(0.3, 0.012), cylinder(0.1, 1))"
                  : "difference(cylinder(0.3, 0.12), cylinder(0.1, 1))",
        heap.thin ? "difference(box(0.5, 0.3, 0.4), move(box(0.476, 0.3, 0.376), 0, 0.012, 0))"
                  : "difference(box(0.5, 0.3, 0.4), move(box(0.4, 0.3, 0.3), 0, 0.06, 0))",
        "twist(box(0.25, 0.7, 0.25), 120)",
        "blend(sphere(0.2), move(sphere(0.18), 0.3, 0, 0), 0.1)",
        "difference(box(0.5, 0.5, 0.5), sphere(0.31))",
        "x^6 + y^6 + z^6 - 0.0002",
        "union(cone(0.25, 0.4), cylinder(0.06, 0.7))",
        "offset(box(0.4, 0.1, 0.3), 0.06)",
        "union(union(box(0.6, 0.15, 0.15), box(0.15, 0.6, 0.15)), box(0.15, 0.15, 0.6))",
        "(x / 0.35)^2 + (y / 0.15)^2 + (z / 0.25)^2 - 1",
        "union(cylinder(0.06, 0.5), union(move(sphere(0.15), 0, 0.25, 0), move(sphere(0.15), 0, -0.25, 0)))",
        "difference(box(0.5, 0.4, 0.3), move(box(0.5, 0.4, 0.5), 0.15, 0.15, 0))",
        "difference(sphere(0.3), move(sphere(0.25), 0.2, 0, 0))",
        "sqrt(x^2 + y^2 + z^2) - 0.25 - 0.03 * sin(15 * x) * sin(15 * y) * sin(15 * z)",
        "intersection(cylinder(0.25, 1), box(0.3, 0.4, 1))",
        "union(torus(0.22, 0.06), sphere(0.18))",
        "abs(x) + abs(y) + abs(z) - 0.35",
        "difference(cone(0.3, 0.5), cylinder(0.08, 1))",
        "blend(box(0.5, 0.15, 0.15), cylinder(0.1, 0.5), 0.08)",
        "intersection(sphere(0.35), move(sphere(0.35), 0.3, 0, 0))",
        "twist(union(box(0.4, 0.5, 0.12), box(0.12, 0.5, 0.4)), 60)"};
    Random random{seed};
    std::vector<BodyDef> bodies;
    for (std::size_t k = 0; k < formulas.size(); ++k) {
        const Vec3 place{k % 2, k / 4, k / 2 % 2};
        bodies.push_back(
            {cache.formula(formulas[(7 * k + seed) % formulas.size()], {Vec3{-0.7}, Vec3{0.7}})->scaled(heap.scale),
             {heap.scale * (place + Vec3{0, 0.6 + heap.drop, 0} + random.in_cube(0.05)), random.orientation()},
             Motion::dynamic,
             heap.material});
    }
    bodies.push_back(ground().rough(0.5));
    for (const Vec3& side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}})
        bodies.push_back(wall(-side, heap.scale * (Vec3{0.5, 0, 0.5} + 1.1 * side)).rough(0.5));
    return bodies;
}

/// The deepest overlap of two bodies, as a share of the thinner one's half thickness.
inline double deepest_share(const Rig& rig) {
    double deepest = 0;
    for (const BodyId a : rig.ids)
        for (const BodyId b : rig.ids)
            if (const BodyDef p = rig.body(a), q = rig.body(b);
                a < b && p.shape->bounds(p.state.pose()).overlaps(q.shape->bounds(q.state.pose())))
                deepest = std::max(deepest, -rig.nearest(a, b).value_or(Contact{}).separation /
                                                std::min(p.shape->half_thickness(), q.shape->half_thickness()));
    return deepest;
}

} // namespace carom::test
