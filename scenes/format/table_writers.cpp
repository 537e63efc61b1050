#include "scenes/format/table_writers.h"

#include "scenes/document/references.h"
#include "scenes/document/words.h"
#include "scenes/format/table_readers.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline scenes {
namespace {

template <class Enum>
void add_word(TomlFields& fields, std::string_view key, Enum value, Enum usual) {
    fields.add(key, word_for(value), word_for(usual));
}

void add_unless_empty(TomlFields& fields, std::string_view key, const std::string& text) {
    fields.add(key, text, std::string{});
}

/// For a key whose text must not be empty.
void add_name(TomlFields& fields, std::string_view key, const std::string& name) {
    if (!name.empty())
        fields.add(key, name);
}

void add_colour(TomlFields& fields, const std::optional<Vec3>& colour) {
    if (!colour)
        return;
    const glm::uvec3 bytes{round(*colour * 255.0)};
    const unsigned hex = bytes.x << 16U | bytes.y << 8U | bytes.z;
    if (hex_colour(hex) == *colour)
        fields.add("colour", fmt::format("#{:06x}", hex));
    else
        fields.add("colour", *colour);
}

void add_shape(TomlFields& fields, const ShapeSpec& shape, const WriteContext& context) {
    fields.add("shape", word_for(shape.form));
    if (has_radius(shape.form))
        fields.add("radius", shape.radius);
    else if (shape.form == ShapeForm::box)
        fields.add("size", shape.size);
    else if (shape.form == ShapeForm::plane)
        fields.add("normal", shape.normal);
    else if (shape.solid)
        fields.append(solid_fields(*shape.solid, context));
    if (has_height(shape.form))
        fields.add("height", shape.height);
    fields.add("scale", shape.scale, 1.0);
}

void add_state(TomlFields& fields, const BodyState& state) {
    fields.add("position", state.position, Vec3{0});
    const Vec3 degrees = tidied(to_degrees(state.orientation));
    if (from_degrees(degrees) == state.orientation)
        fields.add("rotation", degrees, Vec3{0});
    else
        fields.add("orientation", state.orientation);
    fields.add("velocity", state.velocity, Vec3{0}).add("spin", state.spin, Vec3{0});
}

void add_pieces(TomlFields& fields, const ShapePieces& pieces, const WriteContext& context) {
    if (!pieces)
        return;
    std::vector<TomlFields> tables;
    for (const ShapePiece& piece : *pieces) {
        TomlFields& table = tables.emplace_back();
        add_shape(table, piece.shape, context);
        add_state(table, {piece.pose.position, piece.pose.orientation});
        table.add("density", piece.density);
        add_colour(table, piece.colour);
    }
    fields.add_sections("piece", std::move(tables));
}

void add_matter(TomlFields& fields, const SceneBody& body, const WriteContext& context) {
    SceneBody usual;
    for (const NamedMaterial& material : named_materials())
        if (material.name == body.material_name)
            set_material(usual, material);
    if (!version_defaults(context.version).static_friction || body.material.friction != usual.material.friction)
        usual.material.static_friction = 0;
    add_name(fields, "material", usual.material_name);
    fields.add("density", body.density, usual.density)
        .add("mass", body.mass)
        .add("restitution", body.material.restitution, usual.material.restitution)
        .add("friction", body.material.friction, usual.material.friction)
        .add("static_friction", body.material.static_friction, usual.material.static_friction)
        .add("rolling_friction", body.material.rolling_friction, usual.material.rolling_friction)
        .add("linear_drag", body.linear_drag, 0.0)
        .add("drag_coefficient", body.drag_coefficient)
        .add("charge", body.charge, 0.0);
}

void add_label(TomlFields& fields, const Label& label) {
    if (label == Label{.text = label.text}) {
        add_unless_empty(fields, "label", label.text);
        return;
    }
    TomlFields table;
    table.add("text", label.text).add("height", label.height, 0.0);
    add_word(table, "face", label.face, Label{}.face);
    add_colour(table, label.colour);
    fields.add("label", table);
}

void add_coefficients(TomlFields& fields, const MaterialOverride& material) {
    fields.add("restitution", material.restitution)
        .add("friction", material.friction)
        .add("static_friction", material.static_friction)
        .add("rolling_friction", material.rolling_friction);
}

void add_joint_frame(TomlFields& fields, const SceneJoint& joint, const SceneBody* a, const SceneBody* b) {
    if (a) {
        const Vec3 anchor_a = tidied(a->state.pose().to_world(joint.anchor_a));
        const Vec3 anchor_b = b ? tidied(b->state.pose().to_world(joint.anchor_b)) : joint.anchor_b;
        const Vec3 axis = tidied(a->state.orientation * joint.axis);
        const SceneJoint read = joint_between(joint.kind, *a, b, anchor_a, anchor_b, axis);
        if (read.anchor_a == joint.anchor_a && read.anchor_b == joint.anchor_b &&
            (read.axis == joint.axis || !has_axis(joint.kind))) {
            fields.add("anchors", std::vector{anchor_a, anchor_b});
            if (has_axis(joint.kind))
                fields.add("axis", axis);
            return;
        }
    }
    fields.add("local_anchors", std::vector{joint.anchor_a, joint.anchor_b});
    if (has_axis(joint.kind))
        fields.add("local_axis", joint.axis);
}

void add_limits_and_motor(TomlFields& fields, const SceneJoint& joint) {
    if (std::isfinite(joint.lower) && std::isfinite(joint.upper))
        fields.add("limits", std::vector{joint.lower, joint.upper});
    else if (std::isfinite(joint.lower))
        fields.add("lower", joint.lower);
    else if (std::isfinite(joint.upper))
        fields.add("upper", joint.upper);
    if (joint.motor_speed != 0 || joint.max_force != 0 || joint.motor_target)
        fields.add("motor_target", joint.motor_target)
            .add("motor_speed", joint.motor_speed)
            .add("max_force", joint.max_force);
    fields.add("stiffness", joint.axis_stiffness, 0.0).add("damping", joint.axis_damping, 0.0);
    fields.add("rest", joint.axis_rest, 0.0).add("friction", joint.friction, 0.0);
}

} // namespace

