#include "scenes/document/parameters.h"
#include "scenes/document/readings.h"
#include "scenes/document/references.h"
#include "scenes/format/presets.h"
#include "scenes/format/scene_source.h"
#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace carom::inline scenes {
namespace {

constexpr std::size_t max_scene_file_bytes = 256 * mebibyte;

std::string scene_file_text(std::string_view bytes, const std::string& path) {
    std::string text = decode_text(std::string{bytes});
    if (text.find('\0') != std::string::npos)
        throw Error{printable(path) + ": this is not a text file in UTF-8 or UTF-16"};
    return text;
}

/// The items of one kind, by name.
class Names {
public:
    explicit Names(std::string_view noun) : noun_{noun} {}

    /// Notes the next item. It may have no name yet.
    void add(const std::string& name, const TomlTable& table) {
        if (!name.empty() && !indices_.emplace(name, lines_.size()).second)
            table.fail("name", fmt::format("the {} on line {} is also named {}", noun_, lines_[indices_.at(name)],
                                           cited(name)));
        lines_.push_back(table.value().line());
    }

    /// Names the rest, once all the names that the file gives are known.
    template <class Item, class Stem>
    void complete(std::vector<Item>& items, Stem stem_of) {
        std::map<std::string, std::uint64_t> numbers;
        for (std::size_t index = 0; index < items.size(); ++index) {
            if (!items[index].name.empty())
                continue;
            const std::string stem{stem_of(items[index])};
            items[index].name = numbered_name(stem, numbers[stem], [&](auto& name) { return indices_.contains(name); });
            indices_.emplace(items[index].name, index);
        }
    }

    bool has(const std::string& name) const { return indices_.contains(name); }

    std::size_t find(const TomlValue& name) const {
        if (const auto found = indices_.find(name.text()); found != indices_.end())
            return found->second;
        std::vector<std::string_view> known(lines_.size());
        for (const auto& [other, index] : indices_)
            known[index] = other;
        name.fail(fmt::format("there is no {} named {}", noun_, cited(name.text())) +
                  (known.empty() ? "" : fmt::format("; did you mean {}?", cited(nearest_word(name.text(), known)))));
    }

    void find_all(const std::optional<TomlValue>& names) const {
        for (const TomlValue& name : names ? names->list() : std::vector<TomlValue>{})
            find(name);
    }

private:
    std::string_view noun_;
    std::unordered_map<std::string, std::size_t> indices_;
    std::vector<int> lines_;
};

/// Reads the lists of a scene file, and checks that what they name exists.
class ListReader {
public:
    ListReader(const TomlTable& root, Scene& scene, std::vector<BodyOrigin>& origins)
        : root_{root}, scene_{scene}, origins_{origins} {}

    void read(ReadContext& context) {
        read_bodies(context);
        read_pairs();
        read_joints();
        read_tracks();
        read_bindings();
        for (const TomlTable& table : root_.tables("watch")) {
            scene_.watches.push_back(read_watch(table));
            bodies_.find(table.at("body"));
            bodies_.find_all(table.find("others"));
        }
        if (const auto& camera = scene_.presentation.camera; camera && !camera->follow.empty())
            bodies_.find(root_.at("camera").table().at("follow"));
        if (const auto handout = root_.find("handout"))
            bodies_.find_all(handout->table().find("diagrams"));
        for (const TomlTable& meter : root_.tables("meter"))
            for (const TomlValue& name : meter.find("bodies") ? meter.at("bodies").list() : std::vector<TomlValue>{})
                if (!name.text().empty())
                    bodies_.find(name);
        read_readings();
        warn_of_short_pulleys(context);
        warn_of_idle_forces(context);
    }

private:
    void warn_of_short_pulleys(const ReadContext& context) const {
        const std::vector<TomlTable> tables = root_.tables("joint");
        for (std::size_t index = 0; index < tables.size(); ++index) {
            const SceneJoint& joint = scene_.joints[index];
            if (joint.kind != JointKind::pulley || !joint.length)
                continue;
            const std::vector<TomlValue> names = tables[index].at("bodies").list();
            const auto end = [&](std::size_t which, const Vec3& anchor) {
                return which < names.size() ? scene_.bodies[bodies_.find(names[which])].state.pose().to_world(anchor)
                                            : anchor;
            };
            const double span = length_between(joint, end(0, joint.anchor_a), end(1, joint.anchor_b));
            if (*joint.length < (1 - 1e-3) * span)
                context.warn(tables[index].at("length"),
                             fmt::format("the length of {} is {:.6g} m, but its rope needs {:.6g} m to reach from the "
                                         "anchors to the wheels. The bodies will be jerked towards the wheels",
                                         cited(joint.name), *joint.length, span));
        }
    }

