#include "scenes/parts/parts_json.h"

namespace carom::inline parts {
namespace {

void write_defects(JsonWriter& json, const MeshDefects& defects) {
    json.begin_object()
        .field("open_edges", defects.open_edges)
        .field("non_manifold_edges", defects.non_manifold_edges)
        .field("flipped_triangles", defects.flipped_triangles)
        .field("duplicate_triangles", defects.duplicate_triangles)
        .field("degenerate_triangles", defects.degenerate_triangles)
        .end_object();
}

void write_part(JsonWriter& json, const Part& part, const PartSource& source) {
    json.begin_object()
        .field("name", part.name)
        .field("triangles", triangles_read(part, source))
        .field("bounds", part.mesh.bounds())
        .field("vertices", part.mesh.vertices.size())
        .field("file", source.file)
        .field("closed", source.closed);
    if (!source.instance.empty())
        json.field("instance", source.instance);
    if (!part.branches.empty()) {
        json.key("within").begin_array();
        for (const Branch& branch : part.branches)
            json.begin_object().field("name", branch.name).field("kind", branch.kind).end_object();
        json.end_array();
    }
    if (source.in_millimetres)
        json.field("unit", "mm");
    if (source.closed)
        json.field("volume", signed_volume(part.mesh));
    if (part.colour)
        json.field("colour", *part.colour);
    if (source.duplicate_of)
        json.field("duplicate_of", *source.duplicate_of);
    write_defects(json.key("defects"), source.defects);
    json.end_object();
}

} // namespace

void write_parts_fields(JsonWriter& json, const LoadedParts& loaded) {
    json.key("parts").begin_array();
    for (std::size_t i = 0; i < loaded.parts.size(); ++i)
        write_part(json.new_line(), loaded.parts[i], loaded.sources[i]);
    json.end_array().key("unit");
    loaded.unit().empty() ? json.null() : json.value(loaded.unit());
}

} // namespace carom::inline parts
