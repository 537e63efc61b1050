#include "scenes/format/alignment.h"
#include "scenes/format/revision.h"
#include "scenes/format/toml_editor.h"
#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"

#include <filesystem>

namespace carom::inline scenes {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view frame_keys[]{"anchors", "axis", "local_anchors", "local_axis"};

TomlSpellings scene_spellings(const SceneSource& source) {
    return {.groups = {{"rotation", "orientation"},
                       {std::begin(frame_keys), std::end(frame_keys)},
                       {"limits", "lower", "upper"},
                       {"motor_speed", "motor_target", "max_force"},
                       {"source", "file"}},
            .synonyms = {{"colour", "color"}},
            .formulas = source.formulas()};
}

bool is_absolute(const std::string& written) {
    return fs::path{resolve_path("", written)}.is_absolute();
}

/// The user's names for files, as they read from another folder. They keep going through links where they can.
std::map<std::string, std::string> moved_spellings(const ReadContext& context, const std::string& folder) {
    std::map<std::string, std::string> spellings;
    for (const auto& [real, written] : context.spellings) {
        const std::string way =
            fs::path{resolve_path(context.folder, written)}.lexically_normal().lexically_relative(folder);
        if (is_absolute(written))
            spellings[real] = written;
        else if (!folder.empty() && canonical_path(resolve_path(folder, way)) == real)
            spellings[real] = way;
    }
    return spellings;
}

/// For joints, forces and tracks. `describe` gives the two tables of an item that the file has, from its table, its old
/// self and its new.
template <class Item, class Stem, class Write, class Describe>
void revise_named(Revision& revision, std::string_view key, std::vector<Item> SceneSetup::*list, Stem stem_of,
                  Write write, Describe describe) {
    const std::vector<Item>&old = revision.old.*list, &items = revision.scene.*list;
    const std::vector<TomlTable> tables = revision.source.root().tables(key);
    const auto names_of = [](const std::vector<Item>& all) {
        std::vector<std::string> names;
        for (const Item& item : all)
            names.push_back(item.name);
        return names;
    };
    Origins origins = align(names_of(old), names_of(items), [](std::size_t, std::size_t) { return 0; });
    const auto is_unnamed = [&](std::size_t index) { return origins[index] && !tables[*origins[index]].find("name"); };
    AutomaticNames names;
    for (std::size_t index = 0; index < items.size(); ++index)
        if (!is_unnamed(index))
            names.reserve(items[index].name);
    std::vector<TomlFields> before(old.size()), after(items.size());
    for (std::size_t index = 0; index < items.size(); ++index) {
        const Item& item = items[index];
        if (const auto was = origins[index])
            describe(tables[*was], old[*was], item, before[*was], after[index]);
        else
            after[index] = write(item);
        if (is_unnamed(index) && !names.holds({{stem_of(item), item.name}})) {
            before[*origins[index]].erase("name");
            after[index].erase("name");
            after[index].add("name", item.name);
        }
    }
    revision.before.add_sections(key, std::move(before));
    revision.after.add_sections(key, std::move(after), std::move(origins));
}

/// Whether the anchors and the axis that a table gives, perhaps in the world, make this joint of these bodies.
bool frame_holds(const TomlTable& table, const SceneJoint& was, const SceneJoint& joint, const SceneBody* a,
                 const SceneBody* b) {
    if (was.kind != joint.kind || was.b.empty() != joint.b.empty())
        return false;
    if (joint.kind == JointKind::gear)
        return true;
    const SceneJoint read = read_joint(table, [&](const TomlValue& name) { return name.text() == was.a ? *a : *b; });
    return read.anchor_a == joint.anchor_a && read.anchor_b == joint.anchor_b &&
           (read.axis == joint.axis || !has_axis(joint.kind));
}

/// The writer prefers `limits`, but a file that has `lower` or `upper` keeps them.
void split_limits(TomlFields& fields, const SceneJoint& joint) {
    if (fields.find("limits"))
        fields.add("lower", joint.lower).add("upper", joint.upper).erase("limits");
}

void revise_joints(Revision& revision) {
    std::unordered_map<std::string_view, const SceneBody*> bodies;
    if (!revision.scene.joints.empty())
        for (const SceneBody& body : revision.scene.bodies)
            bodies[body.name] = &body;
    const auto write = [&](const SceneJoint& joint) { return joint_fields(joint, bodies[joint.a], bodies[joint.b]); };
    const auto describe = [&](const TomlTable& table, const SceneJoint& was, const SceneJoint& joint,
                              TomlFields& before, TomlFields& after) {
        const bool keeps_frame = frame_holds(table, was, joint, bodies[joint.a], bodies[joint.b]);
        if (keeps_frame && was == joint)
            return;
        before = joint_fields(was);
        after = table.find("local_anchors") ? joint_fields(joint) : write(joint);
        for (const std::string_view key : frame_keys) {
            before.erase(key);
            if (keeps_frame)
                after.erase(key);
        }
        for (TomlFields::Entry& entry : after.entries())
            if (entry.key.ends_with("axis"))
                entry.usual = entry.text == toml_text(SceneJoint{}.axis);
        if (table.find("lower") || table.find("upper")) {
            split_limits(before, was);
            split_limits(after, joint);
        }
    };
    revise_named(
        revision, "joint", &SceneSetup::joints, [](const SceneJoint& joint) { return word_for(joint.kind); }, write,
        describe);
}

/// For forces and tracks, whose names all have one stem.
template <class Item>
void revise_items(Revision& revision, std::string_view key, std::vector<Item> SceneSetup::*list,
                  TomlFields (*write)(const Item&)) {
    const auto describe = [&](const TomlTable&, const Item& was, const Item& item, TomlFields& before,
                              TomlFields& after) {
        if (was != item) {
            before = write(was);
            after = write(item);
        }
    };
    revise_named(
        revision, key, list, [&](const Item&) { return key; }, write, describe);
}

void add_opening(TomlFields& fields, const Scene& scene) {
    fields.append(presentation_fields(scene.presentation));
    fields.add_section("world", world_fields(scene.world));
    if (scene.presentation.camera)
        fields.add_section("camera", camera_fields(*scene.presentation.camera));
    fields.add_section("handout", handout_fields(scene.presentation.handout));
}

void add_ending(TomlFields& fields, const Scene& scene) {
    fields.add_sections("pair", each(scene.pairs, pair_fields));
    fields.add_sections("fluid", each(scene.world.physics.fluids, fluid_fields));
    fields.add_sections("binding", each(scene.bindings, binding_fields));
    fields.add_sections("watch", each(scene.watches, watch_fields));
    fields.add_sections("measure", each(scene.measures, measure_fields));
    fields.add_sections("plot", each(scene.presentation.plots, plot_fields));
    fields.add_sections("meter", each(scene.presentation.meters, meter_fields));
}

void revise_script(Revision& revision) {
    TomlFields was = script_fields(revision.old.script, revision.context);
    if (const auto table = revision.source.root().find("script"))
        revision.follow_move(table->table(), was);
    revision.before.add_section("script", std::move(was));
    if (revision.scene.script != SceneScript{} || revision.old.script.file.empty())
        revision.after.add_section("script", script_fields(revision.scene.script, revision.context));
}

std::string revised_bytes(const SceneFile& original, const Scene& scene, const std::string& path,
                          bool parameters_agree = false) {
    SceneSource source{original};
    const Scene old = source.read_scene();
    // The parameters come first, so that a number which has only followed them is no edit.
    if (!parameters_agree && old.parameters != scene.parameters)
        return revised_bytes(with_parameters_written(original, old.parameters, scene.parameters), scene, path, true);
    const ReadContext& read = source.context();
    Revision revision{
        source, old, scene, {.folder = folder_for(path), .version = read.version.value_or(1), .revising = true}};
    revision.moved = path.empty() || canonical_path(revision.context.folder) != canonical_path(read.folder);
    revision.context.spellings = revision.moved ? moved_spellings(read, revision.context.folder) : read.spellings;
    add_opening(revision.before, old);
    add_opening(revision.after, scene);
    revise_bodies(revision);
    revise_joints(revision);
    revise_items(revision, "force", &SceneSetup::forces, force_fields);
    revise_items(revision, "track", &SceneSetup::tracks, track_fields);
    add_ending(revision.before, old);
    add_ending(revision.after, scene);
    revise_script(revision);
    // A recording that is saved as a scene is one no more.
    revision.before.add_section("recording", {});
    return revised_toml(original.bytes, revision.before, revision.after, scene_spellings(source));
}

bool holds(const SceneFile& file, const Scene& scene) {
    const Scene read = SceneSource{file}.read_scene();
    return read == scene || plain_scene_text(read) == plain_scene_text(scene);
}

std::string as_comments(const std::string& bytes) {
    std::string text = "\n# This file could not be changed in place. It read:\n# ";
    for (const char c : decode_text(bytes))
        c == '\n' ? text += "\n# " : text += c;
    return text + '\n';
}

} // namespace

