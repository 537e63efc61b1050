#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/slicer_helpers.h"
#include "scenes/parts/formats/word_reader.h"
#include "scenes/parts/formats/xml_entry.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace carom::inline parts {
namespace {

using Node = pugi::xml_node;

constexpr std::pair<std::string_view, double> millimetres_per_unit[] = {
    {"micron", 0.001}, {"millimeter", 1}, {"centimeter", 10}, {"inch", 25.4}, {"foot", 304.8}, {"meter", 1000}};

/// Extensions that leave the triangles as the core format gives them. They are told by a word of their namespace.
constexpr std::string_view harmless_extensions[] = {"/core/", "/material/", "/production/", "/slice/",
                                                    "/trianglesets/"};

/// The archive's name for what a link leads to.
std::string entry_name(std::string_view link) {
    return std::string{link.substr(std::min(link.find_first_not_of("./"), link.size()))};
}

std::optional<Vec3> parse_colour(std::string_view text) {
    unsigned rgb = 0;
    if (text.size() < 7 || text[0] != '#' || std::from_chars(&text[1], &text[1] + 6, rgb, 16).ptr != &text[1] + 6)
        return std::nullopt;
    return Vec3(rgb >> 16U, (rgb >> 8U) & 255U, rgb & 255U) / 255.0;
}

/// A build item or a component.
struct ObjectUse {
    std::string entry, id;
    AffineMap placement; ///< In millimetres.
};

struct ModelObject {
    std::string name;
    std::optional<std::size_t> shape;
    std::vector<ObjectUse> components;
    bool is_part = true;   ///< And no support, or volume that only steers a slicer.
    bool stand_in = false; ///< The mesh is a rough or disguised picture of the part.
};

struct ModelFile {
    std::map<std::string, ModelObject> objects;
    std::vector<ObjectUse> build;
};

double read_unit(const XmlEntry& xml) {
    const std::string_view unit = xml.root().attribute("unit").as_string("millimeter");
    for (const auto& [name, millimetres] : millimetres_per_unit)
        if (equal_ignoring_case(unit, name))
            return millimetres;
    xml.fail(xml.root(), "unknown unit " + cited(unit));
}

void check_extensions(const XmlEntry& xml) {
    WordReader prefixes{xml.root().attribute("requiredextensions").value(), xml.name()};
    for (std::string_view prefix = prefixes.any_word(); !prefix.empty(); prefix = prefixes.any_word()) {
        const std::string_view space = xml.root().attribute(fmt::format("xmlns:{}", prefix).c_str()).value();
        if (std::none_of(std::begin(harmless_extensions), std::end(harmless_extensions),
                         [&](std::string_view word) { return space.find(word) != space.npos; }))
            xml.fail(xml.root(), fmt::format("it needs the unsupported extension {}: export it as plain meshes",
                                             cited(space.substr(space.find("/3d") + 1))));
    }
}

ObjectUse read_use(const XmlEntry& xml, Node node) {
    const std::string_view path = extension_attribute(node, "path");
    ObjectUse use{path.empty() ? xml.name() : entry_name(path), std::string{trim(node.attribute("objectid").value())}};
    const std::string_view transform = trim(node.attribute("transform").value());
    WordReader words{transform, xml.name()};
    for (int i = 0; i < 12 && !transform.empty(); ++i) {
        const std::optional<double> value = parse_coordinate(words.any_word());
        if (!value || (i == 11 && !words.any_word().empty()))
            xml.fail(node, "a transform must be 12 numbers, not " + cited(transform));
        (i < 9 ? use.placement.linear[i / 3] : use.placement.offset)[i % 3] = *value;
    }
    use.placement.offset *= read_unit(xml);
    return use;
}

bool is_stand_in(Node node) {
    const auto reduced = [&](std::string_view name) {
        const std::string_view resolution = extension_attribute(node, name);
        return !resolution.empty() && resolution != "fullres";
    };
    return reduced("meshresolution") || reduced("modelresolution");
}

/// The object that holds in full what this one stands in for.
std::optional<ObjectUse> full_alternative(const XmlEntry& xml, Node object) {
    for (const Node list : object.children())
        if (local_name(list.name()) == "alternatives")
            for (const Node alternative : list.children())
                if (!is_stand_in(alternative))
                    return read_use(xml, alternative);
    return std::nullopt;
}

/// By the id of their group, then in order.
using Palettes = std::map<std::string_view, std::vector<std::optional<Vec3>>>;

Palettes read_palettes(Node resources) {
    Palettes palettes;
    for (const Node group : resources.children()) {
        const std::string_view kind = local_name(group.name());
        if (kind == "basematerials" || kind == "colorgroup")
            for (const Node item : group.children())
                palettes[group.attribute("id").value()].push_back(
                    parse_colour(item.attribute(kind == "colorgroup" ? "color" : "displaycolor").value()));
    }
    return palettes;
}

std::optional<Vec3> find_colour(const Palettes& palettes, Node node, const char* index_attribute) {
    const auto palette = palettes.find(node.attribute("pid").value());
    const std::size_t index = node.attribute(index_attribute).as_uint();
    return palette != palettes.end() && index < palette->second.size() ? palette->second[index] : std::nullopt;
}

Part read_mesh(const XmlEntry& xml, Node mesh, const Palettes& palettes) {
    const double unit = read_unit(xml);
    Part part{.colour = find_colour(palettes, mesh.parent(), "pindex")};
    for_each_child(first_child(mesh, "vertices"), "vertex", [&](Node node) {
        part.mesh.vertices.push_back(unit * Vec3{xml.number(node, "x"), xml.number(node, "y"), xml.number(node, "z")});
    });
    const Node triangles = first_child(mesh, "triangles");
    const std::size_t count = part.mesh.vertices.size();
    for_each_child(triangles, "triangle", [&](Node node) {
        part.mesh.triangles.push_back(
            {xml.index(node, "v1", count), xml.index(node, "v2", count), xml.index(node, "v3", count)});
    });
    if (part.mesh.triangles.empty())
        return {};
    if (!part.colour)
        part.colour = find_colour(palettes, triangles.first_child(), "p1");
    return part;
}

class ThreeMfReader {
public:
    explicit ThreeMfReader(const PartInput& input) : input_{input}, archive_{input}, helpers_{archive_, input} {}

