#include "collision/pipeline/broad_phase.h"
#include "scenes/format/table_readers.h"
#include "scenes/io/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace carom::inline scenes {
namespace {

MaterialOverride read_coefficients(const TomlTable& table) {
    MaterialOverride material;
    table.read("restitution", material.restitution);
    table.read("friction", material.friction);
    table.read("rolling_friction", material.rolling_friction);
    table.read("static_friction", material.static_friction);
    return material;
}

/// Refuses keys that would be ignored, since whoever wrote them expects an effect.
void refuse_unless(bool applies, const TomlTable& table, std::initializer_list<std::string_view> keys,
                   std::string_view cause) {
    for (const std::string_view key : keys)
        if (!applies && table.find(key))
            table.fail(key, cause);
}

void refuse_foreign_keys(const TomlTable& table, JointKind kind) {
    const bool gear = kind == JointKind::gear, pulley = kind == JointKind::pulley;
    refuse_unless(has_length(kind), table, {"length"}, "only a rod, rope, spring or pulley has one");
    refuse_unless(kind == JointKind::spring || has_axis(kind), table, {"stiffness", "damping"},
                  "only a spring, hinge or slider has it");
    refuse_unless(has_axis(kind), table,
                  {"axis", "local_axis", "limits", "lower", "upper", "motor_speed", "motor_target", "max_force", "rest",
                   "friction"},
                  "only a hinge or slider has it");
    refuse_unless(pulley, table, {"over"}, "only a pulley has it");
    refuse_unless(pulley || gear, table, {"ratio"}, "only a pulley or gear has one");
    refuse_unless(gear, table, {"joints"}, "only a gear has them");
    refuse_unless(!gear, table, {"bodies", "anchors", "local_anchors"}, "a gear has `joints` instead");
}

SceneJoint read_gear(const TomlTable& table) {
    const std::vector<TomlValue> names = table.at("joints").list(2, 2);
    return {.kind = JointKind::gear, .joints = {names[0].text(), names[1].text()}, .ratio = table.at("ratio").number()};
}

SceneJoint read_joint_frame(const TomlTable& table, JointKind kind, const BodyFinder& find_body) {
    const std::vector<TomlValue> names = table.at("bodies").list(1, 2);
    SceneJoint joint{.kind = kind, .a = names[0].text(), .b = names.size() > 1 ? names[1].text() : ""};
    if (const auto local = table.find("local_anchors")) {
        refuse_unless(false, table, {"anchors", "axis"}, "with local_anchors, give only local_axis");
        joint.anchor_a = local->list(2, 2)[0].vector();
        joint.anchor_b = local->list(2, 2)[1].vector();
        table.read("local_axis", joint.axis);
        return joint;
    }
    refuse_unless(false, table, {"local_axis"}, "it goes with local_anchors");
    const SceneBody a = find_body(names[0]), b = names.size() > 1 ? find_body(names[1]) : a;
    if (has_length(kind) && names.size() == 1)
        table.at("anchors").list(2, 2);
    Vec3 anchor_a = a.state.position, anchor_b = has_length(kind) ? b.state.position : anchor_a;
    if (const auto anchors = table.find("anchors")) {
        const std::vector<TomlValue> points = anchors->list(has_length(kind) ? 2 : 1, 2);
        anchor_a = points.front().vector();
        anchor_b = points.back().vector();
    }
    table.read("axis", joint.axis);
    return joint_between(kind, a, names.size() > 1 ? &b : nullptr, anchor_a, anchor_b, joint.axis);
}

TrackKey read_key(const TomlTable& table) {
    table.allow({"time", "position", "rotation", "orientation", "scale"});
    TrackKey key{.time = table.at("time").number(), .orientation = read_orientation(table)};
    table.read("position", key.position);
    table.read("rotation", key.rotation);
    table.read("scale", key.scale);
    return checked(table, key);
}

SceneCamera read_camera(const TomlTable& table) {
    table.allow({"position", "target", "field_of_view", "follow"});
    SceneCamera camera;
    table.read("position", camera.position);
    table.read("target", camera.target);
    table.read("field_of_view", camera.field_of_view);
    table.read("follow", camera.follow);
    return checked(table, camera);
}

} // namespace

