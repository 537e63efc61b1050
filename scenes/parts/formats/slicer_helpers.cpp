#include "scenes/parts/formats/slicer_helpers.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/xml_entry.h"

namespace carom::inline parts {

SlicerHelpers::SlicerHelpers(ZipArchive& archive, const PartInput& input) {
    // PrusaSlicer's volumes are ranges of an object's triangles. Those of Bambu Studio and OrcaSlicer are components.
    for (const char* name : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
        if (!archive.contains(name))
            continue;
        const XmlEntry xml{archive, name, input};
        for (const pugi::xml_node object : xml.root().children("object"))
            for (const pugi::xml_node volume : object.children()) {
                const std::string id = object.attribute("id").value();
                const std::string kind = lowercase(volume.attribute("subtype").as_string(
                    volume.find_child_by_attribute("key", "volume_type").attribute("value").value()));
                if (kind.starts_with("negative"))
                    input.fail("a negative volume is still to be cut out of a part: export it as plain meshes");
                if (!kind.starts_with("support") && kind.find("modifier") == kind.npos)
                    continue;
                if (volume.attribute("firstid"))
                    ranges_.insert({id, {volume.attribute("firstid").as_uint(), volume.attribute("lastid").as_uint()}});
                else
                    components_.emplace(id, volume.attribute("id").value());
            }
    }
}

void SlicerHelpers::remove_from(TriangleMesh& mesh, const std::string& object) const {
    const auto [begin, end] = ranges_.equal_range(object);
    if (begin == end)
        return;
    std::set<std::pair<std::size_t, std::size_t>> in_order;
    for (auto range = begin; range != end; ++range)
        in_order.insert(range->second);
    in_order.emplace(SIZE_MAX, 0);
    std::size_t kept = 0, next = 0;
    for (const auto& [first, last] : in_order) {
        while (next < std::min(first, mesh.triangles.size()))
            mesh.triangles[kept++] = mesh.triangles[next++];
        next = std::max(next, last + 1);
    }
    mesh.triangles.resize(kept);
    if (kept == 0)
        mesh = {};
}

} // namespace carom::inline parts