    PartModel read() {
        for (const ObjectUse& item : model_file(find_root()).build)
            place(item, {}, {}, 0);
        if (model_.instances.empty() && left_out_)
            input_.fail("it holds only supports or other aids to printing, and no part");
        model_.in_millimetres = model_.single_precision = true;
        return std::move(model_);
    }

private:
    std::string find_root() {
        if (const std::string links = "_rels/.rels"; archive_.contains(links)) {
            const XmlEntry xml{archive_, links, input_};
            for (const Node link : xml.root().children())
                if (std::string_view{link.attribute("Type").value()}.ends_with("/3dmodel"))
                    return entry_name(link.attribute("Target").value());
        }
        std::string usual = "3D/3dmodel.model";
        if (!archive_.contains(usual))
            input_.fail("this is not a 3MF file: the archive holds no 3D model");
        return usual;
    }

    const ModelFile& model_file(const std::string& entry) {
        const auto [found, is_new] = files_.try_emplace(lowercase(entry));
        if (is_new)
            found->second =
                read_model_file({archive_, archive_.contains(entry) ? entry : percent_decoded(entry), input_});
        return found->second;
    }

    ModelFile read_model_file(const XmlEntry& xml) {
        if (local_name(xml.root().name()) != "model")
            xml.fail(xml.root(), "this is not a 3MF model");
        check_extensions(xml);
        ModelFile file;
        const Node resources = first_child(xml.root(), "resources");
        const Palettes palettes = read_palettes(resources);
        for_each_child(resources, "object", [&](Node node) {
            const auto [entry, is_new] = file.objects.try_emplace(std::string{trim(node.attribute("id").value())});
            if (!is_new)
                xml.fail(node, "a second object has the id " + cited(entry->first));
            const std::string& id = entry->first;
            ModelObject& object = entry->second;
            object.name = shortened(node.attribute("name").value(), part_limits::name_characters);
            const std::string_view type = node.attribute("type").value();
            object.is_part = type != "support" && type != "solidsupport" && type != "other";
            object.stand_in = is_stand_in(node);
            if (const auto full = object.stand_in ? full_alternative(xml, node) : std::nullopt) {
                object.components.push_back(*full);
                object.stand_in = false;
                return;
            }
            if (const Node mesh = first_child(node, "mesh")) {
                object.shape = model_.shapes.size();
                TriangleMesh& read = model_.shapes.emplace_back(read_mesh(xml, mesh, palettes)).mesh;
                object.stand_in |= read.triangles.empty() && !extension_attribute(node, "slicestackid").empty();
                helpers_.remove_from(read, id);
            }
            for_each_child(first_child(node, "components"), "component", [&](Node component) {
                if (ObjectUse use = read_use(xml, component); !helpers_.has_component(id, use.id))
                    object.components.push_back(std::move(use));
            });
        });
        for_each_child(first_child(xml.root(), "build"), "item",
                       [&](Node item) { file.build.push_back(read_use(xml, item)); });
        return file;
    }

    void place(const ObjectUse& use, const AffineMap& outer, const std::string& outer_name, std::size_t depth) {
        input_.check_limit(depth, part_limits::nesting, "levels of components; one may contain itself");
        input_.check_limit(++nodes_, part_limits::nodes, "components");
        const ModelFile& file = model_file(use.entry);
        const auto found = file.objects.find(use.id);
        if (found == file.objects.end())
            input_.fail(fmt::format("{} has no object {}", cited(use.entry), cited(use.id)));
        const ModelObject& object = found->second;
        const AffineMap placement = outer * use.placement;
        const std::string& name = object.name.empty() ? outer_name : object.name;
        left_out_ |= !object.is_part;
        if (!object.is_part)
            return;
        if (object.stand_in)
            input_.fail(
                fmt::format("the mesh of {} only stands in for a sliced or withheld part: export the part itself",
                            cited(name.empty() ? "object " + use.id : name)));
        trail_.enter(object.name.empty() ? "object " + use.id : object.name, {});
        if (object.shape)
            model_.instances.push_back(
                {.shape = *object.shape, .placement = placement, .name = name, .branches = trail_.branches()});
        input_.check_limit(model_.instances.size(), part_limits::parts, "parts");
        for (const ObjectUse& component : object.components)
            place(component, placement, name, depth + 1);
        trail_.leave();
    }

    const PartInput& input_;
    ZipArchive archive_;
    const SlicerHelpers helpers_;
    std::map<std::string, ModelFile> files_;
    PartModel model_;
    BranchTrail trail_;
    std::size_t nodes_ = 0;
    bool left_out_ = false;
};

} // namespace

PartModel read_3mf(PartInput& input) {
    return ThreeMfReader{input}.read();
}

} // namespace carom::inline parts