std::string WriteContext::name_of(const std::string& file) const {
    const auto spelled = spellings.find(file);
    return spelled != spellings.end() ? spelled->second : folder.empty() ? file : relative_path(folder, file);
}

std::string folder_for(const std::string& path) {
    return path.empty() ? "" : absolute_path(parent_folder(path));
}

TomlFields solid_fields(const SolidSource& source, const WriteContext& context) {
    TomlFields fields;
    if (!source.file.empty()) {
        fields.add("file", context.name_of(source.file));
        add_unless_empty(fields, "part", source.part);
        if (source.true_size)
            fields.add("true_size", *source.true_size, version_defaults(context.version).true_size);
    } else if (!source.mesh.triangles.empty()) {
        std::vector<std::string> triangles;
        for (const auto& [a, b, c] : source.mesh.triangles)
            triangles.push_back(fmt::format("[{}, {}, {}]", a, b, c));
        fields.add("vertices", source.mesh.vertices).add_text("triangles", toml_list(triangles));
    } else if (!source.mesh.vertices.empty()) {
        fields.add("vertices", source.mesh.vertices);
    } else {
        fields.add("formula", source.formula).add("bounds", source.bounds);
        TomlFields parameters;
        for (const auto& [name, value] : source.parameters)
            parameters.add(name, value);
        if (!parameters.empty())
            fields.add("parameters", parameters);
    }
    return fields;
}

TomlFields body_fields(const SceneBody& body, const WriteContext& context, bool driven) {
    TomlFields fields = context.revising ? TomlFields{} : TomlFields::brief();
    add_name(fields, "name", body.name);
    add_shape(fields, body.shape, context);
    add_state(fields, body.state);
    add_word(fields, "motion", body.motion, usual_motion(body, driven));
    add_matter(fields, body, context);
    fields.add("sensor", body.sensor, false).add("stoppable", body.stoppable, true).add("rumble", body.rumble, 0.0);
    add_colour(fields, body.colour);
    fields.add("opacity", body.opacity, 1.0);
    add_label(fields, body.label);
    add_pieces(fields, body.shape.pieces, context);
    return fields;
}

