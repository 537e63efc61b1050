#include "scenes/format/command_tables.h"

namespace carom::inline scenes {
namespace {

/// In the order of Command's alternatives.
constexpr std::string_view command_words[]{
    "add_bodies",    "remove_bodies",    "edit_bodies",    "set_states",   "set_world",    "set_pair",
    "set_joint",     "remove_joint",     "set_track",      "remove_track", "set_bindings", "set_watches",
    "set_script",    "set_presentation", "set_parameters", "set_formula",  "set_measures", "set_force",
    "remove_force",  "apply_impulse",    "apply_force",    "grab",         "move_grab",    "release",
    "control_track", "evaluate"};
static_assert(std::size(command_words) == std::variant_size_v<Command>);

// Each kind lists its members once, for a Writer or a Reader to visit.

void members(auto& member, AddBodies& c) {
    member("bodies", c.bodies), member("joints", c.joints), member("pairs", c.pairs), member("forces", c.forces);
}
void members(auto& member, RemoveBodies& c) {
    member("names", c.names);
}
void members(auto& member, BodyEdit& c) {
    member("name", c.name), member("body", c.body);
}
void members(auto& member, EditBodies& c) {
    member("edits", c.edits);
}
void members(auto& member, StateChange& c) {
    member("name", c.name), member("position", c.position), member("orientation", c.orientation);
    member("velocity", c.velocity), member("spin", c.spin), member("rotation", c.rotation), member("axes", c.axes);
}
void members(auto& member, SetStates& c) {
    member("changes", c.changes);
}
void members(auto& member, SetWorld& c) {
    member("world", c.world);
}
void members(auto& member, SetPair& c) {
    member("pair", c.pair);
}
void members(auto& member, SetJoint& c) {
    member("joint", c.joint);
}
void members(auto& member, RemoveJoint& c) {
    member("name", c.name);
}
void members(auto& member, SetForce& c) {
    member("force", c.force);
}
void members(auto& member, RemoveForce& c) {
    member("name", c.name);
}
void members(auto& member, SetTrack& c) {
    member("track", c.track);
}
void members(auto& member, RemoveTrack& c) {
    member("name", c.name);
}
void members(auto& member, SetBindings& c) {
    member("bindings", c.bindings);
}
void members(auto& member, SetWatches& c) {
    member("watches", c.watches);
}
void members(auto& member, SetScript& c) {
    member("source", c.script.source);
}
void members(auto& member, SetPresentation& c) {
    member("presentation", c.presentation);
}
// These two start a new run, so no recording holds them.
void members(auto&, SetParameters&) {}
void members(auto&, SetFormula&) {}
void members(auto& member, SetMeasures& c) {
    member("measures", c.measures);
}
void members(auto& member, ApplyImpulse& c) {
    member("body", c.body), member("impulse", c.impulse), member("point", c.point);
}
void members(auto& member, ApplyForce& c) {
    member("body", c.body), member("force", c.force), member("torque", c.torque);
}
void members(auto& member, Grab& c) {
    member("body", c.body), member("point", c.point);
}
void members(auto& member, MoveGrab& c) {
    member("target", c.target);
}
void members(auto&, Release&) {}
void members(auto& member, ControlTrack& c) {
    member("track", c.track), member("speed", c.speed), member("loop", c.loop), member("range", c.range);
    member("time", c.time), member("playing", c.playing);
}
void members(auto& member, Evaluate& c) {
    member("code", c.code);
}

template <class Type, class... Types>
concept OneOf = (std::same_as<Type, Types> || ...);

struct Writer {
    const WriteContext& context;
    TomlFields fields;

    template <class Value>
    void operator()(std::string_view key, Value& value) {
        fields.add(key, written(value));
    }
    template <class Value>
    void operator()(std::string_view key, std::optional<Value>& value) {
        if (value)
            (*this)(key, *value);
    }
    template <class Value>
    void operator()(std::string_view key, std::vector<Value>& values) {
        std::vector<std::string> items;
        for (Value& value : values)
            items.push_back(toml_text(written(value)));
        if (!items.empty())
            fields.add_text(key, toml_list(items));
    }
    void operator()(std::string_view key, glm::bvec3& axes) {
        fields.add(key, std::vector<bool>{axes.x, axes.y, axes.z}, {true, true, true});
    }