    void warn_of_idle_forces(const ReadContext& context) const {
        for (const TomlTable& table : root_.tables("force"))
            if (const SceneBody& body = scene_.bodies[bodies_.find(table.at("body"))]; body.motion != Motion::dynamic)
                context.warn(table.at("body"),
                             fmt::format("the body {} is {}, so no force moves it. It needs motion = \"dynamic\"",
                                         cited(body.name), word_for(body.motion)));
    }

    void read_bodies(ReadContext& context) {
        const std::vector<TomlTable> tables = root_.tables("body");
        std::size_t total = 0;
        for (const TomlTable& table : tables) {
            const auto generator = read_generator(table);
            if ((total += generator ? copy_count(*generator) : 1) > max_scene_bodies)
                table.value().fail("a scene holds at most " + counted(max_scene_bodies, "body", "bodies"));
        }
        scene_.bodies.reserve(total);
        for (std::size_t index = 0; index < tables.size(); ++index) {
            const TomlTable& table = tables[index];
            SceneBody body = read_body(table, context);
            if (const auto generator = read_generator(table)) {
                for (BodyCopy& copy : read_copies(table, body, *generator, context))
                    add_body(std::move(copy.body), table, {index, copy.number, copy.table});
            } else {
                add_body(std::move(body), table, {index});
            }
        }
        bodies_.complete(scene_.bodies, [](const SceneBody& body) { return word_for(body.shape.form); });
    }

    void add_body(SceneBody body, const TomlTable& table, BodyOrigin origin) {
        const TomlTable own = origin.copy.value_or(table);
        bodies_.add(body.name, own);
        motion_given_.push_back(own.find("motion") || (!own.find("shape") && table.find("motion")));
        origin.named = !body.name.empty();
        origins_.push_back(origin);
        scene_.bodies.push_back(std::move(body));
    }

    void read_pairs() {
        std::set<std::pair<std::string, std::string>> seen;
        for (const TomlTable& table : root_.tables("pair")) {
            const ScenePair pair = read_pair(table);
            bodies_.find_all(table.find("between"));
            if (!seen.insert(std::minmax(pair.a, pair.b)).second)
                table.fail("between", "an earlier [[pair]] is for the same two bodies");
            scene_.pairs.push_back(pair);
        }
    }

    void read_joints() {
        for (const TomlTable& table : root_.tables("joint")) {
            scene_.joints.push_back(
                read_joint(table, [&](const TomlValue& name) { return scene_.bodies[bodies_.find(name)]; }));
            bodies_.find_all(table.find("bodies"));
            joints_.add(scene_.joints.back().name, table);
        }
        joints_.complete(scene_.joints, [](const SceneJoint& joint) { return word_for(joint.kind); });
        const std::vector<TomlTable> tables = root_.tables("joint");
        for (const TomlTable& table : tables)
            if (const auto geared = table.find("joints"))
                for (const TomlValue& name : geared->list())
                    with_place(table, [&] { check_geared(name.text(), &scene_.joints[joints_.find(name)]); });
    }

    void read_tracks() {
        for (const TomlTable& table : root_.tables("track")) {
            const Track& track = scene_.tracks.emplace_back(read_track(table));
            if (driven_body(table.at("body")).motion != Motion::kinematic && track.playing)
                table.fail("body",
                           fmt::format("{} must have motion = \"kinematic\" to follow a track", cited(track.body)));
            tracks_.add(track.name, table);
        }
        tracks_.complete(scene_.tracks, [](const Track&) { return "track"; });
    }

    void read_bindings() {
        for (const TomlTable& table : root_.tables("binding")) {
            const Binding& binding = scene_.bindings.emplace_back(read_binding(table));
            if (binding.target == BindingTarget::position || binding.target == BindingTarget::tilt) {
                driven_body(table.at("body"));
            } else if (drives_body(binding.target)) {
                bodies_.find(table.at("body"));
            } else if (binding.target == BindingTarget::motor) {
                joints_.find(table.at("joint"));
            } else if (binding.target == BindingTarget::track) {
                const Track& track = scene_.tracks[tracks_.find(table.at("track"))];
                if (!binding.range.empty() && !find_named(track.ranges, binding.range))
                    table.fail("range", fmt::format("{} has no range {}", cited(track.name), cited(binding.range)));
            }
        }
    }