SceneWorld read_world(const TomlTable& table) {
    table.allow({"gravity", "step", "time_scale", "sleep", "bounds", "exit", "seed", "restitution", "friction",
                 "rolling_friction", "static_friction", "broad_phase", "plane", "gravitational_constant",
                 "electric_field", "magnetic_field", "fluid"});
    SceneWorld world{.seed = read_seed(table)};
    table.read("gravity", world.physics.gravity);
    table.read("step", world.physics.step);
    table.read("sleep", world.physics.sleep);
    read_word(table, "plane", world.physics.flat);
    table.read("gravitational_constant", world.physics.gravitational_constant);
    table.read("electric_field", world.physics.electric_field);
    table.read("magnetic_field", world.physics.magnetic_field);
    world.physics.material = read_coefficients(table);
    if (const auto broad_phase = table.find("broad_phase")) {
        world.physics.broad_phase = lowercase(broad_phase->text());
        try {
            make_broad_phase(world.physics.broad_phase);
        } catch (const Error& error) {
            broad_phase->fail(error.what());
        }
    }
    table.read("time_scale", world.time_scale);
    if (const auto bounds = table.find("bounds"))
        world.bounds = bounds->box();
    read_word(table, "exit", world.exit);
    read_fluids(table, world);
    return checked(table, world);
}

void read_fluids(const TomlTable& table, SceneWorld& world) {
    for (const TomlTable& keys : table.tables("fluid")) {
        keys.allow({"density", "level", "velocity"});
        Fluid& fluid = world.physics.fluids.emplace_back(Fluid{.density = keys.at("density").number()});
        keys.read("level", fluid.level);
        keys.read("velocity", fluid.velocity);
        with_place(keys, [&] { check(world); });
    }
}

SceneForce read_force(const TomlTable& table) {
    table.allow({"name", "body", "force", "torque", "local", "point"});
    SceneForce force{.name = read_name(table), .body = table.at("body").text()};
    for (const auto& [key, vector] : {std::pair{"force", &force.force}, {"torque", &force.torque}})
        if (const auto value = table.find(key))
            std::ranges::transform(value->list(3, 3), vector->begin(), read_formula);
    table.read("local", force.local);
    table.read("point", force.point);
    return force;
}

ScenePair read_pair(const TomlTable& table) {
    table.allow({"between", "restitution", "friction", "rolling_friction", "static_friction"});
    const std::vector<TomlValue> names = table.at("between").list(2, 2);
    return checked(table, ScenePair{names[0].text(), names[1].text(), read_coefficients(table)});
}

SceneJoint read_joint(const TomlTable& table, const BodyFinder& find_body) {
    table.allow({"name",      "kind",      "bodies",      "anchors",      "axis",  "local_anchors", "local_axis",
                 "length",    "stiffness", "damping",     "limits",       "lower", "upper",         "motor_speed",
                 "max_force", "collide",   "restitution", "motor_target", "rest",  "friction",      "over",
                 "joints",    "ratio",     "break_force", "break_torque"});
    const auto kind = enum_for<JointKind>(scene_joint_words()[table.at("kind").choice(scene_joint_words())]);
    refuse_foreign_keys(table, kind);
    SceneJoint joint = kind == JointKind::gear ? read_gear(table) : read_joint_frame(table, kind, find_body);
    joint.name = read_name(table);
    table.read("length", joint.length);
    table.read("stiffness", has_axis(kind) ? joint.axis_stiffness : joint.stiffness);
    table.read("damping", has_axis(kind) ? joint.axis_damping : joint.damping);
    table.read("rest", joint.axis_rest);
    table.read("friction", joint.friction);
    if (kind == JointKind::pulley)
        joint.over = {table.at("over").list(2, 2)[0].vector(), table.at("over").list(2, 2)[1].vector()};
    table.read("ratio", joint.ratio);
    table.read("break_force", joint.break_force);
    table.read("break_torque", joint.break_torque);
    if (const auto limits = table.find("limits")) {
        joint.lower = limits->list(2, 2)[0].number();
        joint.upper = limits->list(2, 2)[1].number();
    }
    table.read("lower", joint.lower);
    table.read("upper", joint.upper);
    table.read("motor_speed", joint.motor_speed);
    table.read("motor_target", joint.motor_target);
    refuse_unless(table.find("max_force").has_value(), table, {"motor_speed", "motor_target"},
                  "a motor also needs max_force, the most torque or force that it can give");
    table.read("max_force", joint.max_force);
    table.read("restitution", joint.restitution);
    table.read("collide", joint.collide);
    return checked(table, joint);
}

