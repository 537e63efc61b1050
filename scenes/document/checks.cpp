#include "scenes/document/checks.h"

#include "collision/formula/expression.h"
#include "collision/solid/solid.h"
#include "scenes/document/device_input.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

constexpr double largest = 1e12;

void require(bool holds, std::string_view key, std::string_view cause) {
    if (!holds)
        throw BadValue{key, cause};
}

void check_positive(std::string_view key, double value, double lowest, double highest) {
    require(value > 0, key, "must be greater than zero");
    check_range(key, value, lowest, highest);
}

void check_not_negative(std::string_view key, double value, double highest = largest) {
    require(!(value < 0), key, "must not be negative");
    check_range(key, value, 0, highest);
}

void check_direction(std::string_view key, const Vec3& value) {
    check_vector(key, value);
    require(length(value) > 1e-12, key, "must not be zero");
}

void check_colour(std::string_view key, const std::optional<Vec3>& colour) {
    for (int k = 0; colour && k < 3; ++k)
        check_range(key, (*colour)[k], 0, 1);
}

void check(const MaterialOverride& material) {
    check_range("restitution", material.restitution.value_or(0), 0, 1);
    check_not_negative("friction", material.friction.value_or(0), 1e6);
    check_not_negative("rolling_friction", material.rolling_friction.value_or(0), 1e6);
    check_not_negative("static_friction", material.static_friction.value_or(0), 1e6);
}

void check_pieces(const ShapePieces& pieces) {
    require(pieces && !pieces->empty(), "shape", "a compound needs at least one [[body.piece]]");
    for (const ShapePiece& piece : *pieces)
        check(piece);
}

void check(const ShapeSpec& shape) {
    check_size("scale", shape.scale);
    if (has_height(shape.form))
        check_size("height", shape.height);
    if (has_radius(shape.form))
        check_size("radius", shape.radius);
    else if (shape.form == ShapeForm::compound)
        check_pieces(shape.pieces);
    else if (shape.form == ShapeForm::box)
        for (int k = 0; k < 3; ++k)
            check_size("size", shape.size[k]);
    else if (shape.form == ShapeForm::plane)
        check_direction("normal", shape.normal);
    else
        require(shape.solid && shape.solid->shape, "shape", "has no formula or mesh");
}

void check_binding_control(std::string_view key, const std::string& control) {
    blaming_key(key, [&] { check_control(control); });
}

} // namespace

void check_name(std::string_view name) {
    require(!name.empty(), "name", "must not be empty");
    if (name.size() > max_name_bytes)
        throw BadValue{"name", fmt::format("must not be longer than {} bytes", max_name_bytes)};
    require(printable(name) == name, "name", "must not hold control characters");
}

void check_range(std::string_view key, double value, double lowest, double highest) {
    if (!(lowest <= value && value <= highest))
        throw BadValue{key, fmt::format("must be from {:g} to {:g}, not {}", lowest, highest, value)};
}

void check_vector(std::string_view key, const Vec3& value) {
    for (int k = 0; k < 3; ++k)
        check_range(key, value[k], -largest, largest);
}

void check_size(std::string_view key, double value) {
    check_positive(key, value, 1e-9, 1e9);
}

Quat checked_orientation(const Quat& orientation) {
    const double size = length(orientation);
    require(size > 1e-12 && size < largest, "orientation", "must be finite and not zero");
    return std::abs(size - 1) < 1e-12 ? orientation : orientation / size;
}

void check(const BodyState& state) {
    check_vector("position", state.position);
    checked_orientation(state.orientation);
    check_vector("velocity", state.velocity);
    check_vector("spin", state.spin);
}

void check(const ShapePiece& piece) {
    require(piece.shape.form != ShapeForm::plane && piece.shape.form != ShapeForm::compound, "shape",
            "a piece can be any shape but a plane or a compound");
    check(piece.shape);
    check(BodyState{piece.pose.position, piece.pose.orientation});
    check_positive("density", piece.density.value_or(1), 1e-9, 1e18);
    check_colour("colour", piece.colour);
}