    void read_readings() {
        const NameTest is_body = [&](const std::string& name) { return bodies_.has(name); };
        Names forces{"force"};
        for (const TomlTable& table : root_.tables("force")) {
            const SceneForce& force = scene_.forces.emplace_back(read_force(table));
            bodies_.find(table.at("body"));
            with_place(table, [&] { check(force, {scene_, is_body}); });
            forces.add(force.name, table);
        }
        forces.complete(scene_.forces, [](const SceneForce&) { return "force"; });
        for (const TomlTable& table : root_.tables("measure")) {
            const SceneMeasure measure = read_measure(table);
            with_place(table, [&] { check(measure, {scene_, is_body}); });
            scene_.measures.push_back(measure);
        }
        for (const TomlTable& table : root_.tables("plot"))
            with_place(table, [&] { check(read_plot(table), {scene_, is_body}); });
    }

    /// A body that is told where to be is kinematic, unless the file says otherwise.
    const SceneBody& driven_body(const TomlValue& name) {
        const std::size_t index = bodies_.find(name);
        if (!motion_given_[index])
            scene_.bodies[index].motion = Motion::kinematic;
        return scene_.bodies[index];
    }

    TomlTable root_;
    Scene& scene_;
    std::vector<BodyOrigin>& origins_;
    Names bodies_{"body"}, joints_{"joint"}, tracks_{"track"};
    std::vector<bool> motion_given_;
};

/// Whether a file lies in the folder or below it, and is not hidden there. What a stranger's scene can name otherwise,
/// such as a key in a home folder, would go into any recording of it.
bool is_in_plain_sight(const std::string& real_file, const std::string& folder) {
    const std::string inside = std::filesystem::path{canonical_path(folder)} / "";
    // Links that cannot be followed to their end, as when the way is too long to be named, may lead anywhere.
    std::error_code failure;
    return std::filesystem::canonical(real_file, failure) == real_file && real_file.starts_with(inside) &&
           real_file.find("/.", inside.size() - 1) == std::string::npos;
}

} // namespace

std::string file_or_preset_bytes(const std::string& name) {
    if (!path_exists(name) || is_folder(name))
        if (const auto text = preset_text(name))
            return std::string{*text};
    if (path_exists(name) || name.find_first_of("./") != std::string::npos)
        return read_file(name, max_scene_file_bytes);
    const std::vector<std::string_view> names = preset_names();
    throw Error{fmt::format("{}: there is no such file or preset; did you mean '{}'?", printable(name),
                            nearest_word(name, names))};
}

SceneSource::SceneSource(std::string_view bytes, const std::string& path, const ReadOptions& options)
    : SceneSource{bytes, path, path.empty() ? "scene" : path, options} {}

SceneSource::SceneSource(const SceneFile& file) : SceneSource{file.bytes, file.path, "", {}} {
    context_.revising = true;
    for (const SolidSourcePtr& solid : file.solids)
        context_.remember(solid);
}

SceneSource::SceneSource(std::string_view bytes, const std::string& path, const std::string& name,
                         const ReadOptions& options)
    : original_{path.empty() ? "" : absolute_path(path), std::string{bytes}}, file_{scene_file_text(bytes, path), name},
      context_{.folder = absolute_path(parent_folder(path)), .options = options} {
    if (root().keys().empty())
        throw Error{file_.name() + ": the file holds no scene"};
    for (const SolidSourcePtr& solid : options.known_solids)
        context_.remember(solid);
    for (const std::string& assignment : options.overrides)
        file_.set(assignment);
    file_.check_version(format_version);
    const auto version = root().find("version");
    context_.version = version ? std::optional{static_cast<int>(version->integer(1, format_version))} : std::nullopt;
}

Scene SceneSource::read_scene() {
    if (root().find("assembly"))
        root().fail("assembly", "this file is an assembly, not a scene to simulate: open it with carom assembly");
    root().allow({"version",   "title", "description", "controls", "world",   "camera", "body",
                  "pair",      "joint", "track",       "binding",  "watch",   "script", "recording",
                  "parameter", "fluid", "force",       "measure",  "handout", "plot",   "meter"});
    read_parameters();
    Scene scene;
    scene.parameters = parameters_;
    scene.presentation = read_presentation(root());
    if (const auto world = root().find("world"))
        scene.world = read_world(world->table());
    if (!scene.world.physics.fluids.empty())
        root().at("world").table().fail("fluid", "write [[fluid]], outside the world's table");
    read_fluids(root(), scene.world);
    ListReader{root(), scene, origins_}.read(context_);
    if (const auto script = root().find("script"))
        scene.script = read_script(script->table());
    scene.script.version = context_.version.value_or(1);
    if (const auto version = root().find("script") ? root().at("script").table().find("version") : std::nullopt)
        scene.script.version = static_cast<int>(version->integer(1, format_version));
    scene.wording = {std::make_shared<const Wording>(wording_of(scene))};
    return scene;
}

