#include "collision/solid/solid.h"
#include "scenes/document/references.h"
#include "scenes/format/table_readers.h"

namespace carom::inline scenes {
namespace {

/// The first of these is for a [[body.copy]] alone, and the last four are not.
constexpr std::string_view body_keys[]{"number",
                                       "name",
                                       "shape",
                                       "radius",
                                       "position",
                                       "velocity",
                                       "restitution",
                                       "friction",
                                       "size",
                                       "normal",
                                       "formula",
                                       "bounds",
                                       "parameters",
                                       "file",
                                       "part",
                                       "vertices",
                                       "triangles",
                                       "scale",
                                       "rotation",
                                       "orientation",
                                       "spin",
                                       "motion",
                                       "material",
                                       "density",
                                       "mass",
                                       "rolling_friction",
                                       "sensor",
                                       "stoppable",
                                       "rumble",
                                       "colour",
                                       "color",
                                       "opacity",
                                       "label",
                                       "true_size",
                                       "height",
                                       "piece",
                                       "static_friction",
                                       "linear_drag",
                                       "drag_coefficient",
                                       "charge",
                                       "grid",
                                       "stack",
                                       "burst",
                                       "copy"};

Vec3 read_colour(const TomlValue& value) {
    if (value.is_list()) {
        const Vec3 colour = value.vector();
        if (!Aabb{Vec3{0}, Vec3{1}}.contains(colour))
            value.fail("red, green and blue go from 0 to 1");
        return colour;
    }
    const std::string& text = value.text();
    try {
        return parse_colour(text);
    } catch (const Error& error) {
        value.fail(error.what());
    }
}

std::optional<Vec3> read_colour_key(const TomlTable& table) {
    const auto value = table.find(table.find("colour") ? "colour" : "color");
    return value ? std::optional{read_colour(*value)} : std::nullopt;
}

Label read_label(const TomlValue& value) {
    if (value.is_text())
        return {.text = value.text()};
    const TomlTable table = value.table();
    table.allow({"text", "face", "height", "colour", "color"});
    Label label{.colour = read_colour_key(table)};
    table.read("text", label.text);
    read_word(table, "face", label.face);
    table.read("height", label.height);
    return label;
}

BodyState read_state(const TomlTable& table, BodyState state) {
    table.read("position", state.position);
    if (const auto rotation = table.find("rotation")) {
        if (table.find("orientation"))
            rotation->fail("give either it or orientation");
        state.orientation = from_degrees(rotation->vector());
    }
    state.orientation = read_orientation(table).value_or(state.orientation);
    table.read("velocity", state.velocity);
    table.read("spin", state.spin);
    return state;
}

void read_matter(const TomlTable& table, const ReadContext& context, SceneBody& body) {
    if (const auto material = table.find("material")) {
        std::vector<std::string_view> names;
        for (const NamedMaterial& known : named_materials())
            names.push_back(known.name);
        set_material(body, named_materials()[material->choice(names)]);
        if (!context.defaults().static_friction)
            body.material.static_friction = 0;
        if (const auto friction = table.find("friction"))
            set_friction(body, friction->number());
    }
    table.read("restitution", body.material.restitution);
    table.read("friction", body.material.friction);
    table.read("rolling_friction", body.material.rolling_friction);
    table.read("static_friction", body.material.static_friction);
    table.read("density", body.density);
    table.read("mass", body.mass);
}

void read_counts(const TomlValue& value, Generator& generator) {
    const auto count = [](const TomlValue& item) { return static_cast<int>(item.integer(1, max_scene_bodies)); };
    if (generator.pattern == Pattern::burst) {
        generator.counts[0] = count(value);
    } else if (generator.pattern == Pattern::stack && !value.is_list()) {
        generator.counts[1] = count(value);
    } else {
        const std::vector<TomlValue> counts = value.list(3, 3);
        generator.counts = {count(counts[0]), count(counts[1]), count(counts[2])};
    }
}

Generator read_pattern(const TomlTable& table, Pattern pattern) {
    std::vector<std::string_view> keys{"count",  "jitter", "random_speed", "random_rotation", "seed", "colours",
                                       "colors", "omit",   "first"};
    if (pattern == Pattern::burst)
        keys.insert(keys.end(), {"speed", "radius"});
    else
        keys.emplace_back("spacing");
    if (pattern == Pattern::stack)
        keys.emplace_back("taper");
    table.allow(keys);

    Generator generator{.pattern = pattern, .seed = read_seed(table)};
    read_counts(table.at("count"), generator);
    if (const auto spacing = table.find("spacing"))
        generator.spacing = spacing->is_list() ? spacing->vector() : Vec3{spacing->number()};
    if (const auto first = table.find("first"))
        generator.first = static_cast<int>(first->integer(1, 1'000'000'000));
    table.read("taper", generator.taper);
    table.read("speed", generator.speed);
    table.read("radius", generator.radius);
    table.read("jitter", generator.jitter);
    table.read("random_speed", generator.random_speed);
    table.read("random_rotation", generator.random_rotation);
    if (const auto colours = table.find(table.find("colours") ? "colours" : "colors"))
        for (const TomlValue& colour : colours->list())
            generator.colours.push_back(read_colour(colour));
    with_place(table, [&] {
        check_vector("spacing", generator.spacing.value_or(Vec3{0}));
        check_range("speed", generator.speed, -1e9, 1e9);
        check_range("radius", generator.radius, 0, 1e9);
        check_range("jitter", generator.jitter, 0, 1e9);
        check_range("random_speed", generator.random_speed, 0, 1e9);
    });
    return generator;
}

/// The body that `table` describes. With a `base`, a table that has no `shape` key gives only what differs from it.
SceneBody read_description(const TomlTable& table, ReadContext& context, const SceneBody* base) {
    const bool whole = !base || table.find("shape");
    SceneBody body = whole ? SceneBody{.name = base ? base->name : ""} : *base;
    if (table.find("name"))
        body.name = read_name(table);
    body.shape = read_shape(table, context, base ? &base->shape : nullptr);
    body.state = read_state(table, body.state);
    table.read("sensor", body.sensor);
    if (whole)
        body.motion = usual_motion(body, false);
    read_word(table, "motion", body.motion);
    read_matter(table, context, body);
    table.read("linear_drag", body.linear_drag);
    table.read("drag_coefficient", body.drag_coefficient);
    table.read("charge", body.charge);
    table.read("stoppable", body.stoppable);
    table.read("rumble", body.rumble);
    if (const auto colour = read_colour_key(table))
        body.colour = colour;
    table.read("opacity", body.opacity);
    if (const auto label = table.find("label"))
        body.label = read_label(*label);
    return checked(table, std::move(body));
}

} // namespace

ShapePiece read_piece(const TomlTable& table, ReadContext& context) {
    table.allow({"shape", "radius", "height", "size", "formula", "bounds", "parameters", "file", "part", "vertices",
                 "triangles", "true_size", "scale", "position", "rotation", "orientation", "density", "colour",
                 "color"});
    ShapePiece piece{read_shape(table, context), read_state(table, {}).pose(), {}, read_colour_key(table)};
    table.read("density", piece.density);
    return checked(table, std::move(piece));
}

std::string read_name(const TomlTable& table) {
    const auto name = table.find("name");
    if (!name)
        return {};
    with_place(table, [&] { check_name(name->text()); });
    return name->text();
}

std::optional<Quat> read_orientation(const TomlTable& table) {
    const auto value = table.find("orientation");
    if (!value)
        return std::nullopt;
    if (value->list().size() != 4)
        value->fail("expected four numbers, as [w, x, y, z]");
    const std::vector<TomlValue> parts = value->list();
    Quat orientation{parts[0].number(), parts[1].number(), parts[2].number(), parts[3].number()};
    with_place(table, [&] { orientation = checked_orientation(orientation); });
    return orientation;
}

std::uint64_t read_seed(const TomlTable& table) {
    using Limits = std::numeric_limits<std::int64_t>;
    const auto seed = table.find("seed");
    return seed ? static_cast<std::uint64_t>(seed->integer(Limits::min(), Limits::max())) : 1;
}

SceneBody read_body(const TomlTable& table, ReadContext& context) {
    table.allow(std::span{body_keys}.subspan(1));
    SceneBody body = read_description(table, context, nullptr);
    for (const SolidSourcePtr& solid : solids_in(body.shape))
        if (const ShapePtr whole = body.motion == Motion::dynamic ? with_holes_filled(solid->shape) : solid->shape;
            whole != solid->shape)
            context.warn(table.at("shape"), static_cast<const Solid&>(*whole).warning());
    return body;
}

std::optional<Generator> read_generator(const TomlTable& table) {
    std::optional<Generator> generator;
    for (const Pattern pattern : {Pattern::grid, Pattern::stack, Pattern::burst}) {
        if (const auto value = table.find(word_for(pattern))) {
            if (generator)
                value->fail("give only one of grid, stack and burst");
            generator = read_pattern(value->table(), pattern);
        }
    }
    if (!generator && table.find("copy"))
        table.fail("copy", "it goes with a grid, a stack or a burst");
    return generator;
}

std::vector<BodyCopy> read_copies(const TomlTable& table, const SceneBody& body, const Generator& generator,
                                  ReadContext& context) {
    const std::string_view pattern = word_for(generator.pattern);
    if (body.shape.form == ShapeForm::plane)
        table.fail(pattern, "a plane cannot have copies");
    std::vector<BodyCopy> copies;
    for (SceneBody& copy : generate(body, generator)) {
        with_place(table, [&] { check_name(copy.name), check(copy.state); });
        if (body.name.empty())
            copy.name.clear();
        copies.push_back({std::move(copy), static_cast<int>(copies.size()) + 1});
    }
    const auto numbered = [&](const TomlValue& number) -> BodyCopy& {
        return copies[static_cast<std::size_t>(number.integer(1, std::ssize(copies)) - 1)];
    };
    if (const auto omit = table.at(pattern).table().find("omit"))
        for (const TomlValue& number : omit->list())
            numbered(number).number = 0;
    for (const TomlTable& changes : table.tables("copy")) {
        changes.allow(std::span{body_keys}.first(std::size(body_keys) - 4));
        BodyCopy& copy = numbered(changes.at("number"));
        if (copy.number == 0 || copy.table)
            changes.fail("number", copy.table ? "an earlier [[body.copy]] has it too" : "that copy is omitted");
        copy.body = read_description(changes, context, &copy.body);
        copy.table = changes;
    }
    std::erase_if(copies, [](const BodyCopy& copy) { return copy.number == 0; });
    return copies;
}

} // namespace carom::inline scenes
