#include "scenes/document/parameters.h"
#include "scenes/format/revision.h"
#include "scenes/format/toml_editor.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// The scene's own text, with all its edits.
SceneFile present_text(const Scene& scene) {
    const SceneFile none, &own = scene.wording ? scene.wording->file : none;
    return revised(own, scene, own.path);
}

Scene read_reworded(const SceneFile& file, const SceneScript& script) {
    Scene scene = SceneSource{file}.read_scene();
    Wording wording = *scene.wording;
    wording.reworded = true;
    scene.wording = {std::make_shared<const Wording>(std::move(wording))};
    scene.script = script;
    return scene;
}

Scene with_pair(Scene scene, const std::string& name) {
    const std::size_t split = name.find('\n');
    if (std::ranges::count(scene.pairs, name, pair_name) == 0)
        scene.pairs.push_back({name.substr(0, split), name.substr(split + 1)});
    return scene;
}

template <class Item>
std::size_t place_of(const std::vector<Item>& items, const SetFormula& formula) {
    if (const Item* item = find_named(items, formula.name))
        return static_cast<std::size_t>(item - items.data());
    throw Error{"the scene does not start with a " + formula.table + " named " + cited(formula.name)};
}

/// Which of the file's tables of its kind the formula is for.
std::size_t table_index(const SceneSource& source, const Scene& scene, const SetFormula& formula) {
    if (formula.table == "pair")
        return static_cast<std::size_t>(std::ranges::find(scene.pairs, formula.name, pair_name) - scene.pairs.begin());
    if (formula.table == "joint")
        return place_of(scene.joints, formula);
    if (const auto number = parse_integer(formula.name); number && formula.table == "fluid") {
        check_range("fluid", static_cast<double>(*number), 1, static_cast<double>(scene.world.physics.fluids.size()));
        return static_cast<std::size_t>(*number - 1);
    }
    if (formula.table != "body")
        throw Error{"no formula can be set in " + cited(formula.table)};
    const BodyOrigin& origin = source.origins()[place_of(scene.bodies, formula)];
    if (origin.number > 0)
        throw Error{cited(formula.name) + " is one of a generator's copies, whose formulas are set in the file"};
    return origin.table;
}

/// The key's new value. The rest of a vector is as the table gives it, or else as in `unwritten`.
std::string value_with(const std::optional<TomlValue>& written, const Vec3& unwritten, const SetFormula& formula) {
    if (!formula.axis)
        return formula_text(formula.text);
    std::vector<std::string> parts{toml_text(unwritten.x), toml_text(unwritten.y), toml_text(unwritten.z)};
    for (std::size_t k = 0; written && k < parts.size(); ++k) {
        const TomlValue part = written->list(3, 3)[k];
        parts[k] = part.is_text() ? toml_text(part.text()) : toml_text(part.number());
    }
    parts.at(static_cast<std::size_t>(*formula.axis)) = formula_text(formula.text);
    return toml_list(parts);
}

/// Adds a section for each of the file's tables of a kind.
void revise_tables(TomlFields& before, TomlFields& after, const std::string& key, std::vector<TomlFields> earlier,
                   std::vector<TomlFields> later) {
    std::vector<std::optional<std::size_t>> origins;
    for (std::size_t k = 0; k < earlier.size(); ++k)
        origins.emplace_back(k);
    before.add_sections(key, std::move(earlier));
    after.add_sections(key, std::move(later), std::move(origins));
}

bool has_formula(const TomlValue& value) {
    return value.is_list() ? std::ranges::any_of(value.list(), has_formula) : value.is_text();
}

/// Anchors that are plain points of the world would stay behind when a parameter moves the body.
void anchor_joints_to(const std::string& body, const SceneSource& source, const Scene& scene, TomlFields& before,
                      TomlFields& after) {
    const std::vector<TomlTable> tables = source.root().tables("joint");
    std::vector<TomlFields> earlier(tables.size()), later(tables.size());
    for (std::size_t k = 0; k < tables.size(); ++k) {
        const SceneJoint& joint = scene.joints[k];
        const auto anchors = tables[k].find("anchors"), axis = tables[k].find("axis");
        if ((joint.a != body && joint.b != body) || !anchors || has_formula(*anchors) || (axis && has_formula(*axis)))
            continue;
        earlier[k].add("anchors", 0).add("axis", 0);
        later[k].add("local_anchors", std::vector{joint.anchor_a, joint.anchor_b});
        if (has_axis(joint.kind))
            later[k].add("local_axis", joint.axis);
    }
    revise_tables(before, after, "joint", std::move(earlier), std::move(later));
}

} // namespace

std::string formula_path(const SetFormula& place) {
    const std::string path = place.table + (place.name.empty() ? "" : "." + place.name) + "." + place.key;
    return place.axis ? path + '.' + static_cast<char>('x' + *place.axis) : path;
}

Scene with_parameters(const Scene& scene, const std::vector<SceneParameter>& parameters) {
    std::vector<SceneParameter> settled = parameters;
    settle_parameters(settled);
    return read_reworded(with_parameters_written(present_text(scene), scene.parameters, settled), scene.script);
}

Scene with_formula(const Scene& scene, const SetFormula& formula) {
    check_range("axis", formula.axis.value_or(0), 0, 2);
    SceneFile file = present_text(formula.table == "pair" ? with_pair(scene, formula.name) : scene);
    SceneSource source{file};
    const Scene old = source.read_scene();

    // A key that is in `was` alone is taken out of the file.
    TomlFields before, after, was, now;
    if (formula.key == "density")
        was.add("mass", 0);
    if (formula.key == "rotation")
        was.add("orientation", 0);
    if (formula.table == "world") {
        const auto world = source.root().find("world");
        now.add_text(formula.key, value_with(world ? world->table().find(formula.key) : std::nullopt,
                                             formula.key == "gravity" ? old.world.physics.gravity : Vec3{0}, formula));
        before.add_section("world", was);
        after.add_section("world", now);
    } else {
        const std::size_t index = table_index(source, old, formula);
        const std::vector<TomlTable> tables = source.root().tables(formula.table);
        const SceneBody* turned = formula.key == "rotation" ? find_named(old.bodies, formula.name) : nullptr;
        now.add_text(formula.key,
                     value_with(tables[index].find(formula.key),
                                turned ? tidied(to_degrees(turned->state.orientation)) : Vec3{0}, formula));
        std::vector<TomlFields> earlier(tables.size()), later(tables.size());
        earlier[index] = was;
        later[index] = now;
        revise_tables(before, after, formula.table, std::move(earlier), std::move(later));
        if (formula.table == "body" && (formula.key == "position" || formula.key == "rotation"))
            anchor_joints_to(formula.name, source, old, before, after);
    }
    file.bytes = revised_toml(file.bytes, before, after);
    return read_reworded(file, scene.script);
}

} // namespace carom::inline scenes
