#include "scenes/io/text.h"
#include "scenes/parts/formats/gltf_document.h"
#include "scenes/parts/formats/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace carom::inline parts {
namespace {

constexpr double millimetres_per_metre = 1000;

Vec3 vector_or(const std::vector<double>& numbers, const Vec3& otherwise) {
    return numbers.size() >= 3 ? Vec3{numbers[0], numbers[1], numbers[2]} : otherwise;
}

/// Moves, rotates and scales, with the rotation's w last.
AffineMap compose(const Vec3& translation, const double* rotation, const Vec3& scale) {
    const Mat3 turn =
        rotation ? mat3_cast(normalize(Quat{rotation[3], rotation[0], rotation[1], rotation[2]})) : Mat3{1};
    return {{turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z}, translation};
}

AffineMap local_placement(const tinygltf::Node& node) {
    if (const std::vector<double>& m = node.matrix; m.size() == 16)
        return {{m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
    return compose(vector_or(node.translation, Vec3{0}), node.rotation.size() == 4 ? node.rotation.data() : nullptr,
                   vector_or(node.scale, Vec3{1}));
}

/// Points and lines, such as a CAD model's drawn edges, are not.
bool is_surface(const tinygltf::Primitive& primitive) {
    return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

class GltfReader {
public:
    explicit GltfReader(PartInput& input) : input_{input}, document_{input}, gltf_{document_.model()} {}

    PartModel read() {
        check_triangle_count();
        const AffineMap to_millimetres{Mat3{millimetres_per_metre}};
        for (const int node : root_nodes())
            place(node, to_millimetres, {}, 0);
        for (std::size_t mesh = 0; mesh < gltf_.meshes.size() && gltf_.nodes.empty(); ++mesh)
            model_.instances.push_back({shape_of(static_cast<int>(mesh)), to_millimetres});
        model_.in_millimetres = model_.single_precision = true;
        return std::move(model_);
    }

private:
    /// Primitives may all use the same data, so a small file can hold a great many triangles.
    void check_triangle_count() const {
        std::size_t triangles = 0;
        for (const tinygltf::Mesh& mesh : gltf_.meshes)
            for (const tinygltf::Primitive& primitive : mesh.primitives) {
                if (!is_surface(primitive))
                    continue;
                const int corners = primitive.indices >= 0 ? primitive.indices : primitive.attributes.at("POSITION");
                const std::size_t count = document_.at(gltf_.accessors, corners, "accessor").count;
                input_.check_limit(count, part_limits::vertices, "vertices");
                triangles += primitive.mode == TINYGLTF_MODE_TRIANGLES ? count / 3 : count;
                input_.check_limit(triangles, part_limits::triangles, "triangles");
            }
    }

    std::vector<int> root_nodes() const {
        if (!gltf_.scenes.empty())
            return document_.at(gltf_.scenes, std::max(gltf_.defaultScene, 0), "scene").nodes;
        std::vector<int> roots(gltf_.nodes.size());
        std::iota(roots.begin(), roots.end(), 0);
        for (const tinygltf::Node& node : gltf_.nodes)
            for (const int child : node.children)
                if (static_cast<std::size_t>(child) < roots.size())
                    roots[child] = -1;
        std::erase(roots, -1);
        return roots;
    }

    void place(int index, const AffineMap& outer, std::string_view outer_name, std::size_t depth) {
        input_.check_limit(depth, part_limits::nesting, "levels of nodes; one may contain itself");
        input_.check_limit(++nodes_, part_limits::nodes, "nodes");
        const tinygltf::Node& node = document_.at(gltf_.nodes, index, "node");
        const AffineMap placement = outer * local_placement(node);
        const std::size_t first = model_.instances.size();
        if (!node.children.empty())
            trail_.enter(node.name, {});
        if (node.mesh >= 0) {
            const std::size_t shape = shape_of(node.mesh);
            const std::string& own = node.name.empty() ? gltf_.meshes[node.mesh].name : node.name;
            const std::string name{shortened(own.empty() ? outer_name : own, part_limits::name_characters)};
            for (const AffineMap& copy : copies(node)) {
                model_.instances.push_back(
                    {.shape = shape, .placement = placement * copy, .name = name, .branches = trail_.branches()});
                input_.check_limit(model_.instances.size(), part_limits::parts, "parts");
            }
        }
        for (const int child : node.children)
            place(child, placement, node.name.empty() ? outer_name : node.name, depth + 1);
        if (!node.children.empty()) {
            trail_.leave();
            name_kind(std::span{model_.instances}.subspan(first), trail_.branches().size());
        }
    }

    /// A file repeats a subassembly's nodes for each use. Uses are of one kind if they hold the like, and are named
    /// alike but for a number, as "servo:2" and "servo.001" are.
    void name_kind(std::span<PartInstance> within, std::size_t level) {
        if (within.empty())
            return;
        std::vector<std::size_t> contents;
        for (const PartInstance& instance : within)
            contents.push_back(model_.shapes[instance.shape].mesh.triangles.size());
        std::ranges::sort(contents);
        const std::string name = within[0].branches[level].kind;
        const std::size_t last = name.find_last_not_of("0123456789<>()"), end = name.find_last_not_of(" :._-#", last);
        const std::string stem = end < last && last + 1 < name.size() ? name.substr(0, end + 1) : name;
        const auto [kind, is_new] = kinds_.try_emplace({stem, std::move(contents)});
        if (is_new)
            kind->second = take_name(kind_names_.contains(stem) ? name : stem, kind_names_);
        for (PartInstance& instance : within)
            instance.branches[level].kind = kind->second;
    }

    /// One, unless the node lists many instances.
    std::vector<AffineMap> copies(const tinygltf::Node& node) const {
        const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
        if (extension == node.extensions.end() || !extension->second.Has("attributes"))
            return {AffineMap{}};
        const tinygltf::Value& attributes = extension->second.Get("attributes");
        const auto list = [&](const char* key, std::size_t width) {
            return attributes.Has(key) ? document_.numbers(attributes.Get(key).GetNumberAsInt(), width)
                                       : std::vector<double>{};
        };
        const auto moves = list("TRANSLATION", 3), turns = list("ROTATION", 4), scales = list("SCALE", 3);
        const std::size_t count = std::max({moves.size() / 3, turns.size() / 4, scales.size() / 3});
        input_.check_limit(count, part_limits::parts, "parts");
        const auto item = [](const std::vector<double>& all, std::size_t i, double otherwise) {
            return 3 * i < all.size() ? Vec3{all[3 * i], all[3 * i + 1], all[3 * i + 2]} : Vec3{otherwise};
        };
        std::vector<AffineMap> maps;
        for (std::size_t i = 0; i < count; ++i)
            maps.push_back(
                compose(item(moves, i, 0), 4 * i < turns.size() ? &turns[4 * i] : nullptr, item(scales, i, 1)));
        return maps;
    }

    std::size_t shape_of(int index) {
        const tinygltf::Mesh& mesh = document_.at(gltf_.meshes, index, "mesh");
        const auto [entry, is_new] = shapes_.try_emplace(index, model_.shapes.size());
        if (!is_new)
            return entry->second;
        Part& part =
            model_.shapes.emplace_back(Part{.name = std::string{shortened(mesh.name, part_limits::name_characters)}});
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            if (!is_surface(primitive))
                continue;
            add_primitive(primitive, part.mesh, index);
            if (!part.colour && primitive.material >= 0) {
                const tinygltf::Material& material = document_.at(gltf_.materials, primitive.material, "material");
                part.colour = encode_srgb(vector_or(material.pbrMetallicRoughness.baseColorFactor, Vec3{1}));
            }
        }
        if (part.mesh.triangles.empty())
            part = {};
        return entry->second;
    }

    void add_primitive(const tinygltf::Primitive& primitive, TriangleMesh& mesh, int mesh_index) {
        const std::vector<double>& positions = positions_of(primitive.attributes.at("POSITION"));
        const std::size_t vertex_count = positions.size() / 3;
        const std::vector<double> indices =
            primitive.indices >= 0 ? document_.numbers(primitive.indices, 1) : std::vector<double>{};
        const std::size_t count = primitive.indices >= 0 ? indices.size() : vertex_count;
        const bool separate = primitive.mode == TINYGLTF_MODE_TRIANGLES;

        // Primitives often share one long list of positions, so each takes only the corners that it uses.
        const auto corner = [&](std::size_t i) {
            const double index = indices.empty() ? static_cast<double>(i) : indices[i];
            if (!(index >= 0 && index < static_cast<double>(vertex_count)))
                input_.fail(fmt::format("mesh {} uses vertex {}, but has only {}", mesh_index, index, vertex_count));
            const double* xyz = &positions[3 * static_cast<std::size_t>(index)];
            if (!is_usable_point(mesh.vertices.emplace_back(xyz[0], xyz[1], xyz[2])))
                input_.fail(fmt::format("vertex {} of mesh {} is not a usable number", index, mesh_index));
            return static_cast<std::uint32_t>(mesh.vertices.size() - 1);
        };
        for (std::size_t i = 0; i + 2 < count; i += separate ? 3 : 1) {
            const std::size_t odd = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
            mesh.triangles.push_back({corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i), corner(i + 1 + odd),
                                      corner(i + 2 - odd)});
        }
    }

    const std::vector<double>& positions_of(int accessor) {
        const auto [entry, is_new] = positions_.try_emplace(accessor);
        if (is_new) {
            entry->second = document_.numbers(accessor, 3);
            input_.check_limit(vertices_ += entry->second.size() / 3, part_limits::vertices, "vertices");
        }
        return entry->second;
    }

    const PartInput& input_;
    const GltfDocument document_;
    const tinygltf::Model& gltf_;
    PartModel model_;
    std::map<int, std::size_t> shapes_;            ///< By mesh.
    std::map<int, std::vector<double>> positions_; ///< By accessor.
    BranchTrail trail_;
    std::map<std::pair<std::string, std::vector<std::size_t>>, std::string> kinds_;
    std::map<std::string, int> kind_names_;
    std::size_t nodes_ = 0, vertices_ = 0;
};

} // namespace

PartModel read_gltf(PartInput& input) {
    return GltfReader{input}.read();
}

} // namespace carom::inline parts
