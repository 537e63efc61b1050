#include "scenes/document/mesh_file.h"
#include "scenes/format/table_readers.h"
#include "scenes/format/table_writers.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// A key that only some forms have.
struct FormKey {
    std::string_view key;
    std::vector<ShapeForm> forms;
    bool resizes = false; ///< A copy may give it alone.
};

std::span<const FormKey> form_keys() {
    using enum ShapeForm;
    static const FormKey keys[]{{"radius", {sphere, cylinder, cone, capsule}, true},
                                {"height", {cylinder, cone, capsule}, true},
                                {"size", {box}, true},
                                {"normal", {plane}},
                                {"formula", {function}},
                                {"bounds", {function}},
                                {"parameters", {function}},
                                {"file", {mesh}},
                                {"part", {mesh}},
                                {"vertices", {mesh, hull}},
                                {"triangles", {mesh}},
                                {"true_size", {mesh}},
                                {"piece", {compound}}};
    return keys;
}

void check_keys(const TomlTable& table, ShapeForm form, bool whole) {
    for (const auto& [key, forms, resizes] : form_keys()) {
        if (!table.find(key))
            continue;
        if (std::ranges::find(forms, form) == forms.end()) {
            std::string owners{word_for(forms[0])};
            for (std::size_t k = 1; k < forms.size(); ++k)
                owners += fmt::format("{} {}", k + 1 < forms.size() ? "," : " or", word_for(forms[k]));
            table.fail(key, fmt::format("a {} has none; it is for a {}", word_for(form), owners));
        }
        if (!whole && !resizes)
            table.fail(key, "a copy with one of its own needs `shape`, and all its other keys");
    }
}

std::string key_of(const SolidSource& source) {
    return solid_fields(source, {}).text();
}

/// The solid of this `key`, made on its first use. Errors and warnings are placed at `value`.
template <class Make>
SolidSourcePtr shared_solid(const std::string& key, const TomlValue& value, ReadContext& context, Make make) {
    if (const auto found = context.solids.find(key); found != context.solids.end())
        return found->second;
    SolidSourcePtr solid;
    try {
        solid = make().solid;
    } catch (const Error& error) {
        value.fail(error.what());
    }
    if (const auto* baked = dynamic_cast<const Solid*>(solid->shape.get()); baked && !baked->warning().empty())
        context.warn(value, baked->warning());
    return context.solids[key] = solid;
}

SolidSourcePtr read_function(const TomlTable& table, ReadContext& context) {
    SolidSource source{.formula = table.at("formula").text(), .bounds = table.at("bounds").box()};
    with_place(table, [&] { check(SceneWorld{.bounds = source.bounds}); });
    if (const auto parameters = table.find("parameters"))
        for (const std::string_view name : parameters->table().keys())
            source.parameters.emplace_back(name, parameters->table().at(name).number());
    return shared_solid(key_of(source), table.at("formula"), context, [&] {
        source.shape =
            context.bakes.formula(source.formula, source.bounds, {source.parameters.begin(), source.parameters.end()});
        return function_shape(source);
    });
}

std::vector<Vec3> read_vertices(const TomlTable& table) {
    std::vector<Vec3> vertices;
    for (const TomlValue& vertex : table.at("vertices").list()) {
        vertices.push_back(vertex.vector());
        with_place(table, [&] { check_vector("vertices", vertices.back()); });
    }
    return vertices;
}

SolidSourcePtr read_hull(const TomlTable& table, ReadContext& context) {
    const SolidSource source{.mesh = {read_vertices(table)}};
    return shared_solid(key_of(source), table.at("vertices"), context,
                        [&] { return hull_shape(source.mesh.vertices); });
}

ShapePieces read_pieces(const TomlTable& table, ReadContext& context) {
    std::vector<ShapePiece> pieces;
    for (const TomlTable& piece : table.tables("piece"))
        pieces.push_back(read_piece(piece, context));
    return compound_shape(std::move(pieces)).pieces;
}