void Revision::follow_move(const TomlTable& table, TomlFields& was) const {
    if (const auto file = table.find("file"); file && moved && !is_absolute(file->text())) {
        was.erase("file");
        was.add("file", "");
    }
    for (TomlFields::Entry& entry : was.entries())
        for (std::size_t k = 0; entry.key == "piece" && k < entry.tables.size(); ++k)
            follow_move(table.tables("piece")[k], entry.tables[k]);
}

bool AutomaticNames::holds(const std::vector<std::pair<std::string_view, std::string>>& items) {
    auto numbers = numbers_;
    const NameTest taken = [&](const std::string& name) { return written_.contains(name); };
    const bool all = std::ranges::all_of(items, [&](const auto& item) {
        return numbered_name(std::string{item.first}, numbers[item.first], taken) == item.second;
    });
    if (all)
        numbers_ = std::move(numbers);
    else
        for (const auto& [stem, name] : items)
            reserve(name);
    return all;
}

SceneFile with_parameters_written(SceneFile file, const std::vector<SceneParameter>& was,
                                  const std::vector<SceneParameter>& now) {
    file.bytes = revised_toml(file.bytes, TomlFields{}.add_sections("parameter", each(was, parameter_fields)),
                              TomlFields{}.add_sections("parameter", each(now, parameter_fields)));
    return file;
}

SceneFile revised(const SceneFile& opened, const Scene& scene, const std::string& path) {
    const Wording* own = scene.wording.get();
    const SceneFile& original =
        own && (own->reworded || (own->has_formulas && opened.bytes.empty())) ? own->file : opened;
    SceneFile file{path.empty() ? "" : absolute_path(path), {}, solids_of(scene)};
    if (!original.bytes.empty()) {
        try {
            file.bytes = revised_bytes(original, scene, path);
            if (holds(file, scene))
                return file;
        } catch (const Error&) {
            // Such as a link that leads elsewhere by now. The scene is saved all the same, and so is the old text.
        }
    }
    file.bytes = plain_scene_text(scene, path) + (original.bytes.empty() ? "" : as_comments(original.bytes));
    return file;
}

} // namespace carom::inline scenes