Track read_track(const TomlTable& table) {
    table.allow({"name", "body", "keys", "interpolation", "ranges", "playing", "loop", "speed", "start"});
    Track track{.name = read_name(table), .body = table.at("body").text()};
    for (const TomlValue& key : table.at("keys").list())
        track.keys.push_back(read_key(key.table()));
    for (const TomlTable& range : table.tables("ranges")) {
        range.allow({"name", "from", "to"});
        track.ranges.push_back({range.at("name").text(), range.at("from").number(), range.at("to").number()});
    }
    read_word(table, "interpolation", track.interpolation);
    table.read("playing", track.playing);
    if (const auto loop = table.find("loop"); loop && !loop->is_text())
        track.loop = loop->flag() ? Loop::repeat : Loop::none;
    else
        read_word(table, "loop", track.loop);
    table.read("speed", track.speed);
    table.read("start", track.start);
    return checked(table, std::move(track));
}

std::string_view subject_key(BindingTarget target) {
    switch (target) {
    case BindingTarget::gravity:
        return {};
    case BindingTarget::motor:
        return "joint";
    case BindingTarget::track:
        return "track";
    case BindingTarget::script:
        return "function";
    default:
        return "body";
    }
}

Binding read_binding(const TomlTable& table) {
    table.allow({"control", "opposite", "target", "body", "joint", "track", "function", "axis", "local", "gain",
                 "dead_zone", "curve", "rate", "action", "range"});
    Binding binding{.control = lowercase(table.at("control").text())};
    binding.target = static_cast<BindingTarget>(table.at("target").choice(words_for(binding.target)));
    for (const std::string_view key : {"body", "joint", "track", "function"}) {
        if (key == subject_key(binding.target))
            binding.subject = table.at(key).text();
        else if (table.find(key))
            table.fail(key, fmt::format("a binding to {} has none", word_for(binding.target)));
    }
    table.read("opposite", binding.opposite);
    binding.opposite = lowercase(binding.opposite);
    table.read("axis", binding.axis);
    table.read("local", binding.local);
    table.read("gain", binding.gain);
    table.read("dead_zone", binding.dead_zone);
    table.read("curve", binding.curve);
    table.read("rate", binding.rate);
    read_word(table, "action", binding.action);
    table.read("range", binding.range);
    return checked(table, binding);
}

RiskWatch read_watch(const TomlTable& table) {
    table.allow({"body", "others", "distance", "horizon"});
    RiskWatch watch{.body = table.at("body").text()};
    table.read("others", watch.others);
    table.read("distance", watch.distance);
    table.read("horizon", watch.horizon);
    return checked(table, watch);
}

Presentation read_presentation(const TomlTable& table) {
    Presentation presentation;
    table.read("title", presentation.title);
    table.read("description", presentation.description);
    table.read("controls", presentation.controls);
    if (const auto camera = table.find("camera"))
        presentation.camera = read_camera(camera->table());
    if (const auto handout = table.find("handout"))
        presentation.handout = read_handout(handout->table());
    for (const TomlTable& plot : table.tables("plot"))
        presentation.plots.push_back(read_plot(plot));
    for (const TomlTable& meter : table.tables("meter"))
        presentation.meters.push_back(read_meter(meter));
    return presentation;
}

} // namespace carom::inline scenes