SolidSourcePtr read_written_mesh(const TomlTable& table, ReadContext& context) {
    SolidSource source{.mesh = {read_vertices(table)}};
    for (const TomlValue& triangle : table.at("triangles").list()) {
        const std::vector<TomlValue> corners = triangle.list(3, 3);
        const auto corner = [&](std::size_t k) {
            return static_cast<std::uint32_t>(corners[k].integer(0, std::ssize(source.mesh.vertices) - 1));
        };
        source.mesh.triangles.push_back({corner(0), corner(1), corner(2)});
    }
    if (source.mesh.triangles.empty())
        table.fail("triangles", "the mesh has no triangle with an area");
    return shared_solid(key_of(source), table.at("triangles"), context, [&] { return mesh_shape(source.mesh); });
}

SolidSourcePtr read_mesh(const TomlTable& table, ReadContext& context) {
    if (table.find("vertices") || table.find("triangles")) {
        if (table.find("file"))
            table.fail("file", "give either it or vertices and triangles");
        return read_written_mesh(table, context);
    }
    const TomlValue file = table.at("file");
    SolidSource source{.file = context.file(file), .true_size = context.defaults().true_size};
    table.read("part", source.part);
    table.read("true_size", source.true_size);
    return shared_solid(key_of(source), file, context, [&] {
        std::shared_ptr<const MeshFile>& parts = context.mesh_files[source.file];
        const bool first_use = !parts;
        if (first_use)
            parts = std::make_shared<const MeshFile>(source.file);
        ShapeSpec shape = parts->shape(source.part, *source.true_size);
        if (first_use && shape.solid->true_size && !context.version && !table.find("true_size"))
            context.warn(file,
                         "the scene gives no version, so as in version 1 each millimetre of this file is a metre; "
                         "write version = 2 at the top for its true size");
        return shape;
    });
}

} // namespace

std::string ReadContext::file(const TomlValue& value) {
    if (!options.allow_files)
        value.fail("files cannot be used here");
    const std::string path = resolve_path(folder, value.text());
    if (!revising && (!path_exists(path) || is_folder(path)))
        value.fail(fmt::format("there is no file '{}'", printable(path)));
    // With links followed, so that one file has one name however it is reached.
    std::string real = canonical_path(path);
    spellings.emplace(real, value.text());
    return real;
}

void ReadContext::remember(const SolidSourcePtr& solid) {
    solids[key_of(*solid)] = solid;
    // A file that states no unit is the same solid either way.
    if (!solid->file.empty() && !solid->true_size)
        solids[key_of({.file = solid->file, .part = solid->part, .true_size = false})] = solid;
}

void ReadContext::warn(const TomlValue& value, const std::string& text) const {
    if (options.on_warning)
        options.on_warning(value.place() + ": " + text);
}

ShapeSpec read_shape(const TomlTable& table, ReadContext& context, const ShapeSpec* base) {
    const bool whole = !base || table.find("shape");
    ShapeSpec shape =
        whole ? ShapeSpec{.form = static_cast<ShapeForm>(table.at("shape").choice(words_for(ShapeForm{})))} : *base;
    check_keys(table, shape.form, whole);
    table.read("scale", shape.scale);
    if (!whole) {
        table.read("height", shape.height);
        table.read("radius", shape.radius);
        table.read("size", shape.size);
        return shape;
    }
    switch (shape.form) {
    case ShapeForm::cylinder:
    case ShapeForm::cone:
    case ShapeForm::capsule:
        shape.height = table.at("height").number();
        [[fallthrough]];
    case ShapeForm::sphere:
        shape.radius = table.at("radius").number();
        break;
    case ShapeForm::box:
        shape.size = table.at("size").vector();
        break;
    case ShapeForm::plane:
        table.read("normal", shape.normal);
        break;
    case ShapeForm::function:
        shape.solid = read_function(table, context);
        break;
    case ShapeForm::mesh:
        shape.solid = read_mesh(table, context);
        break;
    case ShapeForm::hull:
        shape.solid = read_hull(table, context);
        break;
    case ShapeForm::compound:
        shape.pieces = read_pieces(table, context);
        break;
    }
    return shape;
}

} // namespace carom::inline scenes
