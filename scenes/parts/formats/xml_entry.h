#pragma once

#include "scenes/parts/formats/zip_archive.h"

#include <pugixml.hpp>

namespace carom::inline parts {

/// One XML entry of an archive. Failures name the archive, the entry and the place.
class XmlEntry {
public:
    XmlEntry(ZipArchive& archive, const std::string& name, const PartInput& input);

    pugi::xml_node root() const { return document_.document_element(); }
    const std::string& name() const { return name_; }

    double number(pugi::xml_node node, const char* attribute) const;
    /// The number of one of `count` vertices.
    std::uint32_t index(pugi::xml_node node, const char* attribute, std::size_t count) const;

    [[noreturn]] void fail(pugi::xml_node node, std::string_view cause) const { fail(node.offset_debug(), cause); }

private:
    [[noreturn]] void fail(std::ptrdiff_t offset, std::string_view cause) const;

    std::string name_, text_;
    const PartInput& input_;
    pugi::xml_document document_;
};

/// A name without its namespace prefix.
inline std::string_view local_name(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

/// An attribute of an extension, whose prefix is for each file to choose.
std::string_view extension_attribute(pugi::xml_node node, std::string_view name);

/// Calls visit(child) for the children that have this name and their parent's prefix.
template <class Visit>
void for_each_child(pugi::xml_node parent, std::string_view name, const Visit& visit) {
    const std::string_view own = parent.name();
    const std::string full = std::string{own.substr(0, own.find(':') + 1)}.append(name);
    for (const pugi::xml_node child : parent.children(full.c_str()))
        visit(child);
}

pugi::xml_node first_child(pugi::xml_node parent, std::string_view name);

} // namespace carom::inline parts
