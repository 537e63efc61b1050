#include "scenes/format/table_readers.h"
#include "scenes/format/table_writers.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <cstdlib>

namespace carom {
namespace {

/// The keys that belong to one form alone.
constexpr std::pair<std::string_view, ShapeForm> form_keys[]{
    {"radius", ShapeForm::sphere},    {"size", ShapeForm::box},        {"normal", ShapeForm::plane},
    {"formula", ShapeForm::function}, {"bounds", ShapeForm::function}, {"parameters", ShapeForm::function},
    {"file", ShapeForm::mesh},        {"part", ShapeForm::mesh},       {"vertices", ShapeForm::mesh},
    {"triangles", ShapeForm::mesh}};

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
    const std::string& warning = static_cast<const Solid&>(*solid->shape).warning();
    if (!warning.empty() && context.options.on_warning)
        context.options.on_warning(value.place() + ": " + warning);
    return context.solids[key] = solid;
}

SolidSourcePtr read_function(const TomlTable& table, ReadContext& context) {
    SolidSource source{.formula = table.at("formula").text(), .bounds = table.at("bounds").box()};
    with_place(table, [&] { check(SceneWorld{.bounds = source.bounds}); });
    if (const auto parameters = table.find("parameters"))
        for (const std::string_view name : parameters->table().keys())
            source.parameters.emplace_back(name, parameters->table().at(name).number());
    return shared_solid(solid_fields(source, "").section(), table.at("formula"), context, [&] {
        source.shape =
            context.bakes.formula(source.formula, source.bounds, {source.parameters.begin(), source.parameters.end()});
        return function_shape(source);
    });
}

SolidSourcePtr read_written_mesh(const TomlTable& table, ReadContext& context) {
    SolidSource source;
    for (const TomlValue& vertex : table.at("vertices").list()) {
        source.mesh.vertices.push_back(vertex.vector());
        with_place(table, [&] { check_vector("vertices", source.mesh.vertices.back()); });
    }
    for (const TomlValue& triangle : table.at("triangles").list()) {
        const std::vector<TomlValue> corners = triangle.list(3, 3);
        const auto corner = [&](std::size_t k) {
            return static_cast<std::uint32_t>(corners[k].integer(0, std::ssize(source.mesh.vertices) - 1));
        };
        source.mesh.triangles.push_back({corner(0), corner(1), corner(2)});
    }
    return shared_solid(solid_fields(source, "").section(), table.at("triangles"), context,
                        [&] { return mesh_shape(source.mesh); });
}

SolidSourcePtr read_mesh(const TomlTable& table, ReadContext& context) {
    if (table.find("vertices") || table.find("triangles")) {
        if (table.find("file"))
            table.fail("file", "give either it or vertices and triangles");
        return read_written_mesh(table, context);
    }
    SolidSource source{.file = context.file(table.at("file"))};
    table.read("part", source.part);
    return shared_solid(solid_fields(source, "").section(), table.at("file"), context,
                        [&] { return mesh_file_shape(source.file, source.part); });
}

} // namespace

std::string ReadContext::file(const TomlValue& value) const {
    if (!options.allow_files)
        value.fail("files cannot be used here");
    const std::string path = resolve_path(folder, value.text());
    // With links followed, so that one file has one name however it is reached.
    const std::unique_ptr<char, void (*)(void*)> real{realpath(path.c_str(), nullptr), std::free};
    if (!real || is_folder(path))
        value.fail(fmt::format("there is no file '{}'", printable(path)));
    return real.get();
}

ShapeSpec read_shape(const TomlTable& table, ReadContext& context) {
    ShapeSpec shape{.form = static_cast<ShapeForm>(table.at("shape").choice(words_for(ShapeForm{})))};
    for (const auto& [key, form] : form_keys)
        if (form != shape.form && table.find(key))
            table.fail(key, fmt::format("a {} has none; it is for a {}", word_for(shape.form), word_for(form)));
    switch (shape.form) {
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
    }
    table.read("scale", shape.scale);
    return shape;
}

} // namespace carom