void check(const SceneBody& body) {
    check(body.shape);
    check(body.state);
    check(MaterialOverride{body.material.restitution, body.material.friction, body.material.rolling_friction,
                           body.material.static_friction});
    check_not_negative("linear_drag", body.linear_drag, 1e30);
    check_not_negative("drag_coefficient", body.drag_coefficient.value_or(0), 1e6);
    check_range("charge", body.charge, -largest, largest);
    check_positive("density", body.density, 1e-9, 1e18);
    check_positive("mass", body.mass.value_or(1), 1e-33, 1e36);
    check_not_negative("rumble", body.rumble);
    check_colour("colour", body.colour);
    check_range("opacity", body.opacity, 0, 1);
    check_colour("label", body.label.colour);
    check_not_negative("label", body.label.height);
    if (body.label.text.size() > max_label_bytes)
        throw BadValue{"label", fmt::format("must not be longer than {} bytes", max_label_bytes)};
    if (body.motion != Motion::dynamic)
        return;
    require(body.shape.form != ShapeForm::plane, "motion", "a plane cannot be dynamic");
    for (const SolidSourcePtr& solid : solids_in(body.shape))
        require(with_holes_filled(solid->shape)->volume_properties().volume > 0, "motion",
                "the mesh is open, so it has no volume and can only be static: write motion = \"static\"");
}

void check(const Fluid& fluid) {
    check_not_negative("density", fluid.density, 1e18);
    check_range("level", fluid.level == infinity ? 0 : fluid.level, -largest, largest);
    check_vector("velocity", fluid.velocity);
}

void check(const SceneWorld& world) {
    check_vector("gravity", world.physics.gravity);
    check_positive("step", world.physics.step, 1e-7, 60);
    check(world.physics.material);
    check_not_negative("gravitational_constant", world.physics.gravitational_constant, 1e30);
    check_vector("electric_field", world.physics.electric_field);
    check_vector("magnetic_field", world.physics.magnetic_field);
    const std::vector<Fluid>& fluids = world.physics.fluids;
    require(fluids.size() <= max_fluids, "fluid", "there are too many");
    for (const Fluid& fluid : fluids) {
        check(fluid);
        require(std::ranges::count(fluids, fluid.level, &Fluid::level) == 1, "level",
                fluid.level == infinity ? "only one fluid can be without it" : "two fluids have the same");
    }
    check_positive("time_scale", world.time_scale, 1e-6, 1e6);
    if (!world.bounds)
        return;
    check_vector("bounds", world.bounds->min);
    check_vector("bounds", world.bounds->max);
    const Vec3 size = world.bounds->size();
    require(size.x > 0 && size.y > 0 && size.z > 0, "bounds", "the first corner must be below the second on each axis");
}

void check(const ScenePair& pair) {
    require(pair.a != pair.b, "between", "must name two different bodies");
    check(pair.material);
}

void check(const SceneJoint& joint) {
    require(joint.kind != JointKind::grab, "kind", "a grab is not a joint of the scene");
    if (joint.kind == JointKind::gear) {
        require(joint.joints[0] != joint.joints[1], "joints", "must be two different joints");
        require(joint.ratio != 0, "ratio", "must not be zero");
        check_range("ratio", joint.ratio, -1e9, 1e9);
    } else {
        require(joint.a != joint.b, "bodies", "must be two different bodies");
        check_positive("ratio", joint.ratio, 1e-6, 1e6);
    }
    check_vector("over", joint.over[0]);
    check_vector("over", joint.over[1]);
    check_range("motor_target", joint.motor_target.value_or(0), -largest, largest);
    check_not_negative("stiffness", joint.axis_stiffness);
    check_not_negative("damping", joint.axis_damping);
    check_range("rest", joint.axis_rest, -largest, largest);
    check_not_negative("friction", joint.friction, 1e30);
    check_positive("break_force", joint.break_force.value_or(1), 1e-30, 1e30);
    check_positive("break_torque", joint.break_torque.value_or(1), 1e-30, 1e30);
    check_vector("anchors", joint.anchor_a);
    check_vector("anchors", joint.anchor_b);
    check_direction("axis", joint.axis);
    check_not_negative("length", joint.length.value_or(0));
    check_not_negative("stiffness", joint.stiffness);
    check_not_negative("damping", joint.damping);
    require(joint.lower <= joint.upper && joint.lower < infinity && joint.upper > -infinity, "limits",
            "the lower must not be above the upper");
    check_range("motor_speed", joint.motor_speed, -largest, largest);
    check_not_negative("max_force", joint.max_force, 1e30);
    check_range("restitution", joint.restitution, 0, 1);
}

