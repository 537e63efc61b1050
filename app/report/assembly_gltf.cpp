#include "app/report/assembly_animation.h"
#include "app/report/part_colours.h"
#include "app/report/storyboard.h"
#include "scenes/io/json_writer.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/bytes.h"

#include <carom/error.h>
#include <glm/gtc/color_space.hpp>

#include <fstream>
#include <map>

namespace carom::inline report {
namespace {

constexpr std::string_view gltf_start = R"({"asset":{"generator":"Carom)";

class GltfWriter {
public:
    explicit GltfWriter(const Instructions& instructions)
        : report_(instructions.report()), storyboard_(instructions, Storyboard::Layout::spread) {
        for (int part = 0; part < std::ssize(report_.loaded.parts); ++part)
            if (instructions.item_number(part) > 0)
                node_of_.emplace(part, node_of_.size());
    }

    std::string file() && {
        json_.begin_object()
            .key("asset")
            .begin_object()
            .field("generator", "Carom " CAROM_VERSION)
            .field("version", "2.0")
            .end_object();
        write_nodes();
        write_meshes();
        if (!storyboard_.clips.empty()) {
            json_.key("animations").begin_array();
            write_animation("Put together", true);
            write_animation("Take apart", false);
            json_.end_array();
        }
        write_accessors();
        json_.end_object();
        text_.resize((text_.size() + 3) / 4 * 4, ' ');
        std::string bytes = "glTF";
        for (const std::size_t number : {std::size_t{2}, 28 + text_.size() + buffer_.size(), text_.size()})
            store_number(bytes, static_cast<std::uint32_t>(number));
        bytes += "JSON" + text_;
        store_number(bytes, static_cast<std::uint32_t>(buffer_.size()));
        return bytes + std::string{"BIN\0", 4} + buffer_;
    }

private:
    struct Accessor {
        std::size_t offset, count, width;
        bool whole;
        std::vector<double> least, greatest;
    };

    template <class Number>
    std::size_t add_numbers(const std::vector<Number>& numbers, std::size_t width) {
        Accessor& accessor =
            accessors_.emplace_back(Accessor{buffer_.size(), numbers.size() / width, width, std::is_integral_v<Number>,
                                             std::vector(width, infinity), std::vector(width, -infinity)});
        for (std::size_t k = 0; k < numbers.size(); ++k) {
            store_number(buffer_, numbers[k]);
            accessor.least[k % width] = std::min<double>(accessor.least[k % width], numbers[k]);
            accessor.greatest[k % width] = std::max<double>(accessor.greatest[k % width], numbers[k]);
        }
        return accessors_.size() - 1;
    }

    static void append(std::vector<float>& numbers, const Vec3& v) {
        for (int axis = 0; axis < 3; ++axis)
            numbers.push_back(static_cast<float>(v[axis]));
    }

    void write_nodes() {
        json_.field("scene", 0)
            .key("scenes")
            .begin_array()
            .begin_object()
            .key("nodes")
            .array(std::array{node_of_.size()});
        json_.end_object().end_array().key("nodes").begin_array();
        std::vector<std::size_t> children;
        for (const auto& [part, node] : node_of_) {
            json_.begin_object().field("name", report_.name(part)).field("mesh", node);
            json_.field("translation", storyboard_.boxes[part].centre()).end_object();
            children.push_back(node);
        }
        const Vec3& up = report_.options.up;
        const Quat upright = from_rotation_vector(up.y < 0 ? Vec3{pi, 0, 0} : pi / 2 * cross(up, Vec3{0, 1, 0}));
        json_.begin_object().field("name", report_.title).field("scale", Vec3{0.001}).key("children").array(children);
        json_.key("rotation").array(std::array{upright.x, upright.y, upright.z, upright.w}).end_object().end_array();
    }

    void write_meshes() {
        json_.key("meshes").begin_array();
        for (const auto& [part, node] : node_of_) {
            const TriangleMesh& mesh = report_.loaded.parts[part].mesh;
            std::vector<float> positions;
            std::vector<std::uint32_t> indices;
            for (const Vec3& vertex : mesh.vertices)
                append(positions, vertex - storyboard_.boxes[part].centre());
            for (const auto& corners : mesh.triangles)
                indices.insert(indices.end(), corners.begin(), corners.end());
            json_.begin_object().key("primitives").begin_array().begin_object().field("material", node);
            json_.field("indices", add_numbers(indices, 1))
                .key("attributes")
                .begin_object()
                .field("POSITION", add_numbers(positions, 3));
            json_.end_object().end_object().end_array().end_object();
        }
        json_.end_array().key("materials").begin_array();
        const std::vector<Rgba> colours = part_colours(report_.loaded.parts);
        for (const auto& [part, node] : node_of_) {
            const Vec3 colour = convertSRGBToLinear(Vec3(colours[part].r, colours[part].g, colours[part].b) / 255.0);
            json_.begin_object()
                .field("doubleSided", true)
                .key("pbrMetallicRoughness")
                .begin_object()
                .field("metallicFactor", 0.1);
            json_.field("roughnessFactor", 0.6)
                .key("baseColorFactor")
                .array(std::array{colour.r, colour.g, colour.b, 1.0})
                .end_object()
                .end_object();
        }
        json_.end_array();
    }

