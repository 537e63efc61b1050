#include "collision/pipeline/broad_phase.h"
#include "scenes/format/table_readers.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline scenes {
namespace {

MaterialOverride read_coefficients(const TomlTable& table) {
    MaterialOverride material;
    table.read("restitution", material.restitution);
    table.read("friction", material.friction);
    table.read("rolling_friction", material.rolling_friction);
    return material;
}

/// Refuses keys that would be ignored, since whoever wrote them expects an effect.
void refuse_unless(bool applies, const TomlTable& table, std::initializer_list<std::string_view> keys,
                   std::string_view cause) {
    for (const std::string_view key : keys)
        if (!applies && table.find(key))
            table.fail(key, cause);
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
                 "rolling_friction", "broad_phase"});
    SceneWorld world{.seed = read_seed(table)};
    table.read("gravity", world.physics.gravity);
    table.read("step", world.physics.step);
    table.read("sleep", world.physics.sleep);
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
    return checked(table, world);
}

ScenePair read_pair(const TomlTable& table) {
    table.allow({"between", "restitution", "friction", "rolling_friction"});
    const std::vector<TomlValue> names = table.at("between").list(2, 2);
    return checked(table, ScenePair{names[0].text(), names[1].text(), read_coefficients(table)});
}

SceneJoint read_joint(const TomlTable& table, const BodyFinder& find_body) {
    table.allow({"name", "kind", "bodies", "anchors", "axis", "local_anchors", "local_axis", "length", "stiffness",
                 "damping", "limits", "lower", "upper", "motor_speed", "max_force", "collide", "restitution"});
    const auto kind = static_cast<JointKind>(table.at("kind").choice(words_for(JointKind{})));
    refuse_unless(has_length(kind), table, {"length"}, "only a rod, rope or spring has one");
    refuse_unless(kind == JointKind::spring, table, {"stiffness", "damping"}, "only a spring has it");
    refuse_unless(has_axis(kind), table, {"axis", "local_axis", "limits", "lower", "upper", "motor_speed", "max_force"},
                  "only a hinge or slider has it");
    SceneJoint joint = read_joint_frame(table, kind, find_body);
    joint.name = read_name(table);
    table.read("length", joint.length);
    table.read("stiffness", joint.stiffness);
    table.read("damping", joint.damping);
    if (const auto limits = table.find("limits")) {
        joint.lower = limits->list(2, 2)[0].number();
        joint.upper = limits->list(2, 2)[1].number();
    }
    table.read("lower", joint.lower);
    table.read("upper", joint.upper);
    table.read("motor_speed", joint.motor_speed);
    if (table.find("motor_speed") && !table.find("max_force"))
        table.fail("motor_speed", "a motor also needs max_force, the most torque or force that it can give");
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
    return presentation;
}

} // namespace carom::inline scenes