TomlFields world_fields(const SceneWorld& world) {
    const SceneWorld usual;
    TomlFields fields;
    fields.add("gravity", world.physics.gravity)
        .add("step", world.physics.step, usual.physics.step)
        .add("time_scale", world.time_scale, usual.time_scale)
        .add("sleep", world.physics.sleep, usual.physics.sleep)
        .add("bounds", world.bounds);
    add_word(fields, "exit", world.exit, usual.exit);
    add_word(fields, "plane", world.physics.flat, Flat::no);
    fields.add("gravitational_constant", world.physics.gravitational_constant, 0.0)
        .add("electric_field", world.physics.electric_field, Vec3{0})
        .add("magnetic_field", world.physics.magnetic_field, Vec3{0});
    fields.add("seed", static_cast<std::int64_t>(world.seed), static_cast<std::int64_t>(usual.seed))
        .add("broad_phase", world.physics.broad_phase, usual.physics.broad_phase);
    add_coefficients(fields, world.physics.material);
    return fields;
}

TomlFields fluid_fields(const Fluid& fluid) {
    TomlFields fields;
    fields.add("density", fluid.density);
    if (fluid.level != infinity)
        fields.add("level", fluid.level);
    fields.add("velocity", fluid.velocity, Vec3{0});
    return fields;
}

TomlFields force_fields(const SceneForce& force) {
    TomlFields fields;
    add_name(fields, "name", force.name);
    fields.add("body", force.body);
    for (const auto& [key, vector] : {std::pair{"force", force.force}, {"torque", force.torque}}) {
        fields.add_text(key, toml_list({formula_text(vector[0]), formula_text(vector[1]), formula_text(vector[2])}));
        fields.entries().back().usual = vector == SceneForce{}.force;
    }
    fields.add("local", force.local, false).add("point", force.point);
    return fields;
}

TomlFields pair_fields(const ScenePair& pair) {
    TomlFields fields;
    add_coefficients(fields.add("between", std::vector{pair.a, pair.b}), pair.material);
    return fields;
}

TomlFields joint_fields(const SceneJoint& joint, const SceneBody* a, const SceneBody* b) {
    TomlFields fields;
    add_name(fields, "name", joint.name);
    fields.add("kind", word_for(joint.kind));
    if (joint.kind == JointKind::gear) {
        fields.add("joints", std::vector{joint.joints[0], joint.joints[1]}).add("ratio", joint.ratio);
    } else {
        fields.add("bodies", joint.b.empty() ? std::vector{joint.a} : std::vector{joint.a, joint.b});
        add_joint_frame(fields, joint, a, b);
    }
    if (joint.kind == JointKind::pulley)
        fields.add("over", std::vector{joint.over[0], joint.over[1]}).add("ratio", joint.ratio, 1.0);
    if (has_length(joint.kind))
        fields.add("length", joint.length);
    if (joint.kind == JointKind::spring)
        fields.add("stiffness", joint.stiffness).add("damping", joint.damping);
    if (has_axis(joint.kind))
        add_limits_and_motor(fields, joint);
    fields.add("restitution", joint.restitution, 0.0).add("collide", joint.collide);
    fields.add("break_force", joint.break_force).add("break_torque", joint.break_torque);
    return fields;
}

TomlFields track_fields(const Track& track) {
    const Track usual;
    TomlFields fields;
    add_name(fields, "name", track.name);
    fields.add("body", track.body);
    add_word(fields, "interpolation", track.interpolation, usual.interpolation);
    add_word(fields, "loop", track.loop, usual.loop);
    fields.add("playing", track.playing, usual.playing)
        .add("speed", track.speed, usual.speed)
        .add("start", track.start, usual.start);
    std::vector<TomlFields> ranges, keys;
    for (const TrackRange& range : track.ranges)
        ranges.emplace_back().add("name", range.name).add("from", range.from).add("to", range.to);
    if (!ranges.empty())
        fields.add("ranges", ranges);
    for (const TrackKey& key : track.keys) {
        TomlFields& written = keys.emplace_back().add("time", key.time).add("position", key.position);
        written.add("rotation", key.rotation).add("orientation", key.orientation).add("scale", key.scale);
    }
    fields.add("keys", keys);
    return fields;
}