    /// Each part's keys through all the stages. No two are at one time.
    std::map<int, std::vector<PartTrack::Key>> whole_tracks(bool backwards) const {
        std::map<int, std::vector<PartTrack::Key>> tracks;
        double start = 0;
        for (const Clip& clip : storyboard_.clips) {
            for (const PartTrack& track : clip.tracks)
                for (const PartTrack::Key& key : track.keys)
                    if (auto& keys = tracks[track.part]; keys.empty() || start + key.time > keys.back().time + 1e-3)
                        keys.push_back({start + key.time, key.centre, key.orientation});
            start += clip.duration;
        }
        for (auto& [part, keys] : tracks) {
            for (PartTrack::Key& key : keys)
                key.time = backwards ? std::max(start - key.time, 0.0) : key.time;
            std::ranges::sort(keys, {}, &PartTrack::Key::time);
        }
        return tracks;
    }

    void write_animation(std::string_view name, bool backwards) {
        const auto tracks = whole_tracks(backwards);
        json_.begin_object().field("name", name).key("samplers").begin_array();
        for (const auto& [part, keys] : tracks) {
            std::vector<float> times, places, turns;
            for (const PartTrack::Key& key : keys) {
                times.push_back(static_cast<float>(key.time));
                append(places, key.centre);
                append(turns, {key.orientation.x, key.orientation.y, key.orientation.z});
                turns.push_back(static_cast<float>(key.orientation.w));
            }
            const std::size_t input = add_numbers(times, 1);
            json_.begin_object().field("input", input).field("output", add_numbers(places, 3)).end_object();
            json_.begin_object().field("input", input).field("output", add_numbers(turns, 4)).end_object();
        }
        json_.end_array().key("channels").begin_array();
        int sampler = 0;
        for (const auto& [part, keys] : tracks)
            for (const char* property : {"translation", "rotation"})
                json_.begin_object()
                    .field("sampler", sampler++)
                    .key("target")
                    .begin_object()
                    .field("node", node_of_.at(part))
                    .field("path", property)
                    .end_object()
                    .end_object();
        json_.end_array().end_object();
    }

    void write_accessors() {
        constexpr int unsigned_int = 5125, single_float = 5126;
        json_.key("accessors").begin_array();
        for (std::size_t k = 0; k < accessors_.size(); ++k) {
            const Accessor& accessor = accessors_[k];
            json_.begin_object()
                .field("bufferView", k)
                .field("componentType", accessor.whole ? unsigned_int : single_float);
            json_.field("count", accessor.count)
                .field("type", accessor.width == 1 ? "SCALAR" : "VEC" + std::to_string(accessor.width));
            json_.key("min").array(accessor.least).key("max").array(accessor.greatest).end_object();
        }
        json_.end_array().key("bufferViews").begin_array();
        for (const Accessor& accessor : accessors_)
            json_.begin_object()
                .field("buffer", 0)
                .field("byteOffset", accessor.offset)
                .field("byteLength", 4 * accessor.count * accessor.width)
                .end_object();
        json_.end_array()
            .key("buffers")
            .begin_array()
            .begin_object()
            .field("byteLength", buffer_.size())
            .end_object()
            .end_array();
    }

    const AssemblyReport& report_;
    Storyboard storyboard_;
    std::map<int, std::size_t> node_of_; ///< For each part that is not left out.
    std::vector<Accessor> accessors_;
    std::string text_, buffer_;
    JsonWriter json_{text_};
};

} // namespace

void write_assembly_gltf(const std::string& path, const Instructions& instructions) {
    // The shell makes "--gltf p*.glb" into "--gltf p1.glb p2.glb".
    std::string start(20 + gltf_start.size(), ' ');
    if (is_regular_file(path) && std::ifstream{path}.read(start.data(), std::ssize(start)) &&
        !start.ends_with(gltf_start))
        throw Error{printable(path) + ": this is a model that Carom did not write, so it is kept: choose another name"};
    write_file(path, GltfWriter{instructions}.file());
}

} // namespace carom::inline report