    auto written(const OneOf<std::string, double, bool, Vec3, Quat> auto& value) const { return value; }
    static std::string_view written(Loop loop) { return word_for(loop); }
    TomlFields written(const SceneBody& body) const { return body_fields(body, context); }
    static TomlFields written(const SceneWorld& world) {
        TomlFields table = world_fields(world);
        return world.physics.fluids.empty() ? table : table.add("fluid", each(world.physics.fluids, fluid_fields));
    }
    static TomlFields written(const SceneForce& force) { return force_fields(force); }
    static TomlFields written(const ScenePair& pair) { return pair_fields(pair); }
    static TomlFields written(const SceneJoint& joint) { return joint_fields(joint); }
    static TomlFields written(const Track& track) { return track_fields(track); }
    static TomlFields written(const Binding& binding) { return binding_fields(binding); }
    static TomlFields written(const RiskWatch& watch) { return watch_fields(watch); }
    static TomlFields written(const SceneMeasure& measure) { return measure_fields(measure); }
    static TomlFields written(const Presentation& presentation) {
        TomlFields table = presentation_fields(presentation);
        if (presentation.handout != Handout{})
            table.add("handout", handout_fields(presentation.handout));
        if (!presentation.plots.empty())
            table.add("plot", each(presentation.plots, plot_fields));
        if (!presentation.meters.empty())
            table.add("meter", each(presentation.meters, meter_fields));
        return presentation.camera ? table.add("camera", camera_fields(*presentation.camera)) : table;
    }
    TomlFields written(OneOf<BodyEdit, StateChange> auto& item) const {
        Writer inner{context};
        members(inner, item);
        return inner.fields;
    }
};

struct Reader {
    TomlTable table;
    ReadContext& context;
    std::vector<std::string_view> keys; ///< Those that the table may hold.

    template <class Item>
    void read_members(Item& item) {
        members(*this, item);
        table.allow(keys);
    }

    template <class Value>
    void operator()(std::string_view key, Value& value) {
        keys.push_back(key);
        read(table.at(key), value);
    }
    template <class Value>
    void operator()(std::string_view key, std::optional<Value>& value) {
        keys.push_back(key);
        if (const auto found = table.find(key))
            read(*found, value.emplace());
    }
    template <class Value>
    void operator()(std::string_view key, std::vector<Value>& values) {
        keys.push_back(key);
        if (const auto found = table.find(key))
            for (const TomlValue& item : found->list())
                read(item, values.emplace_back());
    }
    void operator()(std::string_view key, glm::bvec3& axes) {
        keys.push_back(key);
        if (const auto found = table.find(key)) {
            const std::vector<TomlValue> flags = found->list(3, 3);
            axes = {flags[0].flag(), flags[1].flag(), flags[2].flag()};
        }
    }

    static void read(const TomlValue& from, std::string& to) { to = from.text(); }
    static void read(const TomlValue& from, double& to) { to = from.number(); }
    static void read(const TomlValue& from, bool& to) { to = from.flag(); }
    static void read(const TomlValue& from, Vec3& to) { to = from.vector(); }
    void read(const TomlValue&, Quat& to) const { to = *read_orientation(table); }
    static void read(const TomlValue& from, Loop& to) { to = static_cast<Loop>(from.choice(words_for(to))); }
    void read(const TomlValue& from, SceneBody& to) const { to = read_body(from.table(), context); }
    static void read(const TomlValue& from, SceneWorld& to) { to = read_world(from.table()); }
    static void read(const TomlValue& from, ScenePair& to) { to = read_pair(from.table()); }
    static void read(const TomlValue& from, Track& to) { to = read_track(from.table()); }
    static void read(const TomlValue& from, Binding& to) { to = read_binding(from.table()); }
    static void read(const TomlValue& from, RiskWatch& to) { to = read_watch(from.table()); }
    static void read(const TomlValue& from, SceneForce& to) { to = read_force(from.table()); }
    static void read(const TomlValue& from, SceneMeasure& to) { to = read_measure(from.table()); }
    static void read(const TomlValue& from, SceneJoint& to) {
        to = read_joint(from.table(), [](const TomlValue& name) -> SceneBody { name.fail("give local_anchors here"); });
    }
    static void read(const TomlValue& from, Presentation& to) {
        from.table().allow({"title", "description", "controls", "camera", "handout", "plot", "meter"});
        to = read_presentation(from.table());
    }
    void read(const TomlValue& from, OneOf<BodyEdit, StateChange> auto& to) const {
        Reader{from.table(), context}.read_members(to);
    }
};

template <std::size_t... Index>
Command empty_command(std::size_t index, std::index_sequence<Index...>) {
    const Command commands[]{Command{std::in_place_index<Index>}...};
    return commands[index];
}

} // namespace

TomlFields command_fields(const Command& command, const WriteContext& context) {
    Writer writer{context};
    writer.fields.add("command", command_words[command.index()]);
    std::visit([&](auto kind) { members(writer, kind); }, command);
    return writer.fields;
}

Command read_command(const TomlTable& table, ReadContext& context) {
    Command command =
        empty_command(table.at("command").choice(command_words), std::make_index_sequence<std::size(command_words)>{});
    std::visit([&](auto& kind) { Reader{table, context, {"tick", "command"}}.read_members(kind); }, command);
    return command;
}

} // namespace carom::inline scenes