void SceneSource::read_parameters() {
    file_.formula_value = [this](const std::string& text) {
        const auto known = formulas_.find(text);
        return known != formulas_.end() ? known->second : formulas_[text] = value_of(text, parameters_);
    };
    Names names{"parameter"};
    for (const TomlTable& table : root().tables("parameter")) {
        if (parameters_.size() == max_parameters)
            table.value().fail("a scene holds at most " + counted(max_parameters, "parameter"));
        parameters_.push_back(read_parameter(table));
        names.add(parameters_.back().name, table);
    }
}

Wording SceneSource::wording_of(const Scene& scene) const {
    Wording wording{original_, !formulas_.empty()};
    wording.file.solids = solids_of(scene);
    if (formulas_.empty())
        return wording;
    const auto note = [&](const TomlValue& value, const SetFormula& place) {
        if (const auto known = value.is_text() ? formulas_.find(value.text()) : formulas_.end();
            known != formulas_.end())
            wording.formulas[formula_path(place)] = {known->first, known->second};
    };
    const auto note_table = [&](const TomlTable& table, const std::string& kind, const std::string& name) {
        for (const std::string_view key : table.keys()) {
            const TomlValue value = table.at(key);
            note(value, {kind, name, std::string{key}});
            if (value.is_list() && value.list().size() == 3)
                for (const int axis : {0, 1, 2})
                    note(value.list()[static_cast<std::size_t>(axis)], {kind, name, std::string{key}, axis});
        }
    };
    if (const auto world = root().find("world"))
        note_table(world->table(), "world", "");
    const std::vector<TomlTable> bodies = root().tables("body"), joints = root().tables("joint");
    for (std::size_t index = 0; index < origins_.size(); ++index)
        if (origins_[index].number == 0)
            note_table(bodies[origins_[index].table], "body", scene.bodies[index].name);
    for (std::size_t index = 0; index < joints.size(); ++index)
        note_table(joints[index], "joint", scene.joints[index].name);
    const std::vector<TomlTable> pairs = root().tables("pair");
    for (std::size_t index = 0; index < pairs.size(); ++index)
        note_table(pairs[index], "pair", pair_name(scene.pairs[index]));
    std::size_t number = 0;
    for (const TomlTable& fluid : root().tables("fluid"))
        note_table(fluid, "fluid", std::to_string(++number));
    return wording;
}

SceneScript SceneSource::read_script(const TomlTable& table) {
    table.allow({"source", "file", "version"});
    if (const auto file = table.find("file")) {
        if (table.find("source"))
            file->fail("give either it or source");
        const std::string path = context_.file(*file);
        if (context_.revising)
            return {.file = path};
        const auto& allow = context_.options.allow_script;
        if (!is_in_plain_sight(path, context_.folder) && !(allow && allow(path)))
            throw ScriptNeedsConsent{
                fmt::format(
                    "{}: the script '{}' is outside the scene's folder, or hidden, and is not read without consent",
                    file->place(), printable(path)),
                path};
        try {
            return {.source = read_text_file(path, max_script_bytes), .file = path, .origin = path};
        } catch (const Error& error) {
            file->fail(error.what());
        }
    }
    const TomlValue source = table.at("source");
    const std::string& text = source.text();
    if (text.size() > max_script_bytes)
        source.fail("a script must not be longer than 4 MiB");
    // Counted back from the end, because TOML drops a line break that follows the opening quotes.
    const int breaks = static_cast<int>(std::count(text.begin(), text.end(), '\n'));
    return {
        .source = text, .origin = file_.name(), .first_line = std::max({1, source.line(), source.end_line() - breaks})};
}

Scene parse_scene(std::string_view text, const std::string& path, const ReadOptions& options) {
    return SceneSource{text, path, options}.read_scene();
}

Scene load_scene(const std::string& path_or_preset, const ReadOptions& options) {
    return parse_scene(file_or_preset_bytes(path_or_preset), path_or_preset, options);
}

} // namespace carom::inline scenes
