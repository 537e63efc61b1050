#include "scenes/parts/formats/gltf_document.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/bytes.h"
#include "scenes/parts/limits.h"

#include <carom/error.h>
#include <fmt/core.h>

namespace carom {
namespace {

/// The parser recurses, and so would overflow its stack on JSON nested without end.
constexpr std::size_t max_json_depth = 200;
/// A sparse accessor may stand for any number of zeros at no cost to the file.
constexpr std::size_t max_unstored_items = 1'000'000;
constexpr std::size_t glb_header_size = 20;

/// Extensions that keep the geometry where this reader would not find it.
constexpr std::string_view unsupported_extensions[] = {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                                       "KHR_meshopt_compression"};

std::size_t json_depth(std::string_view json) {
    std::size_t depth = 0, deepest = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const char c = json[i];
        in_string ^= c == '"';
        if (in_string)
            i += c == '\\';
        else if (c == '[' || c == '{')
            deepest = std::max(deepest, ++depth);
        else if ((c == ']' || c == '}') && depth > 0)
            --depth;
    }
    return deepest;
}

std::string_view json_of_glb(const PartInput& input) {
    const std::string_view bytes = input.bytes;
    if (bytes.size() < glb_header_size || load_number<std::uint32_t>(&bytes[8]) > bytes.size())
        input.fail(fmt::format("byte {}: the file ends before its stated length: it is truncated", bytes.size()));
    if (load_number<std::uint32_t>(&bytes[4]) != 2)
        input.fail("only version 2 of glTF is supported");
    const std::size_t length = load_number<std::uint32_t>(&bytes[8]);
    const std::size_t json_end = glb_header_size + load_number<std::uint32_t>(&bytes[12]);
    if (json_end > length ||
        (json_end < length &&
         (json_end + 8 > length || json_end + 8 + load_number<std::uint32_t>(&bytes[json_end]) > length)))
        input.fail("a chunk runs past the end of the file: it is damaged");
    return bytes.substr(glb_header_size, json_end - glb_header_size);
}

/// Lets the parser read the files beside the input, within the limit on size, and no others.
struct SideFiles {
    const PartInput& input;
    std::size_t bytes_read = 0;

    template <class Callbacks = tinygltf::FsCallbacks>
    Callbacks callbacks() {
        Callbacks files{};
        files.user_data = this;
        files.FileExists = [](const std::string&, void*) { return true; };
        files.ExpandFilePath = [](const std::string& path, void*) { return path; };
        files.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
            return false;
        };
        files.ReadWholeFile = [](std::vector<unsigned char>* out, std::string* cause, const std::string& path,
                                 void* self) { return static_cast<SideFiles*>(self)->read(path, *out, *cause); };
        if constexpr (requires { files.GetFileSizeInBytes; }) // from tinygltf 2.8
            files.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
                *size = 0;
                return true;
            };
        return files;
    }

    bool read(const std::string& path, std::vector<unsigned char>& content, std::string& cause) {
        try {
            input.check_limit(bytes_read, part_limits::file_bytes, "bytes in the files that it refers to");
            const std::string bytes = input.read_beside(path);
            bytes_read += bytes.size();
            content.assign(bytes.begin(), bytes.end());
            return true;
        } catch (const Error& error) {
            cause = error.what();
            return false;
        }
    }
};

template <class Number>
double load_component(const char* at, bool normalized) {
    const auto value = static_cast<double>(load_number<Number>(at));
    return normalized ? std::max(value / std::numeric_limits<Number>::max(), -1.0) : value;
}

struct ComponentType {
    int code;
    std::size_t size;
    double (*load)(const char*, bool);
};

constexpr ComponentType component_types[] = {{TINYGLTF_COMPONENT_TYPE_BYTE, 1, load_component<std::int8_t>},
                                             {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, 1, load_component<std::uint8_t>},
                                             {TINYGLTF_COMPONENT_TYPE_SHORT, 2, load_component<std::int16_t>},
                                             {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 2, load_component<std::uint16_t>},
                                             {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 4, load_component<std::uint32_t>},
                                             {TINYGLTF_COMPONENT_TYPE_FLOAT, 4, load_component<float>}};

} // namespace

