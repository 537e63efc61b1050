#pragma once

#include <carom/world.h>

#include <concepts>
#include <vector>

// Bodies for tests and benchmarks, in a line each.
namespace carom::test {

inline constexpr double g = 9.81;

/// A body definition with chained setters. It is smooth and does not bounce unless told to.
struct Body : BodyDef {
    Body(ShapePtr form, const Vec3& position) : BodyDef{std::move(form), {position}, Motion::dynamic, {0, 0, 0}} {}

    Body& moving(const Vec3& velocity) { return state.velocity = velocity, *this; }
    Body& spinning(const Vec3& spin) { return state.spin = spin, *this; }
    Body& turned(const Quat& orientation) { return state.orientation = orientation, *this; }
    Body& bouncy(double restitution) { return material.restitution = restitution, *this; }
    Body& rough(double friction) { return material.friction = friction, *this; }
    Body& rolling(double friction) { return material.rolling_friction = friction, *this; }
    Body& weighing(double kilograms) { return mass = kilograms, *this; }
    Body& sticking(double friction) { return material.static_friction = friction, *this; }
    Body& dense(double kilograms_per_cubic_metre) { return density = kilograms_per_cubic_metre, *this; }
    Body& dragged(double coefficient) { return drag_coefficient = coefficient, *this; }
    Body& damped(double drag) { return linear_drag = drag, *this; }
    Body& charged(double coulombs) { return charge = coulombs, *this; }
    Body& fixed() { return motion = Motion::fixed, *this; }
    Body& kinematic() { return motion = Motion::kinematic, *this; }
};

inline Body ball(double radius, const Vec3& position) {
    return {std::make_shared<Sphere>(radius), position};
}

inline Body block(const Vec3& size, const Vec3& position) {
    return {std::make_shared<Box>(size), position};
}

inline Body wall(const Vec3& normal, const Vec3& position) {
    return Body{std::make_shared<Plane>(normal), position}.fixed();
}

inline Body ground() {
    return wall({0, 1, 0}, Vec3{0});
}

/// Six static slabs around the cube from -half to half.
inline std::vector<BodyDef> room(double half, double thickness, double restitution) {
    std::vector<BodyDef> walls;
    for (int k = 0; k < 6; ++k) {
        Vec3 size{2 * (half + thickness)}, position{0};
        size[k / 2] = thickness;
        position[k / 2] = (k % 2 == 0 ? -1 : 1) * (half + thickness / 2);
        walls.push_back(block(size, position).fixed().bouncy(restitution));
    }
    return walls;
}

/// Its inside is `width` square and `height` high, from the origin up.
inline ShapePtr open_box(double width, double height, double thickness = 0.1) {
    const double outer = width + 2 * thickness, middle = 0.5 * (width + thickness);
    std::vector<Compound::Piece> pieces{
        {std::make_shared<Box>(Vec3{outer, thickness, outer}), {{0, -0.5 * thickness, 0}}}};
    for (const double side : {-middle, middle}) {
        pieces.push_back({std::make_shared<Box>(Vec3{thickness, height, outer}), {{side, 0.5 * height, 0}}});
        pieces.push_back({std::make_shared<Box>(Vec3{width, height, thickness}), {{0, 0.5 * height, side}}});
    }
    return std::make_shared<Compound>(pieces);
}

inline const WorldSettings weightless{.gravity = Vec3{0}};
inline const WorldSettings sleepless{.sleep = false};

/// Gravity as it is on a slope of this many degrees that falls towards +x.
inline Vec3 tilted(double degrees) {
    return Vec3{std::sin(degrees * pi / 180), -std::cos(degrees * pi / 180), 0} * g;
}

/// A joint between the bodies with these numbers, at a point of the world. The world itself is -1.
struct Pin {
    int a, b;
    Vec3 at;
    JointKind kind = JointKind::ball;
    Vec3 axis{0, 0, 1};
};

struct Linkage {
    std::vector<BodyDef> bodies;
    std::vector<Pin> pins;
};

/// A world and its bodies, by the order in which they were given.
struct Rig : World {
    std::vector<BodyId> ids;
    std::vector<JointId> joints;

    explicit Rig(const std::vector<BodyDef>& definitions, const WorldSettings& world = {},
                 const ShapeTable& shapes = ShapeTable::standard())
        : World(world, shapes) {
        set_threads(1);
        for (const BodyDef& definition : definitions)
            ids.push_back(add_body(definition));
    }

    /// A template, so that a list of bodies in braces cannot be taken for a linkage.
    template <std::same_as<Linkage> Jointed>
    explicit Rig(const Jointed& linkage, const WorldSettings& world = {}) : Rig(linkage.bodies, world) {
        for (const Pin& pin : linkage.pins)
            joints.push_back(add_joint(joint_at(pin)));
    }

    JointDef joint_at(const Pin& pin) const {
        const Pose a = (*this)[pin.a].pose(), b = pin.b < 0 ? Pose{} : (*this)[pin.b].pose();
        return {pin.kind,           ids[pin.a],         pin.b < 0 ? BodyId{} : ids[pin.b],
                a.to_local(pin.at), b.to_local(pin.at), conjugate(a.orientation) * pin.axis};
    }

    /// Steps on for `seconds`, calling `after_step` after each step.
    template <class Call>
    Rig& run(double seconds, const Call& after_step) {
        for (long left = std::lround(seconds / settings().step); left > 0; --left) {
            step();
            after_step();
        }
        return *this;
    }
    Rig& run(double seconds) {
        return run(seconds, [] {});
    }

    BodyState operator[](std::size_t k) const { return state(ids[k]); }
    std::vector<BodyState> states() const {
        std::vector<BodyState> all;
        for (const BodyId id : ids)
            all.push_back(state(id));
        return all;
    }
    double energy() const { return totals().kinetic_energy + totals().potential_energy; }
};

} // namespace carom::test
