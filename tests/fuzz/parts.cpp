#include "scenes/parts/formats/step.h"
#include "scenes/parts/placement.h"
#include "scenes/parts/review.h"
#include "tests/fuzz/targets.h"
#include "tests/support/zip_writer.h"

#include <carom/error.h>

namespace carom {
namespace {

void check(const Part& part, const PartSource& source) {
    must_hold(!part.mesh.vertices.empty(), "a part has points");
    for (const Vec3& vertex : part.mesh.vertices)
        must_hold(is_usable_point(vertex), "points are finite");
    for (const auto& [a, b, c] : part.mesh.triangles)
        must_hold(std::max({a, b, c}) < part.mesh.vertices.size() && a != b && b != c && c != a,
                  "a triangle has three of the part's vertices");
    must_hold(source.closed == is_closed(part.mesh), "closed parts are told as such");
}

bool load(PartModel (*read)(PartInput&), std::string_view bytes) {
    // Every file that the input refers to is the input again, so that their parsers are reached too.
    PartInput input{"input", std::string{bytes}, [&](const std::string&) { return std::string{bytes}; }};
    try {
        PartModel model = read(input);
        PartCounts{}.add(model, input);
        LoadedParts loaded = place_parts(std::move(model), input);
        review_parts(loaded, {});
        for (std::size_t i = 0; i < loaded.parts.size(); ++i)
            check(loaded.parts[i], loaded.sources[i]);
        return true;
    } catch (const Error& error) {
        must_hold(std::string_view{error.what()}.starts_with("input:"), "a refusal names the file");
        return false;
    }
}

} // namespace

bool fuzz_stl(std::string_view bytes) {
    return load(read_stl, bytes);
}

bool fuzz_obj(std::string_view bytes) {
    return load(read_obj, bytes);
}

bool fuzz_ply(std::string_view bytes) {
    return load(read_ply, bytes);
}

bool fuzz_xyz(std::string_view bytes) {
    return load(read_xyz, bytes);
}

bool fuzz_3mf(std::string_view bytes) {
    // Checksums would stop nearly every mutation of an archive, so bare XML is packed here.
    return load(read_3mf, bytes.starts_with("PK") ? bytes : zip_of({{"3D/3dmodel.model", std::string{bytes}}}));
}

bool fuzz_slicer(std::string_view bytes) {
    const std::string model = R"(<model><resources><object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/>
        <vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/></vertices><triangles>
        <triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/><triangle v1="0" v2="3" v3="2"/>
        <triangle v1="1" v2="2" v3="3"/></triangles></mesh></object>
        <object id="2"><components><component objectid="1"/></components></object></resources>
        <build><item objectid="1"/><item objectid="2"/></build></model>)";
    return load(read_3mf,
                zip_of({{"3D/3dmodel.model", model}, {"Metadata/model_settings.config", std::string{bytes}}}));
}

bool fuzz_gltf(std::string_view bytes) {
    return load(read_gltf, bytes);
}

bool fuzz_step(std::string_view bytes) {
    return load([](PartInput& input) { return read_step(input, 0, [](double) {}); }, bytes);
}

} // namespace carom
