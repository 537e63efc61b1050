#include "scenes/parts/formats/xml_entry.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/word_reader.h"

#include <fmt/core.h>

namespace carom::inline parts {

XmlEntry::XmlEntry(ZipArchive& archive, const std::string& name, const PartInput& input)
    : name_{name}, text_{archive.read(name)}, input_{input} {
    const pugi::xml_parse_result result = document_.load_buffer_inplace(text_.data(), text_.size());
    if (result.status == pugi::status_out_of_memory)
        throw std::bad_alloc{};
    if (!result)
        fail(result.offset, "the XML is truncated or damaged: " + lowercase(result.description()));
}

double XmlEntry::number(pugi::xml_node node, const char* attribute) const {
    const std::string_view text = node.attribute(attribute).value();
    const std::optional<double> value = parse_coordinate(trim(text));
    if (!value)
        fail(node, fmt::format("{} must be a coordinate, not {}", attribute, cited(text)));
    return *value;
}

std::uint32_t XmlEntry::index(pugi::xml_node node, const char* attribute, std::size_t count) const {
    const std::string_view text = node.attribute(attribute).value();
    const std::int64_t value = parse_integer(trim(text)).value_or(-1);
    if (value < 0 || static_cast<std::size_t>(value) >= count)
        fail(node, fmt::format("{} is {}, but the mesh has {}", attribute, cited(text),
                               counted(count, "vertex", "vertices")));
    return static_cast<std::uint32_t>(value);
}

void XmlEntry::fail(std::ptrdiff_t offset, std::string_view cause) const {
    input_.fail(fmt::format("{}, byte {}: {}", cited(name_), offset, cause));
}

std::string_view extension_attribute(pugi::xml_node node, std::string_view name) {
    for (const pugi::xml_attribute attribute : node.attributes())
        if (local_name(attribute.name()) == name)
            return attribute.value();
    return {};
}

pugi::xml_node first_child(pugi::xml_node parent, std::string_view name) {
    pugi::xml_node first;
    for_each_child(parent, name, [&](pugi::xml_node child) { first = first ? first : child; });
    return first;
}

} // namespace carom::inline parts
