#include "scenes/parts/formats/gltf_document.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/bytes.h"
#include "scenes/parts/formats/limits.h"

#include <carom/error.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace carom::inline parts {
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

/// The JSON and the binary chunk.
std::pair<std::string_view, std::string_view> chunks_of_glb(const PartInput& input) {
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
    return {bytes.substr(glb_header_size, json_end - glb_header_size),
            json_end < length ? bytes.substr(json_end + 8, load_number<std::uint32_t>(&bytes[json_end])) : ""};
}

std::string read_buffer(const std::string& uri, const PartInput& input) {
    if (uri.starts_with("data:")) {
        std::vector<unsigned char> bytes;
        std::string type;
        if (!tinygltf::DecodeDataURI(&bytes, type, uri, 0, false))
            input.fail("the glTF is damaged: cannot decode the buffer " + cited(uri));
        return {bytes.begin(), bytes.end()};
    }
    // A plus sign stands for itself, though some exporters write it for a blank.
    std::string with_blanks = uri, cause;
    std::ranges::replace(with_blanks, '+', ' ');
    for (const std::string& name : {percent_decoded(uri), percent_decoded(with_blanks), uri}) {
        try {
            return input.read_beside(name);
        } catch (const Error& error) {
            cause = cause.empty() ? error.what() : cause;
        }
    }
    input.fail("cannot read a file that it refers to: " + cause);
}

/// tinygltf is not left to do this: it misreads some names, and refuses a buffer that is longer than stated.
std::vector<std::string> read_buffers(const nlohmann::json& buffers, std::string_view chunk, const PartInput& input) {
    std::vector<std::string> contents;
    std::size_t total = 0;
    for (const nlohmann::json& buffer : buffers) {
        std::string bytes = buffer.contains("uri") ? read_buffer(buffer["uri"].get<std::string>(), input)
                                                   : std::string{contents.empty() ? chunk : ""};
        input.check_limit(total += bytes.size(), part_limits::file_bytes, "bytes in its buffers");
        const auto length = buffer.at("byteLength").get<std::size_t>();
        if (length > bytes.size())
            input.fail(fmt::format("buffer {} has {} of {}: it is truncated", contents.size(), bytes.size(),
                                   counted(length, "byte")));
        bytes.resize(length);
        contents.push_back(std::move(bytes));
    }
    return contents;
}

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
    const auto [json, chunk] =
        binary ? chunks_of_glb(input) : std::pair{std::string_view{input.bytes}, std::string_view{}};
    if (!trim(json).starts_with('{'))
        input.fail("this is not a glTF file");
    input.check_limit(json_depth(json), max_json_depth, "levels of JSON");

    const auto damaged = [&](std::string_view cause) {
        input.fail("the glTF is truncated or damaged: " + printable(shortened(trim(cause), 300)));
    };
    std::string text, failure, warning;
    try {
        nlohmann::json root = nlohmann::json::parse(json);
        for (const std::string& extension : root.value("extensionsRequired", std::vector<std::string>{}))
            if (std::ranges::count(unsupported_extensions, extension) > 0)
                input.fail(fmt::format("{} is not supported: export it without compression", extension));
        buffers_ = read_buffers(root["buffers"], chunk, input);
        // Without these, tinygltf opens no file.
        root.erase("buffers");
        root.erase("images");
        text = root.dump();
    } catch (const nlohmann::json::exception& error) {
        const std::string_view cause = error.what();
        damaged(cause.substr(cause.find(']') + 1));
    }
    if (!tinygltf::TinyGLTF{}.LoadASCIIFromString(&model_, &failure, &warning, text.data(),
                                                  static_cast<unsigned>(text.size()), ""))
        damaged(failure);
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
    const std::string& buffer = at(buffers_, view.buffer, "buffer");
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

    const char* first = buffer.data() + view.byteOffset + layout.offset;
    const bool normalized = layout.normalized && type->code != TINYGLTF_COMPONENT_TYPE_FLOAT;
    std::vector<double> values(layout.count * layout.width);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = type->load(first + i / layout.width * stride + i % layout.width * type->size, normalized);
    return values;
}

} // namespace carom::inline parts