void check_geared(const std::string& name, const SceneJoint* joint) {
    if (!joint || !has_axis(joint->kind))
        throw BadValue{"joints",
                       joint ? cited(name) + " is no hinge or slider" : "there is no joint named " + cited(name)};
}

void check(const TrackKey& key) {
    check_not_negative("time", key.time);
    require(key.position || key.rotation || key.orientation || key.scale, "keys",
            "each needs a position, a rotation or a scale");
    require(!key.rotation || !key.orientation, "orientation", "give either it or rotation");
    check_vector("position", key.position.value_or(Vec3{0}));
    check_vector("rotation", key.rotation.value_or(Vec3{0}));
    checked_orientation(key.orientation.value_or(Quat{1, 0, 0, 0}));
    check_size("scale", key.scale.value_or(1));
}

void check(const Track& track) {
    require(!track.keys.empty(), "keys", "a track needs at least one");
    double last = -infinity;
    for (const TrackKey& key : track.keys) {
        check(key);
        if (!(key.time - last >= 1e-9))
            throw BadValue{"keys", fmt::format("their times must rise, but {} follows {}", key.time, last)};
        last = key.time;
    }
    std::vector<std::string_view> names;
    for (const TrackRange& range : track.ranges) {
        require(!range.name.empty(), "ranges", "each needs a name");
        if (!(0 <= range.from && range.from < range.to && range.to <= largest))
            throw BadValue{"ranges", cited(range.name) + " must run from a time of 0 or more to a later one"};
        names.push_back(range.name);
    }
    std::sort(names.begin(), names.end());
    require(std::adjacent_find(names.begin(), names.end()) == names.end(), "ranges", "two have the same name");
    check_range("speed", track.speed, -1e6, 1e6);
    check_not_negative("start", track.start);
}

void check(const Binding& binding) {
    check_binding_control("control", binding.control);
    if (!binding.opposite.empty())
        check_binding_control("opposite", binding.opposite);
    check_direction("axis", binding.axis);
    check_range("gain", binding.gain, -1e9, 1e9);
    check_range("dead_zone", binding.dead_zone, 0, 0.99);
    check_positive("curve", binding.curve, 0.01, 100);
    check_not_negative("rate", binding.rate);
}

void check(const RiskWatch& watch) {
    check_not_negative("distance", watch.distance);
    check_positive("horizon", watch.horizon, 1e-6, 1e9);
}

void check(const Meter& meter) {
    require(meter.pins.size() == pin_count(meter.kind), "points",
            "a protractor has three, a stopwatch one, and any other meter two");
    for (const MeterPin& pin : meter.pins)
        check_vector("points", pin.point);
}

void check(const Handout& handout) {
    check_range("flash", handout.flash, 1e-5, 1000);
}

void check(const SceneParameter& parameter) {
    check_name(parameter.name);
    require(is_plain_name(parameter.name), "name",
            "must be one word of letters, digits and underscores, which formulas can use");
    require(parameter.name != "t" && parameter.name != "pi", "name", "t and pi already have a meaning");
    check_range("value", parameter.value, -1e100, 1e100);
    if (const auto& range = parameter.range)
        require(-1e100 <= range->first && range->first < range->second && range->second <= 1e100, "range",
                "must run from a lower number to a higher one");
    check_not_negative("step", parameter.step, 1e100);
}

void check(const SceneCamera& camera) {
    check_vector("position", camera.position);
    check_vector("target", camera.target);
    require(camera.position != camera.target, "target", "must not be where the camera is");
    check_range("field_of_view", camera.field_of_view, 1, 170);
}

} // namespace carom::inline scenes