GltfDocument::GltfDocument(PartInput& input) : input_{input} {
    const bool binary = input.bytes.starts_with("glTF");
    if (!binary)
        input.bytes = decode_text(std::move(input.bytes));
    const std::string_view json = binary ? json_of_glb(input) : input.bytes;
    if (!trim(json).starts_with('{'))
        input.fail("this is not a glTF file");
    input.check_limit(json_depth(json), max_json_depth, "levels of JSON");

    SideFiles side_files{input};
    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(side_files.callbacks());
    parser.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int, const unsigned char*, int,
                             void*) { return true; },
                          nullptr);
    std::string failure, warning;
    const auto size = static_cast<unsigned>(input.bytes.size());
    const bool parsed = binary ? parser.LoadBinaryFromMemory(&model_, &failure, &warning,
                                                             reinterpret_cast<unsigned char*>(input.bytes.data()), size)
                               : parser.LoadASCIIFromString(&model_, &failure, &warning, input.bytes.data(), size, "");
    for (const std::string& extension : model_.extensionsRequired)
        if (std::count(std::begin(unsupported_extensions), std::end(unsupported_extensions), extension) > 0)
            input.fail(fmt::format("{} is not supported: export it without compression", extension));
    if (!parsed)
        input.fail("the glTF is truncated or damaged: " + printable(shortened(trim(failure), 300)));
}

std::vector<double> GltfDocument::numbers(int accessor_index, std::size_t width) const {
    const tinygltf::Accessor& accessor = at(model_.accessors, accessor_index, "accessor");
    if (tinygltf::GetNumComponentsInType(accessor.type) != static_cast<int>(width))
        input_.fail(fmt::format("accessor {} must have {} to an item", accessor_index, counted(width, "number")));
    input_.check_limit(accessor.count, part_limits::vertices, "vertices");
    if (accessor.bufferView < 0)
        input_.check_limit(accessor.count, max_unstored_items, "items in an accessor with no buffer");
    const auto& sparse = accessor.sparse;
    std::vector<double> values = accessor.bufferView < 0 && sparse.isSparse
                                     ? std::vector<double>(accessor.count * width)
                                     : read({accessor.bufferView, accessor.byteOffset, accessor.count, width,
                                             accessor.componentType, accessor.normalized});
    if (!sparse.isSparse)
        return values;

    const auto count = static_cast<std::size_t>(sparse.count);
    const std::vector<double> places =
        read({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count, 1,
              sparse.indices.componentType, false});
    const std::vector<double> changes =
        read({sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count, width,
              accessor.componentType, accessor.normalized});
    for (std::size_t i = 0; i < count; ++i) {
        if (!(places[i] >= 0 && places[i] < static_cast<double>(accessor.count)))
            input_.fail(fmt::format("accessor {} has a sparse index past its end", accessor_index));
        std::copy_n(&changes[i * width], width, &values[static_cast<std::size_t>(places[i]) * width]);
    }
    return values;
}

std::vector<double> GltfDocument::read(const Layout& layout) const {
    const tinygltf::BufferView& view = at(model_.bufferViews, layout.view, "buffer view");
    const std::vector<unsigned char>& buffer = at(model_.buffers, view.buffer, "buffer").data;
    const ComponentType* type = std::find_if(std::begin(component_types), std::end(component_types),
                                             [&](const ComponentType& t) { return t.code == layout.component_type; });
    if (type == std::end(component_types))
        input_.fail(fmt::format("unknown component type {}", layout.component_type));
    if (layout.count == 0)
        return {};

    const std::size_t item = type->size * layout.width, stride = view.byteStride ? view.byteStride : item;
    // In this order no sum can overflow.
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset ||
        layout.offset > view.byteLength || item > view.byteLength - layout.offset ||
        layout.count - 1 > (view.byteLength - layout.offset - item) / stride)
        input_.fail(
            fmt::format("the data of buffer view {} runs past its end: it is truncated or damaged", layout.view));

    const char* first = reinterpret_cast<const char*>(buffer.data()) + view.byteOffset + layout.offset;
    const bool normalized = layout.normalized && type->code != TINYGLTF_COMPONENT_TYPE_FLOAT;
    std::vector<double> values(layout.count * layout.width);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = type->load(first + i / layout.width * stride + i % layout.width * type->size, normalized);
    return values;
}

} // namespace carom