TomlFields binding_fields(const Binding& binding) {
    const Binding usual;
    TomlFields fields;
    add_unless_empty(fields.add("control", binding.control), "opposite", binding.opposite);
    fields.add("target", word_for(binding.target));
    if (const std::string_view key = subject_key(binding.target); !key.empty())
        fields.add(key, binding.subject);
    if (binding.target <= BindingTarget::gravity || binding.axis != usual.axis)
        fields.add("axis", binding.axis);
    fields.add("local", binding.local, usual.local)
        .add("gain", binding.gain, usual.gain)
        .add("dead_zone", binding.dead_zone, usual.dead_zone)
        .add("curve", binding.curve, usual.curve)
        .add("rate", binding.rate, usual.rate);
    add_word(fields, "action", binding.action, usual.action);
    add_unless_empty(fields, "range", binding.range);
    return fields;
}

TomlFields watch_fields(const RiskWatch& watch) {
    TomlFields fields;
    fields.add("body", watch.body).add("others", watch.others, std::vector<std::string>{});
    fields.add("distance", watch.distance).add("horizon", watch.horizon, RiskWatch{}.horizon);
    return fields;
}

std::string formula_text(const std::string& formula) {
    const auto number = parse_number(formula);
    return number ? toml_text(*number) : toml_text(formula);
}

TomlFields parameter_fields(const SceneParameter& parameter) {
    TomlFields fields;
    fields.add("name", parameter.name);
    fields.add_text("value", parameter.formula.empty() ? toml_text(parameter.value) : toml_text(parameter.formula));
    if (parameter.range)
        fields.add("range", std::vector{parameter.range->first, parameter.range->second});
    fields.add("step", parameter.step, 0.0);
    add_unless_empty(fields, "unit", parameter.unit);
    add_unless_empty(fields, "label", parameter.label);
    return fields;
}

TomlFields measure_fields(const SceneMeasure& measure) {
    TomlFields fields;
    fields.add("name", measure.name).add_text("value", formula_text(measure.value));
    add_unless_empty(fields, "unit", measure.unit);
    add_name(fields, "when", measure.when);
    add_word(fields, "keep", measure.keep, Keep::last);
    if (!measure.theory.empty())
        fields.add_text("theory", formula_text(measure.theory));
    return fields;
}

TomlFields plot_fields(const ScenePlot& plot) {
    TomlFields fields;
    fields.add("x", plot.x, ScenePlot{}.x).add("y", plot.y);
    return fields;
}

TomlFields meter_fields(const Meter& meter) {
    std::vector<Vec3> points;
    std::vector<std::string> bodies;
    for (const MeterPin& pin : meter.pins) {
        points.push_back(pin.point);
        bodies.push_back(pin.body);
    }
    TomlFields fields;
    fields.add("kind", word_for(meter.kind))
        .add("points", points)
        .add("bodies", bodies, std::vector<std::string>(bodies.size()));
    add_unless_empty(fields, "label", meter.label);
    return fields;
}

TomlFields handout_fields(const Handout& handout) {
    TomlFields fields;
    add_unless_empty(fields, "topic", handout.topic);
    add_unless_empty(fields, "question", handout.question);
    fields.add("paused", handout.paused, false).add("locked", handout.locked, false);
    fields.add("overlays", handout.overlays, {}).add("diagrams", handout.diagrams, {});
    fields.add("flash", handout.flash, Handout{}.flash);
    return fields;
}

TomlFields presentation_fields(const Presentation& presentation) {
    TomlFields fields;
    add_unless_empty(fields, "title", presentation.title);
    add_unless_empty(fields, "description", presentation.description);
    add_unless_empty(fields, "controls", presentation.controls);
    return fields;
}

TomlFields camera_fields(const SceneCamera& camera) {
    TomlFields fields;
    fields.add("position", camera.position).add("target", camera.target);
    fields.add("field_of_view", camera.field_of_view, SceneCamera{}.field_of_view);
    add_unless_empty(fields, "follow", camera.follow);
    return fields;
}

TomlFields script_fields(const SceneScript& script, const WriteContext& context) {
    TomlFields fields;
    if (script.file.empty())
        add_unless_empty(fields, "source", script.source);
    else
        fields.add("file", context.name_of(script.file));
    if (script != SceneScript{})
        fields.add("version", script.version, context.version);
    return fields;
}

} // namespace carom::inline scenes
